import type { JsonObject } from '../base/json';
import { truncate } from '../base/text';
import { systemPrompt, type Agent } from '../cases/case';
import type { ModelRequest } from '../models/model';
import type { ToolDefinition } from '../toolset/definition';
import { rewriteSchema } from '../toolset/schema';

const MAX_SIBLINGS = 20;

export interface Brief {
  tool: ToolDefinition;
  /** The whole toolset. */
  tools: readonly ToolDefinition[];
  agent: Agent;
  count: number;
  language?: string;
  /** Requests that the tool already has. */
  taken: readonly string[];
  /** What was wrong with earlier drafts. */
  faults: readonly string[];
}

const INSTRUCTIONS = `You write test cases for an assistant that can call tools. A case is a message that a real user might send, with the arguments of the one call that answers it.

- Write as the user speaks, about what they want. Never name the tool or its parameters, and do not copy its description.
- The message states every value that the call needs, with concrete and realistic names, numbers and ids.
- The arguments fit the tool's schema, and hold only what the message says.
- No other tool may answer the message as well.
- Make the cases differ. Let some use optional parameters.

Reply with JSON only. First choose the arguments, then write the message that asks for them. For a tool that books tables, it could be:
{"cases": [{"arguments": {"restaurant": "Chez Lune", "guests": 4}, "request": "Could you get the 4 of us a table at Chez Lune?"}]}`;

function siblingsOf({ tool, tools }: Brief): string[] {
  const position = tools.indexOf(tool);
  const start = Math.max(0, Math.min(position - MAX_SIBLINGS / 2, tools.length - MAX_SIBLINGS));
  return tools
    .slice(start, start + MAX_SIBLINGS)
    .filter((other) => other !== tool)
    .map((other) => `${other.name}: ${truncate(other.description?.trim().split('\n')[0] ?? '', 100)}`);
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${title}\n${lines.map((line) => `- ${line}`).join('\n')}`] : [];
}

function replySchema({ tool, count }: Brief): JsonObject {
  // The tool's references would dangle inside another schema.
  const args = JSON.stringify(tool.parameters).includes('"$ref"') ? { type: 'object' } : shapeOf(tool.parameters);
  const draft = {
    type: 'object',
    properties: { arguments: args, request: { type: 'string' } },
    required: ['arguments', 'request'],
  };
  return {
    type: 'object',
    properties: { cases: { type: 'array', items: draft, minItems: count, maxItems: count } },
    required: ['cases'],
  };
}

/** The part of a schema that every provider's constrained decoding takes. */
function shapeOf(schema: JsonObject): JsonObject {
  const kept = ['type', 'properties', 'required', 'items', 'enum', 'anyOf'];
  return rewriteSchema(schema, (each) => {
    for (const keyword of Object.keys(each)) if (!kept.includes(keyword)) Reflect.deleteProperty(each, keyword);
  });
}

export function draftRequest(brief: Brief): ModelRequest {
  const { tool, agent, count, language, taken, faults } = brief;
  const system = systemPrompt(agent);
  const content = [
    ...(system
      ? [`The assistant is told this, so its users and their messages must fit it:\n"""\n${system}\n"""`]
      : []),
    ...section('Its other tools:', siblingsOf(brief)),
    `The tool to test:\n${JSON.stringify({ name: tool.name, description: tool.description, parameters: tool.parameters })}`,
    ...section('These messages exist already:', taken),
    ...section('Earlier drafts were refused:', faults),
    `Write ${count} ${count === 1 ? 'case' : 'cases'} for ${tool.name}, in ${language ?? 'the language of its description'}. Each "request" is what the user types, in everyday words and with every value in it.`,
  ].join('\n\n');
  // The agent's sampling applies, but a draft makes no call and is longer than one.
  const {
    tool_choice,
    parallel_tool_calls,
    max_tokens,
    max_completion_tokens,
    max_output_tokens,
    stop,
    response_format,
    ...settings
  } = agent.request ?? {};
  return {
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content }],
    tools: [],
    settings,
    replySchema: replySchema(brief),
  };
}
