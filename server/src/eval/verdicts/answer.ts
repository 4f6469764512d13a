import { code } from '../../base/text';
import { stepToolsOf, toolsOf, type ExpectedCall } from '../cases/case';
import { problemsAgainst, judge, pairCalls } from './judge';
import { isLookup, type PosedCase, type CallMade } from './steps';
import type { Problem, Verdict } from './verdict';

/** How far the calls so far have come towards one right answer. */
export interface AnswerProgress {
  expected: ExpectedCall[];
  /** The expected calls that are still to be made. */
  open: ExpectedCall[];
  lookups: CallMade[];
  /** The calls that were made as expected ones, rightly or not. */
  acts: CallMade[];
  unasked: Verdict['unasked'];
  /** Any of these rules the answer out. */
  problems: Problem[];
}

const at = (step: CallMade | undefined, problems: Problem[]): Problem[] =>
  problems.map((problem) => ({ ...problem, ...step?.place }));

const callsOf = (steps: readonly CallMade[]): CallMade['call'][] => steps.map(({ call }) => call);

export const meetsAny = (expected: readonly ExpectedCall[], { call }: CallMade, { tools }: PosedCase): boolean =>
  expected.some((wanted) => wanted.tool === call.name && problemsAgainst(wanted, call, tools).length === 0);

/** All calls are paired anew each time, since an early one may fit several expected calls. */
export function progressTowards(
  expected: ExpectedCall[],
  steps: readonly CallMade[],
  unparsable: string | undefined,
  question: PosedCase,
): AnswerProgress {
  const { tools } = question;
  const met = pairCalls(expected, callsOf(steps), tools).filter(({ problems }) => problems.length === 0);
  const open = expected.filter((_, row) => !met.some((pair) => pair.row === row));
  const others = steps.filter((_, column) => !met.some((pair) => pair.column === column));
  const lookups = others.filter(isLookup);
  // A look-up that breaks its schema is its own tool's failure, and stands in for no expected call.
  const broken = others.filter(
    (step) =>
      expected.length > 0 && step.isAllowed && !isLookup(step) && !open.some(({ tool }) => tool === step.call.name),
  );
  const acts = steps.filter((step) => !lookups.includes(step) && !broken.includes(step));

  const judged = judge({ calls: callsOf(acts), unparsable }, [expected], tools);
  const problems = [
    ...judged.problems.flatMap((problem) => {
      if (problem.call !== undefined) return at(acts[problem.call], [problem]);
      // A call that is only missing may yet come.
      return unparsable === undefined ? [] : [problem];
    }),
    ...broken.flatMap((step) => at(step, step.faults)),
    ...acts.flatMap((step) => (expected.some(({ tool }) => tool === step.call.name) ? at(step, step.skipped) : [])),
  ];
  return { expected, open, lookups, acts, unasked: judged.unasked, problems };
}

/** Why calls are still open at the end. */
export function openProblems({ expected, open, lookups }: AnswerProgress, question: PosedCase): Problem[] {
  // Of attempts that come equally close, the latest is shown.
  const attempts = lookups.filter((step) => !meetsAny(expected, step, question)).reverse();
  const closest = pairCalls(open, callsOf(attempts), question.tools)
    .filter(({ row, column }) => open[row]?.tool === attempts[column]?.call.name)
    .flatMap(({ column, problems }) => at(attempts[column], problems));
  if (closest.length > 0) return closest;

  const made = expected.length - open.length;
  const named = [...toolsOf(question.testCase), ...stepToolsOf(question.testCase)];
  const stray = lookups.find(({ call }) => !named.includes(call.name));
  return open.map(({ tool }): Problem => {
    if (made > 0) {
      const message = `A call to ${code(tool)} is missing: ${made} of ${expected.length} calls were made.`;
      return { kind: 'wrong-count', tool, message };
    }
    if (stray) {
      const message = `${code(stray.call.name)} was called instead of ${code(tool)}.`;
      return { kind: 'wrong-tool', tool, called: stray.call.name, ...stray.place, message };
    }
    const none = lookups.length > 0 ? 'Only look-ups were made' : 'No call was made';
    return { kind: 'no-call', tool, message: `${none}, and ${code(tool)} was expected.` };
  });
}
