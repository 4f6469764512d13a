import type { ChatMessage } from '../../server/src/cases/case';
import type { Run, TrialRecord } from '../../server/src/run/record';
import { byPrecedence, type Problem } from '../../server/src/score/verdict';
import { TOOL_PROBES } from '../../server/src/summary/scores';
import type { Scope } from './messages';

export interface Failure {
  /** Among the run's trials. */
  index: number;
  trial: TrialRecord;
  /** The problem that puts the trial in this list. */
  problem: Problem;
  /** The case passed as written, and failed once the format changed. */
  brokenByChange: boolean;
}

export function scopeId(scope: Scope): string {
  return scope.type === 'format' ? `format:${scope.variant}` : `${scope.fromSchema ? 'schema' : 'tool'}:${scope.name}`;
}

/** The failed trials behind one row of the overview. */
export function failuresIn({ header, trials }: Run, scope: Scope): Failure[] {
  const derived = new Set(header.cases.filter(({ origin }) => origin === 'schema').map(({ id }) => id));
  const passedAsWritten = new Set(
    trials.filter(({ probe, status }) => probe === 'baseline' && status === 'passed').map((trial) => trial.case),
  );
  const problemOf = (trial: TrialRecord): Problem | undefined => {
    if (scope.type === 'format') {
      const belongs = trial.probe === 'format' && trial.variant === scope.variant && !derived.has(trial.case);
      return belongs ? trial.problems[0] : undefined;
    }
    const belongs = TOOL_PROBES.includes(trial.probe) && derived.has(trial.case) === scope.fromSchema;
    return belongs ? trial.problems.find(({ tool }) => tool === scope.name) : undefined;
  };
  return trials
    .flatMap((trial, index) => {
      const problem = trial.status === 'failed' ? problemOf(trial) : undefined;
      const brokenByChange = scope.type === 'format' && passedAsWritten.has(trial.case);
      return problem ? [{ index, trial, problem, brokenByChange }] : [];
    })
    .sort((a, b) => Number(b.brokenByChange) - Number(a.brokenByChange) || byPrecedence(a.problem, b.problem));
}

export function textOf({ content, tool_calls: calls = [] }: ChatMessage): string {
  const parts = Array.isArray(content)
    ? content.map((part) => (typeof part.text === 'string' ? part.text : JSON.stringify(part)))
    : [content];
  return [...parts, ...calls.map((call) => `${call.function.name}(${call.function.arguments})`)]
    .filter(Boolean)
    .join('\n');
}
