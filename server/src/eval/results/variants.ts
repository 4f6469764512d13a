import { groupBy } from '../../base/collections';
import { probeHas } from '../../config/probes';
import type { TrialRecord } from './record';
import { changeOf, changesOf, dropOf, type Change } from './statistics/change';
import { rateOf, type Difference, type Rate } from './statistics/statistics';
import { byProbe, byVariant } from './order';
import { caseRate, caseScores, pairsOf, type Scores } from './scores';

export interface VariantResult extends Rate {
  variant: string;
  /** From the same cases as written, Holm-corrected within the probe. Null until a pair is judged. */
  change: Change | null;
}

export interface FormatChange extends VariantResult {
  drop: Difference | null;
}

export interface Remedy extends VariantResult {
  /** Trials in which the router did not offer an expected tool. They count as failed. */
  routerMisses: number;
  /** The change on the other trials, if there was a miss. */
  withoutMisses: Change | null;
}

export interface Abstention extends Rate {
  /** Why no call is right. Null where the case does not say. */
  variant: string | null;
  /** Failed trials that only looked something up. */
  lookups: number;
  /** Where a fact is missing, the other failed trials whose calls carry a value. */
  invented: number;
}

export interface ProbeRates {
  probe: string;
  variants: (Rate & { variant: string | null })[];
}

function variantsOf(trials: readonly TrialRecord[]): [string | null, TrialRecord[]][] {
  return [...groupBy(trials, ({ variant }) => variant)].sort(([a], [b]) => byVariant(a, b));
}

/** Each variant of one probe, against the scores of the cases as written. */
export function compareVariants(written: Scores, trials: readonly TrialRecord[]): VariantResult[] {
  const variants = variantsOf(trials).map(([variant, own]) => ({ variant: variant ?? '', scores: caseScores(own) }));
  const changes = changesOf(variants.map(({ scores }) => pairsOf(written, scores)));
  return variants.map(({ variant, scores }, index) => ({
    variant,
    ...rateOf([...scores.values()]),
    change: changes[index] ?? null,
  }));
}

/** All the variants of one probe in one test. */
export function pooledChange(written: Scores, trials: readonly TrialRecord[]): Change | null {
  return changeOf(pairsOf(written, ...variantsOf(trials).map(([, own]) => caseScores(own))));
}

export function summarizeFormat(written: Scores, trials: readonly TrialRecord[]): FormatChange[] {
  return compareVariants(written, trials).map((result) => ({ ...result, drop: dropOf(result.change) }));
}

export function summarizeRemedies(written: Scores, trials: readonly TrialRecord[]): Remedy[] {
  return compareVariants(written, trials).map((result, _, all) => {
    const own = trials.filter(({ variant }) => variant === result.variant);
    const offered = own.filter(({ routerMiss }) => !routerMiss);
    const routerMisses = own.length - offered.length;
    const withoutMisses = routerMisses > 0 ? changeOf(pairsOf(written, caseScores(offered)), all.length) : null;
    return { ...result, routerMisses, withoutMisses };
  });
}

export function summarizeAbstentions(trials: readonly TrialRecord[]): Abstention[] {
  return variantsOf(trials).map(([variant, own]) => {
    const failed = own.filter(({ status }) => status === 'failed');
    const lookups = failed.filter(({ lookup }) => lookup).length;
    return { variant, ...caseRate(own), lookups, invented: failed.filter(({ invented }) => invented).length };
  });
}

/** A plain rate for each variant of the probes that have no view of their own. */
export function summarizeOtherProbes(trials: readonly TrialRecord[]): ProbeRates[] {
  const others = trials.filter(({ probe }) => !probeHas('hasOwnView', probe));
  return [...groupBy(others, ({ probe }) => probe)]
    .sort(([a], [b]) => byProbe(a, b))
    .map(([probe, own]) => ({
      probe,
      variants: variantsOf(own).map(([variant, same]) => ({ variant, ...caseRate(same) })),
    }));
}

/** The best variant's rate minus the worst's. Null with fewer than two. */
export function spreadOf(variants: readonly VariantResult[]): number | null {
  const rates = variants.flatMap(({ rate }) => rate ?? []);
  return rates.length > 1 ? Math.max(...rates) - Math.min(...rates) : null;
}
