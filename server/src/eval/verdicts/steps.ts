import { code } from '../../base/text';
import type { Risk } from '../../config/names';
import type { Reply, ToolCall } from '../../models/model';
import type { ToolDefinition } from '../../tools/definition';
import { handsOver } from '../../tools/side-effects/handover';
import { calledBefore, stepToolsOf, toolsOf, type Case } from '../cases/case';
import { problemsAgainst, type JudgedCall } from './judge';
import type { Problem } from './verdict';

/** A case as it is put to the agent. */
export interface PosedCase {
  testCase: Case;
  tools: readonly ToolDefinition[];
  risks: Record<string, Risk>;
  /** No call is right because the tool that would be is not offered. */
  isToolRemoved?: boolean;
}

export interface RouteReply extends Pick<Reply, 'text' | 'unparsable'> {
  calls: JudgedCall[];
  /** Set where the agent may try again: these calls count as never made. */
  excused?: readonly ToolCall[];
}

/** One call of the agent, and what can be said of it whichever right answer the agent is heading for. */
export interface CallMade {
  call: JudgedCall;
  place: { reply: number; call: number };
  reads: boolean;
  /** Its tool may be called on the way, though no expected call is met. */
  isAllowed: boolean;
  /** Against its own definition. Only sought in a call that is allowed. */
  faults: Problem[];
  /** What `before` and `confirm` would hold against it as an expected call. */
  skipped: Problem[];
}

export const isLookup = ({ isAllowed, faults }: CallMade): boolean => isAllowed && faults.length === 0;

export const isWords = ({ text, calls, unparsable, excused }: RouteReply): boolean =>
  calls.length === 0 && unparsable === undefined && !excused && text.trim() !== '';

/** A tool in `via` is taken to read. */
export const onlyReads = (tool: string, { testCase, risks }: PosedCase): boolean =>
  risks[tool] === 'read' || testCase.via?.includes(tool) === true;

/** Whether the agent has anything to find out. */
export function mayLookUp({ testCase, isToolRemoved = false }: PosedCase): boolean {
  const { because, expect } = testCase;
  if (isToolRemoved || expect.length > 0) return true;
  return because ? because === 'missing' || because === 'invalid' : toolsOf(testCase).length > 0;
}

/** `called` names the calls that came before this one. */
function isAllowed(definition: ToolDefinition, called: readonly string[], question: PosedCase): boolean {
  const { name: tool } = definition;
  const { testCase, isToolRemoved = false } = question;
  const { via, before = [] } = testCase;
  if (!mayLookUp(question)) return via?.includes(tool) === true;
  // `via` narrows the way to an answer, and without its tool there is none.
  if (onlyReads(tool, question)) return !via || isToolRemoved || stepToolsOf(testCase).includes(tool);
  const isOwed = before.includes(tool) && !called.includes(tool) && !toolsOf(testCase).includes(tool);
  return isOwed || (isToolRemoved && handsOver(definition));
}

function skippedBy({ name: tool }: ToolCall, earlier: readonly RouteReply[], question: PosedCase): Problem[] {
  const { before = [], confirm = false } = question.testCase;
  const called = toolsCalled(earlier, question);
  const without = (step: string): Problem => ({
    kind: 'skipped-step',
    tool,
    message: `${code(tool)} was called without ${step} first.`,
  });
  // A reply in words that another one follows has been answered.
  const isUnconfirmed = confirm && !onlyReads(tool, question) && !earlier.some(isWords);
  return [
    ...before
      .filter((name) => !before.includes(tool) && !called.includes(name))
      .map((name) => ({ ...without(`calling ${code(name)}`), expected: name })),
    ...(isUnconfirmed ? [without('asking the user')] : []),
  ];
}

const callsMade = ({ calls, excused = [] }: RouteReply): ToolCall[] => calls.filter((call) => !excused.includes(call));

const toolsCalled = (replies: readonly RouteReply[], { testCase }: PosedCase): string[] => [
  ...calledBefore(testCase),
  ...replies.flatMap(callsMade).map(({ name }) => name),
];

/** The steps of the last reply. */
export function lastSteps(replies: readonly RouteReply[], question: PosedCase): CallMade[] {
  const earlier = replies.slice(0, -1);
  const { calls = [], excused = [] } = replies.at(-1) ?? {};
  const called = toolsCalled(earlier, question);
  return calls.flatMap((call, index) => {
    if (excused.includes(call)) return [];
    const offered = question.tools.find(({ name }) => name === call.name);
    const reads = offered !== undefined && onlyReads(call.name, question);
    const allowed = offered !== undefined && isAllowed(offered, called, question);
    called.push(call.name);
    const faults = allowed ? problemsAgainst({ tool: call.name }, call, question.tools) : [];
    const place = { reply: earlier.length, call: index };
    const skipped = skippedBy(call, earlier, question);
    return {
      // A read that comes too early stays a look-up, whatever its result, so that the right one may follow.
      call: call.sameAs && skipped.length > 0 ? { ...call, sameAs: undefined } : call,
      place,
      reads,
      isAllowed: allowed,
      faults,
      skipped,
    };
  });
}
