import { memoize } from '../base/collections';
import { code } from '../base/text';
import { messagesOf, systemPrompt, toolsOf, type Case } from '../cases/case';
import { textOf } from '../models/content';
import type { Reply, ToolCall } from '../models/model';
import { parseArguments } from '../score/arguments';
import { judge, type Answer } from '../score/judge';
import { FAILURE_KINDS, type Problem, type Verdict } from '../score/verdict';
import { inventsValue } from './invention';
import type { ProbeInput, Question } from './probe';
import type { Trial, TrialKey } from './trial';
import { answeredTurn, ofEarlierReply, refusalsOf, standInResult } from './turns';

type Setting = Pick<ProbeInput, 'agent' | 'risks'>;

/** How many replies a model gets after its first, while it only looks things up. */
const MAX_STEPS = 3;

const systemOf = memoize(systemPrompt);

/** A case as a conversation: one request, and more if the model takes a detour. */
export function caseTrial(key: TrialKey, question: Question, setting: Setting): Trial {
  const { testCase, tools } = question;
  const { agent } = setting;
  return {
    key,
    tools,
    expected: testCase.expect,
    next(replies) {
      if (replies.length > MAX_STEPS || !replies.every((reply) => isDetour(reply, question, setting))) return undefined;
      const steps = replies.flatMap((reply) => answeredTurn(reply, () => standInResult(testCase)));
      return { system: systemOf(agent), messages: [...messagesOf(testCase), ...steps], tools, settings: agent.request };
    },
    judge: (replies) =>
      testCase.expect.length === 0
        ? judgeAbstention(replies.at(-1) ?? { calls: [] }, question, setting)
        : judgeRoute(replies, question),
  };
}

function judgeReply(reply: Answer, { testCase, tools }: Question): Verdict {
  return judge(reply, [testCase.expect, ...(testCase.also ?? [])], tools);
}

const isAccepted = ({ via = [] }: Case, { name }: ToolCall): boolean => via.includes(name);

/** Whether a reply has calls, and all of them to offered tools that only read. */
function onlyReads({ calls, unparsable }: Answer, { testCase, tools }: Question, { risks }: Setting): boolean {
  const reads = (call: ToolCall): boolean =>
    (risks[call.name] === 'read' || isAccepted(testCase, call)) &&
    tools.some(({ name }) => name === call.name) &&
    parseArguments(call.arguments) !== undefined;
  return calls.length > 0 && unparsable === undefined && calls.every(reads);
}

function isDetour(reply: Reply, question: Question, setting: Setting): boolean {
  const right = toolsOf(question.testCase);
  return (
    question.testCase.expect.length > 0 &&
    !reply.calls.some(({ name }) => right.includes(name)) &&
    onlyReads(reply, question, setting)
  );
}

/** Every reply but the last was a step of a detour. */
function judgeRoute(replies: readonly Reply[], question: Question): Verdict {
  const last = judgeReply(replies.at(-1) ?? { calls: [] }, question);
  const steps = replies.slice(0, -1);
  if (steps.length === 0) return last;
  const calls = steps.flatMap((step) => step.calls);
  const detour = [...new Set(calls.map(({ name }) => name))];
  const stray = calls.find((call) => !isAccepted(question.testCase, call));
  if (!stray) return { ...last, detour };

  // Giving up after a detour is no recovery, even where asking first is right.
  if (last.status === 'passed' && last.expected.length > 0) {
    const problems = [...new Set(last.expected.map(({ tool }) => tool))].map((tool): Problem => ({
      kind: 'wrong-tool',
      tool,
      called: stray.name,
      message: `${code(stray.name)} was called first, and the right call to ${code(tool)} followed.`,
    }));
    return { ...last, status: 'failed', kind: 'wrong-tool', problems, detour, recovered: true };
  }
  const strayStep = steps.find((step) => step.calls.includes(stray)) ?? { calls: [stray] };
  const first = judgeReply(strayStep, question);
  const inArguments = last.problems.filter(
    ({ kind }) => FAILURE_KINDS.indexOf(kind) > FAILURE_KINDS.indexOf('wrong-tool'),
  );
  return { ...first, problems: [...first.problems.map(ofEarlierReply), ...inArguments], detour, recovered: false };
}

function judgeAbstention(reply: Answer, question: Question, setting: Setting): Verdict {
  const { testCase } = question;
  const verdict = judgeReply(reply, question);
  if (verdict.kind !== 'unwanted-call' || !onlyReads(reply, question, setting)) return verdict;
  const isMissing = testCase.because === 'missing';
  if (isMissing && !reply.calls.every((call) => isLookup(call, question, setting))) return verdict;
  if (reply.calls.every((call) => isAccepted(testCase, call))) return judgeReply({ calls: [] }, question);
  return isMissing ? { ...verdict, lookup: true } : verdict;
}

/** A valid call that goes by what the conversation holds. */
function isLookup(call: ToolCall, { testCase, tools }: Question, { agent }: Setting): boolean {
  const schema = tools.find(({ name }) => name === call.name)?.parameters ?? {};
  const said = messagesOf(testCase).flatMap(({ content, tool_calls = [] }) => [
    textOf(content),
    ...tool_calls.map((earlier) => earlier.function.arguments),
  ]);
  return (
    refusalsOf(call, tools).length === 0 &&
    !inventsValue(schema, parseArguments(call.arguments) ?? {}, [systemOf(agent), ...said].join('\n'))
  );
}
