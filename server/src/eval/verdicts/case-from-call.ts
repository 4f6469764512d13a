import { asText, entriesOf, fromPointer, isObject, type Json, type JsonObject } from '../../base/json';
import type { ExpectedCall } from '../cases/case';
import type { ChatMessage } from '../../models/model';
import { attemptAt, type Attempt } from './attempt';
import { isCall, type Called, type Conversation, type Step } from './conversation';

interface CaseFromCall {
  /** What the user said last, which names the case. */
  user: string;
  messages: ChatMessage[];
  expect: ExpectedCall[];
  attempt: Attempt;
}

/**
 * A case that asks for the agent's call at `step` again, without the arguments that were at fault. From its
 * `attempt`, `rightAnswer` works out the rest. There is none before the user has spoken.
 */
export function caseFromCall({ steps }: Pick<Conversation, 'steps'>, step: number): CaseFromCall | undefined {
  const call = steps[step];
  if (!call || !isCall(call) || call.by !== 'agent') return undefined;
  const earlier = steps.filter(({ turn }) => turn < call.turn);
  const user = earlier.flatMap((each) => (each.by === 'user' && !isCall(each) && each.text ? each.text : [])).at(-1);
  // A case judges a whole reply, so the calls made alongside belong to its answer.
  const calls = steps.filter(isCall).filter(({ turn }) => turn === call.turn);
  if (user === undefined) return undefined;
  return {
    user,
    messages: chatOf(earlier),
    expect: calls.filter(isKnown).map(validPartOf),
    attempt: attemptAt(steps, call.turn),
  };
}

function isKnown({ problems = [] }: Called): boolean {
  return problems.every(({ kind }) => kind !== 'unknown-tool');
}

function validPartOf({ tool, args, problems = [] }: Called): ExpectedCall {
  const faulty = new Set(problems.map(({ parameter = '' }) => fromPointer(parameter)[0]));
  // A case has no way to name a parameter that starts with `$`.
  const valid = entriesOf(args).filter(([name]) => !faulty.has(name) && !name.startsWith('$'));
  return valid.length > 0 ? { tool, args: escapedArguments(Object.fromEntries(valid)) } : { tool };
}

export const hasMatcherKey = (object: JsonObject): boolean => Object.keys(object).some((key) => key.startsWith('$'));

/** A case would read an object with a `$` key as a matcher. */
export function escapedArguments(object: JsonObject): Record<string, Json> {
  if (hasMatcherKey(object)) return { $exact: object };
  return Object.fromEntries(entriesOf(object).map(([key, value]) => [key, escapedValue(value)]));
}

export function escapedValue(value: Json): Json {
  if (Array.isArray(value)) return value.map(escapedValue);
  return isObject(value) ? escapedArguments(value) : value;
}

/** The steps as the agent saw them, which is without the user's own calls. */
function chatOf(steps: readonly Step[]): ChatMessage[] {
  const messages: ChatMessage[] = [];
  let reply: { turn: number; message: ChatMessage } | undefined;
  for (const [index, step] of steps.entries()) {
    if (step.by === 'user') {
      if (!isCall(step) && step.text) messages.push({ role: 'user', content: step.text });
      continue;
    }
    if (!isCall(step) && step.handoff !== undefined) continue;
    if (reply?.turn !== step.turn) {
      reply = { turn: step.turn, message: { role: 'assistant', content: null } };
      messages.push(reply.message);
    }
    if (isCall(step)) {
      const id = `call_${index}`;
      const call = { name: step.tool, arguments: asText(step.args) };
      (reply.message.tool_calls ??= []).push({ id, type: 'function', function: call });
      messages.push({ role: 'tool', tool_call_id: id, content: step.error ?? asText(step.result ?? '') });
    } else reply.message.content = step.text;
  }
  return messages;
}
