import { groupBy } from '../../base/collections';
import type { Run, SuiteRun, TrialRecord } from './record';
import { mean, rateOf, type Rate } from './statistics/statistics';
import type { FailureKind } from '../verdicts/verdict';
import { caseRate, caseScores, countStatuses, failsByQuirk, passesLeniently, type Counts } from './scores';
import { rounded, SUITE_WEIGHTS } from './suite-weights';
import { countKinds } from './tools';

export const SHORTFALLS = ['sample', 'shard', 'errored', 'missing'] as const;
/** Why a figure rests on less than all of the data. */
export type Shortfall = (typeof SHORTFALLS)[number];

/** It counts trials. */
export interface SuiteTally extends Counts {
  /** Of failed trials, our kinds. */
  failures: Record<FailureKind, number>;
  /** Failed by an official quirk alone, and so without a kind. */
  quirks: number;
  /** Passed officially, though with a fault by our rules. */
  lenient: number;
}

/** The rate is the official accuracy. Its `n` counts cases or, with `dialogues`, whole dialogues. */
export interface CategoryScore extends Rate, SuiteTally {
  category: string;
  language?: string;
  /** How many cases were judged, and how many the data holds. */
  cases: number;
  size: number;
  /** The same, if a trial passes only when we find no fault either. */
  strict: Rate;
  /** `process` is the mean share of a dialogue's steps that are right. */
  dialogues?: { process: number | null; steps: Rate };
  partial: Shortfall[];
}

export const passesStrictly = ({ status, kind }: TrialRecord): boolean => status === 'passed' && kind === null;

export function tallyOf(trials: readonly TrialRecord[]): SuiteTally {
  return {
    ...countStatuses(trials),
    failures: countKinds(trials.filter(({ status }) => status === 'failed')),
    quirks: trials.filter(failsByQuirk).length,
    lenient: trials.filter(passesLeniently).length,
  };
}

/** `own` are the trials of one figure, which would be whole with `size` cases. */
export function shortfallsOf({ header, trials }: Run, own: readonly TrialRecord[], size: number): Shortfall[] {
  const lacksCases = new Set(own.map((trial) => trial.case)).size < size;
  const lacksTrials = lacksCases || own.length < size * header.settings.repeat;
  const [isSample, isShard] = [header.suite?.sample !== undefined, header.shard !== undefined];
  const applies: Record<Shortfall, boolean> = {
    sample: isSample && lacksCases,
    shard: isShard && lacksTrials,
    errored: own.some(({ status }) => status === 'errored'),
    missing: lacksTrials && (trials.length < header.planned || !(isSample || isShard)),
  };
  return SHORTFALLS.filter((shortfall) => applies[shortfall]);
}

/** The scores of the steps of each dialogue that was judged whole. A part of one could only ever tell of failure. */
function wholeDialogues(trials: readonly TrialRecord[], passes?: (trial: TrialRecord) => boolean): number[][] {
  return [...groupBy(trials, ({ entry }) => entry?.dialogue?.id).values()].flatMap((own) => {
    const steps = [...caseScores(own, passes).values()];
    return steps.length === own[0]?.entry?.dialogue?.steps ? [steps] : [];
  });
}

/** Each step is a request of its own, so under repeats the chance that all are right is the product. */
const allRight = (steps: readonly number[]): number => steps.reduce((chance, step) => chance * step, 1);

/** `trials` are all those of one category in one language. */
export function scoreCategory(
  run: Run,
  suite: SuiteRun,
  { category, language }: Pick<CategoryScore, 'category' | 'language'>,
  trials: readonly TrialRecord[],
): CategoryScore {
  const decimals = SUITE_WEIGHTS[suite.name].groups.find(({ terms }) => terms.flat().includes(category))?.decimals;
  const official = ({ rate, ...rest }: Rate): Rate => ({ rate: rate && rounded(rate, decimals?.category), ...rest });
  const ofCases = caseRate(trials);
  const size = suite.sizes.find((each) => each.category === category && each.language === language)?.cases ?? ofCases.n;
  const whole = trials.some(({ entry }) => entry?.dialogue) ? wholeDialogues(trials) : undefined;
  const strict = whole
    ? rateOf(wholeDialogues(trials, passesStrictly).map(allRight))
    : caseRate(trials, passesStrictly);
  return {
    category,
    ...(language !== undefined && { language }),
    ...official(whole ? rateOf(whole.map(allRight)) : ofCases),
    cases: ofCases.n,
    size,
    strict: official(strict),
    ...(whole && { dialogues: { process: official(rateOf(whole.map(mean))).rate, steps: ofCases } }),
    partial: shortfallsOf(run, trials, size),
    ...tallyOf(trials),
  };
}
