import { figure } from '../../../base/text';
import type { RunHeader } from '../record';
import type { Shortfall } from '../suite-categories';
import { SUITE_WEIGHTS } from '../suite-weights';

/** Stands where a kind would, for a trial that failed without one. */
export const QUIRK = 'official quirk';
export const QUIRK_MEANING = 'Wrong only by the official rules';
export const POOLED = 'This pools the cases of all categories, and is not an official score.';

/** With the two decimals of a leaderboard. */
export function leaderboardScore(rate: number | null): string {
  return rate === null ? '-' : `${(rate * 100).toFixed(2)}%`;
}

export function runTitle({ suite, toolset }: RunHeader): string {
  return suite ? SUITE_WEIGHTS[suite.name].title : toolset.name;
}

export function describeShard({ index, count }: NonNullable<RunHeader['shard']>): string {
  return `shard ${figure(index)} of ${figure(count)}`;
}

const SHORTFALL_WORDS: Record<Shortfall, string> = {
  sample: 'sample',
  shard: 'one shard',
  errored: 'trials errored',
  missing: 'trials missing',
};

/** Empty for a figure that rests on all of the data. */
export function describePartial(partial: readonly Shortfall[]): string {
  return partial.length > 0 ? `partial: ${partial.map((each) => SHORTFALL_WORDS[each]).join(', ')}` : '';
}
