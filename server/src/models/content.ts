import { type Json, member, valueAt } from '../base/json';
import type { ChatMessage, Reply, ToolCall } from './model';

export function stringOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}

/** The text of a message's content, which is a string or a list of parts. */
export function textOf(content: Json | undefined): string {
  if (!Array.isArray(content)) return stringOf(content);
  return content.map((part) => stringOf(member(part, 'text') ?? member(part, 'refusal'))).join('');
}

/** Arguments may come already parsed, or blank when there are none, and the id may be missing. */
export function toolCall(
  index: number,
  id: Json | undefined,
  name: Json | undefined,
  args: Json | undefined,
): ToolCall {
  return {
    id: stringOf(id) || `call_${index + 1}`,
    name: stringOf(name),
    arguments: typeof args === 'string' ? (args.trim() ? args : '{}') : JSON.stringify(args ?? {}),
  };
}

/** A reply as a turn of the conversation that goes on after it. */
export function assistantMessage({ text, calls, echo }: Reply): ChatMessage {
  const toolCalls = calls.map(({ id, ...call }) => ({ id, type: 'function' as const, function: call }));
  return { role: 'assistant', content: text || null, ...(calls.length > 0 && { tool_calls: toolCalls }), ...echo };
}

/** The tool that a `tool_choice` names, in the form of either OpenAI API, or ''. */
export function chosenTool(toolChoice: Json | undefined): string {
  return stringOf(valueAt(toolChoice, ['function', 'name']) ?? member(toolChoice, 'name'));
}
