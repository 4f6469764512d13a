import { groupBy } from '../../base/collections';
import type { JsonObject } from '../../base/json';
import { withoutDisputed } from '../results/disputed';
import type { Run } from '../results/record';
import { refusalIn, type ServedCall } from '../verdicts/served';

/** What a live server said to valid calls of one tool. */
export interface ServerError {
  message: string;
  count: number;
  /** Of the first such call. */
  args: JsonObject;
}

const errorsIn = (served: readonly ServedCall[], name: string): Omit<ServerError, 'count'>[] =>
  served.flatMap((call) => {
    const message = refusalIn(call);
    return call.tool === name && message !== undefined ? { message, args: call.args } : [];
  });

/** The most frequent first. */
export function serverErrorsOf(run: Run, tool: string): ServerError[] {
  const errors = withoutDisputed(run).trials.flatMap(({ served = [] }) => errorsIn(served, tool));
  return [...groupBy(errors, ({ message }) => message).values()]
    .flatMap((same) => same.slice(0, 1).map((first) => ({ ...first, count: same.length })))
    .sort((a, b) => b.count - a.count);
}

/** The run, where a trial passes only if the server refused no call of the tool. */
export function failingOnRefusal(run: Run, tool: string): Run {
  const trials = run.trials.map((trial) =>
    trial.status === 'passed' && errorsIn(trial.served ?? [], tool).length > 0
      ? { ...trial, status: 'failed' as const }
      : trial,
  );
  return { ...run, trials };
}
