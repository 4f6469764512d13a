import { groupBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import type { Case } from '../cases/case';
import { withoutDisputed } from '../results/disputed';
import { routeOf, type RouteStep } from '../results/route';
import type { Run } from '../results/record';
import type { Problem } from '../verdicts/verdict';
import { isAsWritten } from '../results/scores';
import { sum } from '../results/statistics/statistics';
import { summarizeTools } from '../results/tools';
import { changedCases } from '../cases/changed';
import { serverErrorsOf } from './server-errors';

/** A case that went wrong, with the problems that a tool had a part in. */
export interface Failure {
  testCase: Case;
  problems: Problem[];
  /** What the model did and said. */
  route: RouteStep[];
}

export const isAbout = (tool: string, problem: Problem): boolean => problem.tool === tool || problem.called === tool;

/** The run without the trials of cases that have since been corrected, disputed or deleted. */
export function withoutChangedCases(run: Run, { hasCaseFile, cases }: { hasCaseFile: boolean; cases: Case[] }): Run {
  if (!hasCaseFile) return run;
  const changed = changedCases(run.header.cases, cases);
  for (const { id, disputed = false } of cases) if (disputed !== false) changed.add(id);
  return { ...run, trials: run.trials.filter((trial) => !changed.has(trial.case)) };
}

/** One for each case in which the tool was misused, passed over, or called in another's place. */
export function failuresOf(run: Run, tool: string): Failure[] {
  const { header, trials } = withoutDisputed(run);
  const cases = new Map(header.cases.map((each) => [each.id, each]));
  const isOwn = (problem: Problem): boolean => isAbout(tool, problem);
  // Where the right tool was not on offer, no wording would have helped.
  const failed = trials
    .filter(({ variant, routerMiss, problems }) => variant !== 'removed' && !routerMiss && problems.some(isOwn))
    .sort((a, b) => Number(isAsWritten(b)) - Number(isAsWritten(a)));
  return [...groupBy(failed, (trial) => trial.case)].flatMap(([id, [trial]]) => {
    const testCase = cases.get(id);
    if (!trial || !testCase || testCase.disputed) return [];
    return [{ testCase, problems: trial.problems.filter(isOwn), route: routeOf(trial, testCase) }];
  });
}

/** In so many cases, one tool was looked up on the way to another. */
export interface TriedFirst {
  tried: string;
  meant: string;
  cases: Case[];
}

/** Those in which the tool had either part, the most frequent first. They are no failures, but show a mix-up. */
export function triedFirstWith(run: Run, tool: string): TriedFirst[] {
  const cases = new Map(run.header.cases.map((each) => [each.id, each]));
  const found = withoutDisputed(run)
    .trials.filter(isAsWritten)
    .flatMap(({ case: id, triedFirst = [] }) => {
      const testCase = cases.get(id);
      if (!testCase) return [];
      return triedFirst
        .flatMap((tried) => testCase.expect.map(({ tool: meant }) => ({ tried, meant, testCase })))
        .filter(({ tried, meant }) => tried !== meant && [tried, meant].includes(tool));
    });
  return [...groupBy(found, ({ tried, meant }) => JSON.stringify([tried, meant])).values()]
    .flatMap((same) =>
      same
        .slice(0, 1)
        .map(({ tried, meant }) => ({ tried, meant, cases: [...new Set(same.map((each) => each.testCase))] })),
    )
    .sort((a, b) => b.cases.length - a.cases.length);
}

/** The tools that were mixed up with this one, either way round, the most frequent first. */
export function confusedWith(tool: string, failures: readonly Failure[]): string[] {
  const others = failures
    .flatMap(({ problems }) => problems)
    .flatMap((problem) => (problem.called === undefined ? [] : [problem.tool ?? tool, problem.called]))
    .filter((name) => name !== tool);
  return [...groupBy(others, (name) => name)].sort(([, a], [, b]) => b.length - a.length).map(([name]) => name);
}

export function worstTool(run: Run): string {
  const { toolset, cases } = run.header;
  const names = toolset.tools.map(({ name }) => name);
  const worst = summarizeTools(names, run.trials, cases).find(
    ({ name }) => names.includes(name) && failuresOf(run, name).length > 0,
  );
  if (worst) return worst.name;
  const refusals = (name: string): number => sum(serverErrorsOf(run, name).map(({ count }) => count));
  const [refused] = names.filter((name) => refusals(name) > 0).sort((a, b) => refusals(b) - refusals(a));
  if (refused === undefined)
    throw new InputError(
      'No tool failed in this run on a case that still stands as it was, so there is nothing to improve from.',
    );
  return refused;
}
