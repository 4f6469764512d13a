import { groupBy, takeInTurn } from '../../base/collections';
import { seededRandom } from '../../base/random';
import { converse, type Setup } from '../conversation/converse';
import type { SuiteEntry, Trial } from '../conversation/trial';
import type { SuiteRun } from '../results/record';
import type { Question } from './suite';
import { suiteVerdict } from './verdict';

const inLanguage = ({ language }: SuiteEntry, name: string): string => (language ? `${language}/${name}` : name);
const stratumOf = (entry: SuiteEntry): string => inLanguage(entry, entry.category);

/** Each case once, however many ways it is asked in. */
function byCase<T extends { entry: SuiteEntry }>(items: readonly T[]): [T, ...T[]][] {
  return [...groupBy(items, ({ entry }) => `${stratumOf(entry)} ${entry.id}`).values()] as [T, ...T[]][];
}

export function trialOf(question: Question, repeat: number, row?: number): Trial & { entry: SuiteEntry } {
  const { entry, variant, tools, answers, request } = question;
  const judge: Setup['judge'] = ([reply]) => suiteVerdict(question, reply ?? { text: '', calls: [], raw: null });
  return {
    key: { case: inLanguage(entry, entry.id), probe: variant === null ? 'baseline' : 'prompt', variant, repeat },
    entry: row === undefined ? entry : { ...entry, row },
    tools,
    expected: answers?.[0] ?? [],
    request,
    play: (ask, options) => converse({ request, goesOn: () => false, judge }, ask, options),
  };
}

export function sizesOf(questions: readonly Question[]): SuiteRun['sizes'] {
  const entries = byCase(questions).map(([{ entry }]) => entry);
  return [...groupBy(entries, stratumOf).values()].flatMap(([first, ...others]) =>
    first ? { category: first.category, language: first.language, cases: others.length + 1 } : [],
  );
}

/** `size` cases, from each category in turn. The steps of a dialogue are taken together, as far as they fit. */
export function sampleOf<T extends { entry: SuiteEntry }>(items: readonly T[], size: number, seed: number): T[] {
  const dialogues = groupBy(byCase(items), ([{ entry }]) => `${stratumOf(entry)} ${entry.dialogue?.id ?? entry.id}`);
  const shuffled = seededRandom(seed, 'sample')
    .shuffle([...dialogues.values()])
    .flat();
  const chosen = new Set([...takeInTurn(shuffled, ([{ entry }]) => stratumOf(entry), size)].flat());
  return items.filter((item) => chosen.has(item));
}
