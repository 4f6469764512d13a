import { groupBy } from '../../server/src/base/collections';
import type { ChatMessage } from '../../server/src/cases/case';
import type { TrialKey } from '../../server/src/probes/trial';
import type { Run, TrialRecord } from '../../server/src/run/record';
import type { Problem } from '../../server/src/score/verdict';
import { trialsMatching, type TrialFilter } from '../../server/src/summary/filter';
import { anyItem } from '../../server/src/summary/parameters';

export const FACETS = ['tool', 'kind', 'probe', 'parameter'] as const;
export type Facet = (typeof FACETS)[number];

export interface Choice {
  value: string;
  count: number;
}

const VALUES: Record<Facet, (trial: TrialRecord) => string[]> = {
  tool: ({ expected, problems }) => [...expected, ...problems].flatMap(({ tool }) => tool ?? []),
  kind: ({ problems }) => problems.map(({ kind }) => kind),
  probe: ({ probe }) => [probe],
  parameter: ({ problems }) => problems.flatMap(({ parameter }) => (parameter ? anyItem(parameter) : [])),
};

/** What a facet could be set to, commonest first, each with the length of the list that it would give. */
export function choicesOf(run: Run, filter: TrialFilter, facet: Facet): Choice[] {
  const mentions = trialsMatching(run, { ...filter, [facet]: undefined }).flatMap((trial) =>
    [...new Set(VALUES[facet](trial))].map((value) => ({ value, trial })),
  );
  const choices = [...groupBy(mentions, ({ value }) => value)]
    .map(([value, own]) => {
      const narrowed = { ...run, trials: own.map(({ trial }) => trial) };
      return { value, count: trialsMatching(narrowed, { ...filter, [facet]: value }).length };
    })
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  const chosen = filter[facet];
  return chosen === undefined || choices.some(({ value }) => value === chosen)
    ? choices
    : [{ value: chosen, count: trialsMatching(run, filter).length }, ...choices];
}

/** The problem that puts a trial in a list. */
export function leadProblem({ problems }: TrialRecord, { tool, kind, parameter }: TrialFilter): Problem | undefined {
  const fits = (problem: Problem): boolean =>
    (tool === undefined || problem.tool === tool) &&
    (kind === undefined || problem.kind === kind) &&
    (parameter === undefined || anyItem(problem.parameter ?? '') === parameter);
  return problems.find(fits) ?? problems[0];
}

export function keyOf({ case: id, probe, variant, repeat }: TrialKey): TrialKey {
  return { case: id, probe, variant, repeat };
}

export function isSameTrial(a: TrialKey, b: TrialKey): boolean {
  return a.case === b.case && a.probe === b.probe && a.variant === b.variant && a.repeat === b.repeat;
}

export function textOf({ content, tool_calls: calls = [] }: ChatMessage): string {
  const parts = Array.isArray(content)
    ? content.map((part) => (typeof part.text === 'string' ? part.text : JSON.stringify(part)))
    : [content];
  return [...parts, ...calls.map((call) => `${call.function.name}(${call.function.arguments})`)]
    .filter(Boolean)
    .join('\n');
}
