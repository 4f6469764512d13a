import { parseArguments } from '../../base/arguments';
import { type Json, tryParseJson } from '../../base/json';
import type { ToolDefinition } from '../../tools/definition';
import { chosenTool, textOf } from '../content';
import type { ChatMessage, ModelRequest, PromptStyle, RequestSettings } from '../model';
import { DEFINITION_FORMATS } from './definitions';
import { REPLY_FORMATS } from './reply-formats';

/** A message that every chat template takes. */
export interface PlainMessage extends ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** A request as plain text: the tools go into the system message, and earlier calls and results are written out. */
export function renderPrompt(
  { system, messages, tools, settings = {} }: ModelRequest,
  style: PromptStyle,
): PlainMessage[] {
  const plain = messages.map((message) => plainMessage(message, tools, style));
  const instructions = plain.filter(({ role }) => role === 'system').map(({ content }) => content);
  const offer = tools.length > 0 && settings.tool_choice !== 'none' ? toolOffer(tools, settings, style) : '';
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

function toolOffer(tools: readonly ToolDefinition[], settings: RequestSettings, style: PromptStyle): string {
  return [
    'You can call functions to carry out what the user asks. These are the tools that you have:',
    `<tools>${DEFINITION_FORMATS[style.definitions](tools)}</tools>`,
    '',
    'To call tools, reply in exactly this format, with one entry for each call and no other text:',
    REPLY_FORMATS[style.reply].instructions,
    ...(settings.parallel_tool_calls === false ? ['Make one call at most.'] : []),
    whenToCall(settings.tool_choice),
  ].join('\n');
}

function whenToCall(toolChoice: Json | undefined): string {
  const chosen = chosenTool(toolChoice);
  if (chosen) return `You must call ${chosen}.`;
  if (toolChoice === 'required') return 'You must call at least one tool.';
  return 'If no tool fits, or a required value is missing, make no call: leave the list empty, or answer in words.';
}

function plainMessage(
  { role, content, tool_calls = [] }: ChatMessage,
  tools: readonly ToolDefinition[],
  style: PromptStyle,
): PlainMessage {
  const text = textOf(content);
  if (role === 'tool') return { role: 'user', content: `<tool_response>${text}</tool_response>` };
  if (role !== 'assistant') return { role: role === 'user' ? role : 'system', content: text };
  const calls = tool_calls.map(({ function: call }) => ({
    name: call.name,
    arguments: parseArguments(call.arguments) ?? tryParseJson(call.arguments) ?? call.arguments,
  }));
  const block = calls.length > 0 ? `<tool_call>${REPLY_FORMATS[style.reply].write(calls, tools)}</tool_call>` : '';
  return { role, content: [text, block].filter(Boolean).join('\n') };
}
