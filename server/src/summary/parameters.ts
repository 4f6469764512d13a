import { groupBy } from '../base/collections';
import type { TrialRecord } from '../run/record';
import type { FailureKind } from '../score/verdict';
import { countKinds } from './tools';

export interface ParameterFailures {
  tool: string;
  /** A JSON Pointer, with `*` for any item of a list. */
  parameter: string;
  /** How many cases got it wrong at least once. */
  cases: number;
  /** Failed trials, each under the first kind of problem that this parameter had in it. */
  failures: Record<FailureKind, number>;
}

/** The parameters that went wrong, from the most cases to the fewest. */
export function summarizeParameters(trials: readonly TrialRecord[]): ParameterFailures[] {
  const keyOf = ({ tool, parameter }: { tool: string; parameter: string }): string => JSON.stringify([tool, parameter]);
  const faults = trials.flatMap((trial) => {
    const own = trial.problems.flatMap(({ tool, parameter, kind }) =>
      tool !== null && parameter
        ? { tool, parameter: parameter.replace(/(?<!^)\/\d+(?=\/|$)/g, '/*'), kind, case: trial.case }
        : [],
    );
    return [...groupBy(own, keyOf).values()].flatMap(([first]) => first ?? []);
  });
  return [...groupBy(faults, keyOf).values()]
    .flatMap((same) => {
      if (!same[0]) return [];
      const { tool, parameter } = same[0];
      return { tool, parameter, cases: new Set(same.map((fault) => fault.case)).size, failures: countKinds(same) };
    })
    .sort((a, b) => b.cases - a.cases);
}
