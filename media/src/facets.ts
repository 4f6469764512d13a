import { groupBy, memoize } from '../../server/src/base/collections';
import type { Run, RunHeader, TrialRecord } from '../../server/src/eval/results/record';
import { problemsOf, trialsMatching, type TrialFilter } from '../../server/src/eval/results/filter';
import { anyItem } from '../../server/src/eval/results/parameters';
import { waivedCalls } from '../../server/src/eval/results/scores';
import { toolOutcomes } from '../../server/src/eval/results/tools';
import { agentCalls } from '../../server/src/eval/results/verdicts';

export type Facet = 'tool' | 'kind' | 'probe' | 'parameter' | 'category' | 'language' | 'official';

/** A suite has thousands of tools, which the search finds. */
export function offeredFacets({ suite }: RunHeader): Facet[] {
  if (!suite) return ['tool', 'kind', 'probe', 'parameter'];
  const hasLanguages = suite.sizes.some(({ language }) => language !== undefined);
  return ['category', ...(hasLanguages ? (['language'] as const) : []), 'kind', 'official'];
}

interface FacetOption {
  value: string;
  count: number;
}

/** For each value of a facet, the only trials that could match it. */
function indexBy(valuesOf: (trial: TrialRecord, header: RunHeader) => string[]): (run: Run) => [string, Run][] {
  return memoize(({ header, trials }: Run) => {
    const mentions = trials.flatMap((trial) =>
      [...new Set(valuesOf(trial, header))].map((value) => ({ value, trial })),
    );
    const cases = groupBy(header.cases, ({ id }) => id);
    return [...groupBy(mentions, ({ value }) => value)].map(([value, own]) => {
      const ids = [...new Set(own.map(({ trial }) => trial.case))];
      const narrowed = { ...header, cases: ids.flatMap((id) => cases.get(id) ?? []) };
      return [value, { header: narrowed, trials: own.map(({ trial }) => trial) }];
    });
  });
}

const waivedIn = memoize(({ cases }: RunHeader) => waivedCalls(cases));

const INDEXES: Record<Facet, ReturnType<typeof indexBy>> = {
  tool: indexBy((trial, header) => [
    ...toolOutcomes(trial, waivedIn(header)(trial)).keys(),
    ...agentCalls(trial).map(({ tool }) => tool),
  ]),
  kind: indexBy((trial) => problemsOf(trial).map(({ kind }) => kind)),
  category: indexBy(({ entry }) => (entry ? [entry.category] : [])),
  language: indexBy(({ entry }) => (entry?.language ? [entry.language] : [])),
  official: indexBy(({ official }) => (official ? [official] : [])),
  probe: indexBy(({ probe }) => [probe]),
  parameter: indexBy((trial) => problemsOf(trial).flatMap(({ parameter }) => (parameter ? anyItem(parameter) : []))),
};

/** What a facet could be set to, commonest first, each with the length of the list that it would give. */
export function facetOptions(run: Run, filter: TrialFilter, facet: Facet): FacetOption[] {
  const choices = INDEXES[facet](run)
    .map(([value, narrowed]) => ({ value, count: trialsMatching(narrowed, { ...filter, [facet]: value }).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  const chosen = filter[facet];
  return chosen === undefined || choices.some(({ value }) => value === chosen)
    ? choices
    : [{ value: chosen, count: trialsMatching(run, filter).length }, ...choices];
}
