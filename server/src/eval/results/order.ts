import { ALL_PROBES } from '../../config/probes';
import type { Run, SuiteRun, TrialRecord } from './record';
import { categoriesOf } from './suite-weights';

const VARIANTS = [
  ...['reorder-tools', 'reorder-parameters', 'noise', 'paraphrase'],
  ...['missing', 'invalid', 'irrelevant', 'removed', 'answered'],
  ...['1', '5', '20', 'all'],
  ...['retry', 'router', 'strict', 'precheck'],
  ...['prefixed', 'cut', 'search'],
];

type Order = (a: string | null, b: string | null) => number;

/** The `known` names as listed, then the others by their spelling. */
function listedFirst(known: readonly string[]): Order {
  const ranks = new Map<string | null, number>(known.map((name, rank) => [name, rank]));
  const rankOf = (name: string | null): number => ranks.get(name) ?? known.length;
  return (a, b) => (a === b ? 0 : rankOf(a) - rankOf(b) || ((a ?? '') < (b ?? '') ? -1 : 1));
}

export const byProbe = listedFirst(ALL_PROBES);
export const byVariant = listedFirst(VARIANTS);

/** Trials are written as they end. In this order, nothing that is derived from them depends on that. */
export function orderedTrials({ header, trials }: Run): TrialRecord[] {
  if (header.suite) return inSuiteOrder(header.suite, trials);
  const { cases, scenarios = [], safetyRequests = [] } = header;
  const byCase = listedFirst([...cases, ...scenarios, ...safetyRequests].map(({ id }) => id));
  return trials.toSorted((a, b) => byCase(a.case, b.case) || withinCase(a, b));
}

function withinCase(a: TrialRecord, b: TrialRecord): number {
  return byProbe(a.probe, b.probe) || byVariant(a.variant, b.variant) || a.repeat - b.repeat;
}

/** Saved replies keep their rows. Otherwise by language, category and id, with `_9` before `_10`. */
function inSuiteOrder({ name }: SuiteRun, trials: readonly TrialRecord[]): TrialRecord[] {
  if (trials.every(({ entry }) => entry?.row !== undefined))
    return trials.toSorted((a, b) => (a.entry?.row ?? 0) - (b.entry?.row ?? 0));
  const [byCategory, bySpelling] = [listedFirst(categoriesOf(name)), listedFirst([])];
  return trials
    .map((trial) => ({
      trial,
      language: trial.entry?.language ?? null,
      category: trial.entry?.category ?? null,
      id: trial.case.replace(/\d+/g, (digits) => digits.padStart(9, '0')),
    }))
    .sort(
      (a, b) =>
        bySpelling(a.language, b.language) ||
        byCategory(a.category, b.category) ||
        bySpelling(a.id, b.id) ||
        withinCase(a.trial, b.trial),
    )
    .map(({ trial }) => trial);
}
