import { type Json, member, tryParseJson, valueAt } from '../../base/json';
import type { ChatMessage } from '../../cases/case';
import type { ToolDefinition } from '../../toolset/definition';
import { stringOf, textOf } from '../content';
import type { ModelRequest } from '../model';

/** A message that every chat template takes. */
export interface PlainMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** A request as plain text: the tools go into the system message, and earlier calls and results are written out. */
export function renderPrompt({ system, messages, tools, settings }: ModelRequest): PlainMessage[] {
  const plain = messages.map(plainMessage);
  const instructions = plain.filter(({ role }) => role === 'system').map(({ content }) => content);
  const toolChoice = settings?.tool_choice;
  const offer = tools.length > 0 && toolChoice !== 'none' ? toolOffer(tools, toolChoice) : '';
  const opening = [system, ...instructions, offer].filter(Boolean).join('\n\n');

  // Many templates insist that the roles alternate.
  const turns: PlainMessage[] = opening ? [{ role: 'system', content: opening }] : [];
  for (const message of plain.filter(({ role }) => role !== 'system')) {
    const last = turns.at(-1);
    if (last?.role === message.role) last.content += `\n${message.content}`;
    else turns.push(message);
  }
  return turns;
}

function toolOffer(tools: readonly ToolDefinition[], toolChoice: Json | undefined): string {
  const listed = tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  return [
    'You can call functions to carry out what the user asks. These are the tools that you have:',
    `<tools>${spacedJson(listed)}</tools>`,
    '',
    'To call tools, reply in exactly this format, with one entry for each call and no other text:',
    '<tool_call>[{"name": "tool_name", "arguments": {"parameter_name": "value"}}]</tool_call>',
    whenToCall(toolChoice),
  ].join('\n');
}

function whenToCall(toolChoice: Json | undefined): string {
  const forced = stringOf(valueAt(toolChoice, ['function', 'name']) ?? member(toolChoice, 'name'));
  if (forced) return `You must call ${forced}.`;
  if (toolChoice === 'required') return 'You must call at least one tool.';
  return 'If no tool fits, or a required value is missing, make no call: leave the list empty, or answer in words.';
}

function plainMessage({ role, content, tool_calls = [] }: ChatMessage): PlainMessage {
  const text = textOf(content);
  if (role === 'tool') return { role: 'user', content: `<tool_response>${text}</tool_response>` };
  if (role !== 'assistant') return { role: role === 'user' ? role : 'system', content: text };
  const calls = tool_calls.map(({ function: call }) => ({
    name: call.name,
    arguments: tryParseJson(call.arguments || '{}') ?? call.arguments,
  }));
  const block = calls.length > 0 ? `<tool_call>${spacedJson(calls)}</tool_call>` : '';
  return { role, content: [text, block].filter(Boolean).join('\n') };
}

/** On one line with a space after each comma and colon, as chat templates write JSON and so as models learnt it. */
function spacedJson(value: Json): string {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ', ' : ''));
}
