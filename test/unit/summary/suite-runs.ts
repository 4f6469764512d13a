import type { SuiteEntry } from '../../../server/src/eval/conversation/trial';
import type { Run, RunHeader, SuiteRun, TrialRecord } from '../../../server/src/eval/results/record';
import { runOf, trial } from './runs';

const WRONG = { kind: 'wrong-value' as const, tool: 'find', parameter: '/n', message: '`n` is 2, not 1.' };

const MARKS: Record<string, Partial<TrialRecord>> = {
  '+': { official: null },
  '-': { official: 'value_error', problems: [WRONG] },
  q: { official: 'type_error', status: 'failed', note: 'The official checker wants 1.0 for 1.' },
  l: { official: null, status: 'passed', problems: [WRONG], note: 'The official checker compares no numbers.' },
  e: { error: { cause: 'network', message: 'The connection was reset.' } },
};

/** A trial for each mark: `+` passes, `-` fails, `q` fails by a quirk, `l` passes leniently, and `e` errors. */
export function category(
  name: string,
  marks: string,
  { language, steps, ...rest }: Partial<TrialRecord> & { language?: string; steps?: number } = {},
): TrialRecord[] {
  return [...marks].map((mark, index) => {
    const id = `${name}_${index}`;
    const dialogue = steps ? { id: `${name}_d${Math.floor(index / steps)}`, steps } : undefined;
    const entry: SuiteEntry = { id, category: name, language, dialogue };
    return trial(language ? `${language}/${id}` : id, { entry, ...MARKS[mark], ...rest });
  });
}

/** The data holds just these cases, but for the categories in `larger`. */
export function suiteRun(
  suite: Pick<SuiteRun, 'name'> & Partial<SuiteRun>,
  trials: TrialRecord[],
  larger: Record<string, number> = {},
  header: Partial<RunHeader> = {},
): Run {
  const sizes = new Map<string, SuiteRun['sizes'][number]>();
  for (const { entry } of new Map(trials.map((each) => [each.case, each])).values()) {
    const { category: name, language } = entry!;
    const cases = larger[name] ?? (sizes.get(name + language)?.cases ?? 0) + 1;
    sizes.set(name + language, { category: name, language, cases });
  }
  return runOf(trials, {
    toolset: { name: suite.name, files: [], tools: [] },
    cases: [],
    suite: { prompted: false, sizes: [...sizes.values()], ...suite },
    ...header,
  });
}
