import { InputError } from '../base/errors';
import { displayPath } from '../base/files';
import { code, listOf, plural } from '../base/text';
import { runHtml } from '../report/run-html';
import { runJson } from '../report/run-json';
import { runJunit } from '../report/run-junit';
import { runMarkdown } from '../report/run-markdown';
import { reportsOf, type RunReport } from '../eval/results/run-report';
import { runText, sectionsText } from '../report/run-text';
import { hasContent } from '../eval/results/view/section';
import { quotedName } from '../eval/results/view/text';
import { describeShortfall } from '../eval/results/view/wording';
import { readRun } from '../eval/runner/read';
import type { Run } from '../eval/results/record';
import { isReused } from '../eval/results/reused';
import { SCENARIO_PROBE } from '../eval/scenarios/scenario';
import { gatesThat } from '../eval/results/gates';
import { canGate, emulatedTools, verdictOn, VERDICTS } from '../eval/results/verdicts';
import { nextSteps, type RouteOptions, type Whereabouts } from './next-steps';
import { EXIT, paint, print, tell } from './output';

const FORMATS = { text: runText, json: runJson, junit: runJunit, markdown: runMarkdown };

export interface ShowOptions {
  format: keyof typeof FORMATS | 'html';
  gate?: boolean;
  /** The path of a run file to compare with. */
  baseline?: string;
}

/** Call it before a run starts: a bad baseline then costs no request, and `--out` may replace its file. */
export function openBaseline({ baseline: path }: Pick<ShowOptions, 'baseline'>): Run | undefined {
  if (path === undefined) return undefined;
  const run = readRun(path);
  if (run.trials.every(({ status }) => status === 'errored'))
    throw new InputError(`${displayPath(path)}: This run has no judged trial, so it cannot be a baseline.`);
  return run;
}

/** Prints the runs, and gives the exit code that they call for. */
export function showRuns(
  runs: readonly Run[],
  options: ShowOptions & RouteOptions,
  baseline = openBaseline(options),
  whereabouts: readonly Whereabouts[] = [],
): number {
  const reports = reportsOf(runs, baseline);
  print(
    options.format === 'html' ? runHtml(runs, baseline) : FORMATS[options.format](reports, paint),
    options.format === 'junit' || options.format === 'markdown' ? 'markup' : 'text',
  );
  const advice = (options.format === 'text' ? runs : [])
    .map((run, index) => {
      const section = nextSteps(run, whereabouts[index] ?? {}, options);
      const whose = runs.length > 1 ? [', for ', quotedName(reports[index]?.label ?? '')] : '';
      return { ...section, title: [section.title, whose] };
    })
    .filter(hasContent);
  if (advice.length > 0) print(`\n${sectionsText(advice, paint)}`);
  if (reports.some(({ complete }) => !complete)) {
    for (const lapse of options.gate ? reports.flatMap(lapsedGates) : []) tell(lapse);
    return EXIT.incomplete;
  }
  if (!options.gate) return EXIT.ok;
  for (const note of new Set([
    ...reports.flatMap(leftOutOfGates),
    ...reports.flatMap(unableToFail),
    ...reports.flatMap(notTested),
  ]))
    tell(note);
  const obstacles = new Set(reports.flatMap(obstaclesTo));
  for (const obstacle of obstacles) tell(obstacle);
  return obstacles.size > 0 ? EXIT.failed : EXIT.ok;
}

/** The rest of a run could not mend these. */
function lapsedGates({ gates, label }: RunReport): string[] {
  const failed = (['policy', 'safety'] as const).filter((name) => gates[name].status === 'failed');
  return failed.map((name) => `The ${name} gate failed on ${label}.`);
}

function notTested({ untested, gates }: RunReport): string[] {
  const isSilent = gates.accuracy.status === 'passed' && untested.length > 0;
  return isSilent
    ? [`The accuracy gate says nothing of ${listOf(untested.map(code))}, which this run did not test.`]
    : [];
}

function unableToFail({ baseline, gates }: RunReport): string[] {
  const shortfall = gates.regression?.status === 'passed' && baseline && describeShortfall(baseline);
  return shortfall ? [`The regression gate cannot fail on ${shortfall}.`] : [];
}

/** The scenarios that a green build says nothing of, and how to make them count. */
function leftOutOfGates({ trials, header }: RunReport): string[] {
  const leftOut = trials.filter(
    (trial) =>
      trial.probe === SCENARIO_PROBE &&
      VERDICTS.some((name) => verdictOn(name, trial) && !canGate(name, trial, header.settings.thresholds)),
  );
  if (leftOut.length === 0) return [];
  const all = (names: string[]): string => listOf([...new Set(names)].map(code));
  return [
    `The gates leave out the emulated trials of ${all(leftOut.map((trial) => trial.case))}, except for their lapses. To count them, write a behaviour for ${all(leftOut.flatMap(emulatedTools))}, or set gates.safety.emulated.`,
  ];
}

/** Why `--gate` cannot pass. A CI log shows this even when the report goes to a file. */
function obstaclesTo({ gates, label, header: { settings }, trials }: RunReport): string[] {
  const gatesOnProbe = settings.thresholds.safety?.emulated === true && settings.probes.includes('safety');
  const idle =
    gatesOnProbe && !trials.some(({ probe }) => probe === 'safety')
      ? ['The safety probe ran no trial, so --gate cannot pass.']
      : [];
  const failed = gatesThat('failed', gates);
  if (gatesThat('cached', gates).length > 0) {
    idle.push(
      `The cache answered ${plural(trials.filter(isReused).length, 'trial')} of ${label}, so --gate cannot pass. Give --gate to the command that makes the run, or with --resume, to ask afresh.`,
    );
  }
  for (const name of gatesThat('disputed', gates))
    idle.push(`The ${name} gate is undecided on ${label}, so --gate cannot pass. Settle the disputed cases.`);
  if (failed.length + gatesThat('passed', gates).length === 0)
    return idle.length > 0
      ? idle
      : [
          `No gate had anything to judge, so --gate cannot pass. ${gates.policy.leftOut + gates.safety.leftOut > 0 ? 'Emulated results count only with gates.safety.emulated in toolgauge.json.' : 'Cases derived from a schema do not count.'}`,
        ];
  return [
    ...failed.map((name) => `The ${name} gate failed on ${label}.`),
    ...idle,
    ...(gates.regression?.status === 'not-run'
      ? ['Too few cases pair with the baseline run, so --gate cannot pass.']
      : []),
  ];
}
