import { parseArguments } from '../../base/arguments';
import type { Json } from '../../base/json';
import type { Case } from '../cases/case';
import { splitText } from '../../base/words/words';
import { assistantMessage } from '../../models/content';
import type { ChatMessage, Reply, ToolCall } from '../../models/model';
import { argumentProblems } from '../verdicts/arguments';
import type { Problem } from '../verdicts/verdict';
import type { ToolDefinition } from '../../tools/definition';
import { UnusableSchema } from '../../base/schema/validator';

/** They report success, since "nothing found" would be a good reason to stop. */
const STAND_INS = ['The call succeeded. Its result is left out here; carry on with the request.', 'Done. Go ahead.'];

const wordsIn = (text: string): string => ` ${splitText(text).join(' ')} `;

function stringsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** What a tool returns, since none is ever run. It holds no value that the case expects. */
export function standInResult({ expect, also = [] }: Case): string {
  const expected = [expect, ...also].flat().flatMap(({ args }) => stringsIn(args).map(wordsIn));
  return STAND_INS.find((text) => !expected.some((value) => wordsIn(text).includes(value))) ?? '{}';
}

/** A reply, and a result for each of its calls. */
export function answeredTurn(reply: Reply, resultOf: (call: ToolCall) => string): ChatMessage[] {
  // Servers reject a history whose arguments are not a JSON object.
  const calls = reply.calls.map((call) => ({
    ...call,
    arguments: JSON.stringify(parseArguments(call.arguments) ?? {}),
  }));
  return [
    ...(reply.text || calls.length > 0 ? [assistantMessage({ ...reply, calls })] : []),
    ...reply.calls.map((call): ChatMessage => ({ role: 'tool', tool_call_id: call.id, content: resultOf(call) })),
  ];
}

/** Why a server would refuse a call. It knows the definitions, and nothing of the case. */
export function refusalsOf(call: ToolCall, tools: readonly ToolDefinition[]): string[] {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return ['There is no such tool.'];
  const args = parseArguments(call.arguments);
  if (!args) return ['The arguments are not a JSON object.'];
  try {
    return argumentProblems(tool.parameters, args).map(({ message }) => message);
  } catch (error) {
    // Only the schemas of expected tools are checked before a run.
    if (error instanceof UnusableSchema) return [];
    throw error;
  }
}

/** A problem of an earlier reply. The index of its call would point into the last one. */
export function ofEarlierReply({ call, ...problem }: Problem): Problem {
  return problem;
}
