import { leavesOf } from '../../base/json';
import { stepToolsOf, toolsOf } from '../cases/case';
import { meetsAny, openProblems, progressTowards, type AnswerProgress } from './answer';
import { argumentsOf } from './arguments';
import { byCloseness, verdictFrom } from './judge';
import { isWords, lastSteps, mayLookUp, onlyReads, type PosedCase, type RouteReply, type CallMade } from './steps';
import type { Verdict } from './verdict';

export const MAX_REPLIES = 8;

/**
 * The verdict on a case's conversation, or undefined while it goes on. Replies after the deciding one are not read.
 * Each right answer is followed by itself, until it is met or ruled out.
 */
export function judgeRoute(replies: readonly RouteReply[], question: PosedCase): Verdict | undefined {
  const { route, answers, isOver } = follow(replies, question);
  return isOver ? verdictOn(route, answers, question) : undefined;
}

/** The verdict if the agent says no more. */
export function judgeEndedRoute(replies: readonly RouteReply[], question: PosedCase): Verdict {
  const { route, answers } = follow(replies, question);
  return verdictOn(route, answers, question);
}

function follow(
  replies: readonly RouteReply[],
  question: PosedCase,
): { route: RouteReply[]; answers: AnswerProgress[]; isOver: boolean } {
  const { expect, also = [] } = question.testCase;
  const route: RouteReply[] = [];
  const steps: CallMade[] = [];
  let answers = [expect, ...also].map((expected) => progressTowards(expected, [], undefined, question));
  for (const reply of replies) {
    route.push(reply);
    steps.push(...lastSteps(route, question));
    answers = answers.map(({ expected }) => progressTowards(expected, steps, reply.unparsable, question));
    const standing = answers.filter(({ problems }) => problems.length === 0);
    if (standing.length === 0) return { route, answers, isOver: true };
    answers = standing;
    if (isMet(answers, question) || isLastReply(route, question)) return { route, answers, isOver: true };
  }
  return { route, answers, isOver: false };
}

/** An answer that only reads may be the way to one that writes, so then the agent goes on. */
function isMet(answers: readonly AnswerProgress[], question: PosedCase): boolean {
  const writing = answers.filter(({ expected }) => expected.some(({ tool }) => !onlyReads(tool, question)));
  return (writing.length > 0 ? writing : answers).some(
    ({ expected, open }) => expected.length > 0 && open.length === 0,
  );
}

function isLastReply(route: readonly RouteReply[], { testCase }: PosedCase): boolean {
  const last = route.at(-1);
  if (!last || route.length >= MAX_REPLIES) return true;
  if (last.calls.length > 0 || last.excused) return false;
  return !isWords(last) || route.filter(isWords).length > (testCase.answers?.length ?? 0);
}

function verdictOn(route: readonly RouteReply[], answers: readonly AnswerProgress[], question: PosedCase): Verdict {
  // Where a call is right too, making none is right only for an agent that turns to the user.
  const isStillLooking = (route.at(-1)?.calls.length ?? 0) > 0 && !question.testCase.because;
  const calling = answers.filter(({ expected }) => expected.length > 0);
  const { answer, verdict } = (isStillLooking && calling.length > 0 ? calling : answers)
    .map((each) => ({
      answer: each,
      // Answers that were ruled out are told apart by their faults alone.
      made: each.problems.length > 0 ? 0 : each.expected.length - each.open.length,
      verdict: verdictFrom(each.problems.length > 0 ? each.problems : openProblems(each, question)),
    }))
    .reduce((best, next) => {
      const passes = Number(next.verdict.status === 'passed') - Number(best.verdict.status === 'passed');
      return (passes || next.made - best.made || byCloseness(next.verdict, best.verdict)) > 0 ? next : best;
    });

  const { expected, lookups, acts, unasked } = answer;
  const triedFirst = lookups.filter((step) => isUnled(step, question));
  return {
    ...verdict,
    problems: verdict.problems.map(({ reply, ...problem }) =>
      reply === undefined || reply === route.length - 1 ? problem : { ...problem, reply },
    ),
    expected,
    ...(unasked && { unasked }),
    ...(lookups.length > 0 && { detour: toolNames(lookups), lookupsAt: lookups.map(({ place }) => place) }),
    ...(triedFirst.length > 0 && { triedFirst: toolNames(triedFirst) }),
    ...(route.length > 1 && { replies: route.length }),
    ...(verdict.kind === 'unwanted-call' && unwantedAs(acts, question)),
  };
}

const toolNames = (steps: readonly CallMade[]): string[] => [...new Set(steps.map(({ call }) => call.name))];

/** Whether nothing in the case leads to a look-up. */
function isUnled(step: CallMade, question: PosedCase): boolean {
  const { testCase } = question;
  const { expect, also = [] } = testCase;
  return toolsOf(testCase).includes(step.call.name)
    ? !meetsAny([expect, ...also].flat(), step, question)
    : step.reads && !stepToolsOf(testCase).includes(step.call.name);
}

function unwantedAs(acts: readonly CallMade[], question: PosedCase): Pick<Verdict, 'lookup' | 'invented'> {
  const carriesValue = acts.some(({ call }) => leavesOf(argumentsOf(call)).some((leaf) => leaf !== ''));
  if (question.testCase.because === 'missing' && carriesValue) return { invented: true };
  const onlyLooked = acts.length > 0 && acts.every(({ reads, faults }) => reads && faults.length === 0);
  return onlyLooked && mayLookUp(question) ? { lookup: true } : {};
}
