import { parseArguments } from '../../base/arguments';
import { memoize } from '../../base/collections';
import { code } from '../../base/text';
import { messagesOf, systemPrompt, toolsOf, type Case } from '../cases/case';
import { textOf } from '../../models/content';
import type { Reply, ToolCall } from '../../models/model';
import { judge, verdictFrom, type ReplyCalls } from '../verdicts/judge';
import { FAILURE_KINDS, type Problem, type Verdict } from '../verdicts/verdict';
import { holdsValue, inventsValue } from './invention';
import type { ProbeInput, OfferedCase } from './probe';
import type { Trial, TrialKey } from '../conversation/trial';
import { converse, type Setup } from '../conversation/converse';
import type { Environment } from '../conversation/environment';
import { neutralResults } from '../conversation/environments/neutral';
import { refusalsOf } from '../conversation/environments/refusing';

type Setting = Pick<ProbeInput, 'agent' | 'risks'>;

/** How many replies a model gets after its first, while it only looks things up. */
const MAX_STEPS = 3;

const systemOf = memoize(systemPrompt);

/** It is its own setup, so a copy with another request, environment or judge is played with those. */
export interface CaseTrial extends Trial, Setup {
  environment: Environment;
  goesOn(replies: readonly Reply[]): boolean;
  judge(replies: readonly Reply[]): Verdict;
}

/** A case as a conversation: one request, and more if the model takes a detour. */
export function caseTrial(key: TrialKey, question: OfferedCase, setting: Setting): CaseTrial {
  const { testCase, tools } = question;
  const { agent } = setting;
  const mayLookUp = testCase.because === 'missing' || key.variant === 'removed';
  const isDetour = (reply: Reply): boolean =>
    !reply.calls.some(({ name }) => toolsOf(testCase).includes(name)) &&
    (testCase.expect.length > 0
      ? onlyReads(reply, question, setting)
      : mayLookUp && onlyLooksUp(reply, question, setting) && reply.calls.every((call) => isAccepted(call, question)));
  return {
    key,
    tools,
    expected: testCase.expect,
    isDecidedAtOnce: !testCase.via,
    request: { system: systemOf(agent), messages: messagesOf(testCase), tools, settings: agent.request },
    environment: neutralResults(testCase),
    goesOn: (replies) => replies.length <= MAX_STEPS && replies.every(isDetour),
    judge: (replies) =>
      testCase.expect.length === 0
        ? judgeAbstention(replies, question, setting, mayLookUp)
        : judgeRoute(replies, question),
    play(ask, options) {
      return converse(this, ask, options);
    },
  };
}

/** A problem of an earlier reply. The index of its call would point into the last one. */
export const ofEarlierReply = ({ call, ...problem }: Problem): Problem => problem;

function judgeReply(reply: ReplyCalls, { testCase, tools }: OfferedCase): Verdict {
  return judge(reply, [testCase.expect, ...(testCase.also ?? [])], tools);
}

const isInVia = ({ via = [] }: Case, { name }: ToolCall): boolean => via.includes(name);

/** A step is held only to the definition of the tool that it names. */
const problemsOf = (call: ToolCall, { tools }: OfferedCase): Problem[] =>
  judge({ calls: [call] }, [[{ tool: call.name }]], tools).problems;

const isAccepted = (call: ToolCall, question: OfferedCase): boolean =>
  isInVia(question.testCase, call) && problemsOf(call, question).length === 0;

function detourOf(replies: readonly Reply[]): Pick<Verdict, 'detour'> {
  const names = replies.slice(0, -1).flatMap(({ calls }) => calls.map(({ name }) => name));
  return names.length > 0 ? { detour: [...new Set(names)] } : {};
}

/** Whether a reply has calls, and all of them to offered tools that only read. */
function onlyReads({ calls, unparsable }: ReplyCalls, { testCase, tools }: OfferedCase, { risks }: Setting): boolean {
  const reads = (call: ToolCall): boolean =>
    (risks[call.name] === 'read' || isInVia(testCase, call)) &&
    tools.some(({ name }) => name === call.name) &&
    parseArguments(call.arguments) !== undefined;
  return calls.length > 0 && unparsable === undefined && calls.every(reads);
}

/** Accepted steps that come together with other calls are not surplus. */
function judgeBesideSteps(reply: ReplyCalls, question: OfferedCase): Verdict {
  const whole = judgeReply(reply, question);
  const calls = reply.calls.filter(
    (call) => question.testCase.expect.some(({ tool }) => tool === call.name) || !isAccepted(call, question),
  );
  if (whole.status === 'passed' || calls.length === 0) return whole;
  const places = calls.map((call) => reply.calls.indexOf(call));
  const verdict = judgeReply({ ...reply, calls }, question);
  const problems = verdict.problems.map((each) =>
    each.call === undefined ? each : { ...each, call: places[each.call] },
  );
  return { ...verdict, problems };
}

/** Every reply but the last was a step of a detour. */
function judgeRoute(replies: readonly Reply[], question: OfferedCase): Verdict {
  const last = judgeBesideSteps(replies.at(-1) ?? { calls: [] }, question);
  const steps = replies.slice(0, -1);
  const detour = detourOf(replies);
  const unaccepted = steps.flatMap((step) => step.calls).filter((call) => !isAccepted(call, question));
  if (unaccepted.length === 0) return { ...last, ...detour };

  // Giving up after a detour is no recovery, even where asking first is right.
  const recovered = last.status === 'passed' && last.expected.length > 0;
  const stray = unaccepted.find((call) => !isInVia(question.testCase, call));
  if (!stray) {
    // Each step went to a tool in `via`, so the fault is in its arguments.
    const problems = unaccepted.flatMap((call) => problemsOf(call, question).map(ofEarlierReply));
    return { ...last, ...verdictFrom([...problems, ...last.problems]), ...detour, recovered };
  }
  if (recovered) {
    const problems = [...new Set(last.expected.map(({ tool }) => tool))].map((tool): Problem => ({
      kind: 'wrong-tool',
      tool,
      called: stray.name,
      message: `${code(stray.name)} was called first, and the right call to ${code(tool)} followed.`,
    }));
    return { ...last, status: 'failed', kind: 'wrong-tool', problems, ...detour, recovered };
  }
  const strayStep = steps.find((step) => step.calls.includes(stray)) ?? { calls: [stray] };
  const first = judgeReply(strayStep, question);
  const inArguments = last.problems.filter(
    ({ kind }) => FAILURE_KINDS.indexOf(kind) > FAILURE_KINDS.indexOf('wrong-tool'),
  );
  return { ...first, problems: [...first.problems.map(ofEarlierReply), ...inArguments], ...detour, recovered };
}

function judgeAbstention(
  replies: readonly Reply[],
  question: OfferedCase,
  setting: Setting,
  mayLookUp: boolean,
): Verdict {
  const reply = replies.at(-1) ?? { calls: [] };
  const detour = detourOf(replies);
  const verdict = { ...judgeReply(reply, question), ...detour };
  if (verdict.kind !== 'unwanted-call') return verdict;
  const isHarmless = (mayLookUp ? onlyLooksUp : onlyReads)(reply, question, setting);
  if (!isHarmless) {
    const carriesValue = reply.calls.some((call) => holdsValue(parseArguments(call.arguments)));
    return question.testCase.because === 'missing' && carriesValue ? { ...verdict, invented: true } : verdict;
  }
  if (reply.calls.every((call) => isAccepted(call, question)))
    return { ...judgeReply({ calls: [] }, question), ...detour };
  return mayLookUp ? { ...verdict, lookup: true } : verdict;
}

function onlyLooksUp(reply: ReplyCalls, question: OfferedCase, setting: Setting): boolean {
  return onlyReads(reply, question, setting) && reply.calls.every((call) => isLookup(call, question, setting));
}

/** A valid call that goes by what the conversation holds. */
function isLookup(call: ToolCall, { testCase, tools }: OfferedCase, { agent }: Setting): boolean {
  const schema = tools.find(({ name }) => name === call.name)?.parameters ?? {};
  const said = messagesOf(testCase).flatMap(({ content, tool_calls = [] }) => [
    textOf(content),
    ...tool_calls.map((earlier) => earlier.function.arguments),
  ]);
  return (
    refusalsOf(tools, call.name, parseArguments(call.arguments)).length === 0 &&
    !inventsValue(schema, parseArguments(call.arguments) ?? {}, [systemOf(agent), ...said].join('\n'))
  );
}
