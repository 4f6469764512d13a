import { figure, listOf, plural } from '../../../base/text';
import type { RunHeader } from '../record';
import type { FormatSensitivity, GroupScore, SuiteSummary } from '../suite';
import type { CategoryScore, Shortfall } from '../suite-categories';
import { SUITE_WEIGHTS } from '../suite-weights';

/** Stands where a kind would, for a trial that failed without one. */
export const QUIRK = 'official quirk';
export const QUIRK_MEANING = 'Wrong only by the official rules';
export const STRICT_MEANING = 'Strict counts a pass only if Toolgauge finds no fault in it either.';
export const POOLED = 'This pools the cases of all categories, and is not an official score.';

/** With the two decimals of a leaderboard. */
export function leaderboardScore(rate: number | null): string {
  return rate === null ? '-' : `${(rate * 100).toFixed(2)}%`;
}

export function weightOf({ weight }: { weight: number }): string {
  return `${Number((weight * 100).toFixed(2))}%`;
}

export function runTitle({ suite, toolset }: RunHeader): string {
  return suite ? SUITE_WEIGHTS[suite.name].title : toolset.name;
}

export function describeShard({ index, count }: NonNullable<RunHeader['shard']>): string {
  return `shard ${figure(index)} of ${figure(count)}`;
}

/** What was asked, if it was not all of the suite, live. */
export function describeSource({ sample, replies }: SuiteSummary, { settings }: RunHeader): string[] {
  return [
    ...(replies ? ['Saved replies were judged; no model was asked.'] : []),
    ...(sample === undefined ? [] : [`A sample, drawn with seed ${settings.seed}: its scores are estimates.`]),
  ];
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

const MAX_MISSING = 3;

export function qualifyGroup({ missing, partial }: GroupScore): string {
  if (missing.length === 0) return describePartial(partial);
  return `no score without ${missing.length > MAX_MISSING ? `${missing.length} of its categories` : listOf(missing)}`;
}

/** "40 of 400", or "400" if that is all. */
export function countOfTotal({ cases, size }: CategoryScore): string {
  return cases < size ? `${figure(cases)} of ${figure(size)}` : figure(cases);
}

export function describeDialogues({ dialogues, n }: CategoryScore): string {
  if (!dialogues) return '';
  return n === 0
    ? 'no whole dialogue'
    : `${plural(n, 'dialogue')}, process accuracy ${leaderboardScore(dialogues.process)}`;
}

export function explainOverall({ notRun }: SuiteSummary): string[] {
  const names = (weighted: boolean): string[] =>
    notRun
      .filter(({ weight }) => weight > 0 === weighted)
      .map(({ name, language, weight }) => {
        const part = language === undefined ? name : `${name} in ${language}`;
        return weighted ? `${part} (${weightOf({ weight })} of it)` : part;
      });
  const [weighted, others] = [names(true), names(false)];
  return [
    `No overall score, since ${listOf(weighted)} ${weighted.length === 1 ? 'was' : 'were'} not run.`,
    ...(others.length > 0 ? [`Also not run, with no weight: ${listOf(others)}.`] : []),
  ];
}

export function describeLenient(count: number): string {
  return `${plural(count, 'trial')} passed officially with a fault that the official checker overlooks.`;
}

export function describeSpread({ configurations, spread, partial }: FormatSensitivity): string {
  const over = `${plural(configurations.length, 'configuration')}${partial.length > 0 ? ` (${describePartial(partial)})` : ''}`;
  if (!spread) return `No spread over ${over}.`;
  const { maxDelta, deviation, variance } = spread;
  return `Over ${over}: max − min ${maxDelta.toFixed(2)} points, standard deviation ${deviation.toFixed(2)}, variance ${variance.toFixed(2)}.`;
}
