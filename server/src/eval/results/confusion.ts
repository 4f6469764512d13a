import { groupBy } from '../../base/collections';
import type { TrialRecord } from './record';
import type { Problem } from '../verdicts/verdict';

/** Null stands for no call. */
export interface ToolChoiceMade {
  expected: string | null;
  called: string | null;
}

export interface ConfusionCell extends ToolChoiceMade {
  count: number;
}

/** The cells of the confusion matrix that are not zero, the largest first. They count calls. */
export function confusionOf(trials: readonly TrialRecord[]): ConfusionCell[] {
  const choices = trials.filter(({ status }) => status !== 'errored').flatMap(choicesIn);
  return [...groupBy(choices, ({ expected, called }) => JSON.stringify([expected, called])).values()]
    .flatMap((same) => (same[0] ? { ...same[0], count: same.length } : []))
    .sort((a, b) => b.count - a.count);
}

export function choicesIn({ expected, problems, status }: TrialRecord): ToolChoiceMade[] {
  if (expected.length === 0 && status === 'passed') return [{ expected: null, called: null }];
  const wrong = problems.flatMap((problem) => wrongChoice(problem) ?? []);
  const right = expected.map(({ tool }) => tool);
  for (const choice of wrong) {
    const index = right.findIndex((tool) => tool === choice.expected);
    if (index >= 0) right.splice(index, 1);
  }
  return [...wrong, ...right.map((tool) => ({ expected: tool, called: tool }))];
}

export function wrongChoice({ kind, tool, call, called }: Problem): ToolChoiceMade | undefined {
  if (called !== undefined) return { expected: tool, called };
  // A surplus call to an unknown tool has a second problem, which names it.
  if (tool === null) return undefined;
  if (kind === 'unwanted-call' || (kind === 'wrong-count' && call !== undefined))
    return { expected: null, called: tool };
  return kind === 'no-call' || kind === 'wrong-count' ? { expected: tool, called: null } : undefined;
}
