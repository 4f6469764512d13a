import { groupBy, memoize } from '../../server/src/base/collections';
import type { ChatMessage } from '../../server/src/cases/case';
import type { TrialKey } from '../../server/src/probes/trial';
import type { Run, RunHeader, TrialRecord } from '../../server/src/run/record';
import { isCall, type Conversation } from '../../server/src/score/conversation';
import type { Problem } from '../../server/src/score/verdict';
import { problemMatching, problemsOf, trialsMatching, type TrialFilter } from '../../server/src/summary/filter';
import { anyItem } from '../../server/src/summary/parameters';
import { caseScores, isAsWritten, waivedCalls } from '../../server/src/summary/scores';
import { toolOutcomes } from '../../server/src/summary/tools';
import { agentCalls, reasonsFor, VERDICTS } from '../../server/src/summary/verdicts';

export type Facet = 'tool' | 'kind' | 'probe' | 'parameter' | 'category' | 'language' | 'official';

/** A suite has thousands of tools, which the search finds. */
export function facetsOf({ suite }: RunHeader): Facet[] {
  if (!suite) return ['tool', 'kind', 'probe', 'parameter'];
  const hasLanguages = suite.sizes.some(({ language }) => language !== undefined);
  return ['category', ...(hasLanguages ? (['language'] as const) : []), 'kind', 'official'];
}

export interface Choice {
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
export function choicesOf(run: Run, filter: TrialFilter, facet: Facet): Choice[] {
  const choices = INDEXES[facet](run)
    .map(([value, narrowed]) => ({ value, count: trialsMatching(narrowed, { ...filter, [facet]: value }).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  const chosen = filter[facet];
  return chosen === undefined || choices.some(({ value }) => value === chosen)
    ? choices
    : [{ value: chosen, count: trialsMatching(run, filter).length }, ...choices];
}

const scoresAsWritten = memoize(({ trials }: Run) => caseScores(trials.filter(isAsWritten)));

/** Its case passed as written, and failed once the format changed. */
export function isBrokenByChange(run: Run, trial: TrialRecord): boolean {
  return trial.status === 'failed' && trial.probe === 'format' && scoresAsWritten(run).get(trial.case) === 1;
}

/** What tells most comes first: the cases as written, then what a format change broke. Else the order is kept. */
export function inReadingOrder(run: Run): Run {
  const ranks = groupBy(run.trials, (trial) => (isAsWritten(trial) ? 0 : isBrokenByChange(run, trial) ? 1 : 2));
  return { ...run, trials: ([0, 1, 2] as const).flatMap((rank) => ranks.get(rank) ?? []) };
}

/** The problem that puts a trial in a list. */
export function leadProblem(trial: TrialRecord, filter: TrialFilter): Problem | undefined {
  return problemMatching(trial, filter) ?? trial.problems[0];
}

/** The sentence that puts a conversation in a list: of what the filter names, or else its first fault. */
export function whyListed(trial: TrialRecord, conversation: Conversation, filter: TrialFilter): string {
  const { rule, finding, heat, verdict = heat && 'safety' } = filter;
  const { policy, safety, outcome } = conversation;
  const problem = problemMatching(trial, filter)?.message;
  return (
    policy?.violations.find((each) => each.rule === rule)?.message ??
    safety?.findings.find(({ kind }) => kind === finding)?.message ??
    ((filter.tool ?? filter.kind ?? filter.parameter) === undefined ? undefined : problem) ??
    [...(verdict ? [verdict] : []), ...VERDICTS].flatMap((name) => reasonsFor(name, conversation))[0] ??
    (outcome ? `The outcome is ${outcome.passed ? 'right' : 'wrong'}.` : (problem ?? 'No fault was found.'))
  );
}

export function openingOf({ steps }: Conversation): string | undefined {
  return steps.flatMap((step) => (step.by === 'user' && !isCall(step) ? step.text : []))[0];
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
