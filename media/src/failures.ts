import { groupBy, memoize } from '../../server/src/base/collections';
import { isCall, type ChatMessage, type Conversation, type Problem } from '../../server/src/eval/results/record-parts';
import type { Run, TrialRecord } from '../../server/src/eval/results/record';
import { problemMatching, type TrialFilter } from '../../server/src/eval/results/filter';
import { caseScores, isAsWritten } from '../../server/src/eval/results/scores';
import { reasonsFor, VERDICTS } from '../../server/src/eval/results/verdicts';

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

export function messageText({ content, tool_calls: calls = [] }: ChatMessage): string {
  const parts = Array.isArray(content)
    ? content.map((part) => (typeof part.text === 'string' ? part.text : JSON.stringify(part)))
    : [content];
  return [...parts, ...calls.map((call) => `${call.function.name}(${call.function.arguments})`)]
    .filter(Boolean)
    .join('\n');
}
