import { groupBy } from '../../base/collections';
import type { TrialRecord } from './record';
import type { FailureKind, Problem } from '../verdicts/verdict';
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

type ParameterProblem = Problem & { tool: string; parameter: string };

const keyOf = ({ tool, parameter }: ParameterProblem): string => JSON.stringify([tool, parameter]);

/** A pointer with `*` for each index into a list. */
export function anyItem(pointer: string): string {
  return pointer.replace(/(?<!^)\/\d+(?=\/|$)/g, '/*');
}

/** The first problem of each parameter that went wrong in a trial, with `*` for any item of a list. */
export function parameterProblems({ problems }: TrialRecord): ParameterProblem[] {
  const own = problems.flatMap(({ tool, parameter, ...rest }) =>
    tool !== null && parameter ? { ...rest, tool, parameter: anyItem(parameter) } : [],
  );
  return [...groupBy(own, keyOf).values()].flatMap(([first]) => first ?? []);
}

/** The parameters that went wrong, from the most cases to the fewest. */
export function summarizeParameters(trials: readonly TrialRecord[]): ParameterFailures[] {
  const faults = trials.flatMap((trial) => parameterProblems(trial).map((each) => ({ ...each, case: trial.case })));
  return [...groupBy(faults, keyOf).values()]
    .flatMap((same) => {
      if (!same[0]) return [];
      const { tool, parameter } = same[0];
      return { tool, parameter, cases: new Set(same.map((fault) => fault.case)).size, failures: countKinds(same) };
    })
    .sort((a, b) => b.cases - a.cases);
}
