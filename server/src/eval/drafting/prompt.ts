import { isObject, type JsonObject } from '../../base/json';
import { truncate } from '../../base/text';
import { systemPrompt } from '../cases/case';
import type { ModelRequest } from '../../models/model';
import { declares, requiredNames, rewriteSchema } from '../../base/schema/schema';
import { slotKeys, type Brief } from './brief';
import type { Task } from './kind';
import { draftingSettings } from './reply';
import { section } from './shown';

export { section };

const MAX_SIBLINGS = 20;

const INSTRUCTIONS = `You write test cases for an assistant that can call tools. A case is a message that a real user might send, with the arguments of the call that answers it.

- Write as the user speaks, about what they want. Never name a tool or its parameters, and do not copy its description.
- The message states every value that the call needs, with concrete and realistic names, numbers and ids.
- The arguments fit the tool's schema, and hold only what the message says.
- No other tool may answer the message as well.
- Make the cases differ, in their values and in their wording.

Reply with JSON only: each case under its name, with the fields that are listed for it. For a tool that books tables, it could be:
{"cases": {"plain": {"arguments": {"restaurant": "Chez Lune", "guests": 4}, "request": "Could you get the 4 of us a table at Chez Lune?"}, "missing": {"arguments": {"restaurant": "Oak House", "guests": 2}, "request": "We need a table for 2 at Oak House.", "same_request_without_it": "We need a table for 2."}}}`;

function siblingsOf({ tool, tools }: Brief): string[] {
  const position = tools.indexOf(tool);
  const start = Math.max(0, Math.min(position - MAX_SIBLINGS / 2, tools.length - MAX_SIBLINGS));
  return tools
    .slice(start, start + MAX_SIBLINGS)
    .map((other) => `${other.name}: ${truncate(other.description?.trim().split('\n')[0] ?? '', 100)}`);
}

const partsOf = ({ parts }: Task, { tool }: Brief): NonNullable<Task['parts']> =>
  parts ?? { arguments: tool.parameters, request: 'text' };

export function objectOf(members: [string, JsonObject][]): JsonObject {
  return { type: 'object', properties: Object.fromEntries(members), required: members.map(([name]) => name) };
}

function replySchema(brief: Brief): JsonObject {
  const keys = slotKeys(brief.slots);
  const cases = brief.slots.map(({ task }, index): [string, JsonObject] => [
    keys[index] ?? '',
    objectOf(
      Object.entries(partsOf(task, brief)).map(([name, part]) => [
        name,
        isObject(part) ? shapeOf(part, task.sets) : { type: 'string' },
      ]),
    ),
  ]);
  return objectOf([['cases', objectOf(cases)]]);
}

/** The part of a schema that every provider's constrained decoding takes. */
function shapeOf(schema: JsonObject, alsoRequired: string | undefined): JsonObject {
  // The tool's references would dangle inside another schema.
  if (JSON.stringify(schema).includes('"$ref"')) return { type: 'object' };
  const kept = ['type', 'properties', 'required', 'items', 'enum', 'anyOf'];
  const shape = rewriteSchema(schema, (each) => {
    for (const keyword of Object.keys(each)) if (!kept.includes(keyword)) Reflect.deleteProperty(each, keyword);
  });
  if (alsoRequired === undefined || !declares(shape, alsoRequired)) return shape;
  return { ...shape, required: [...new Set([...requiredNames(shape), alsoRequired])] };
}

/** What all tools share comes first, so that a prompt cache holds it. */
export function draftRequest(brief: Brief): ModelRequest {
  const { tool, agent, slots, language, taken, faults } = brief;
  const system = systemPrompt(agent);
  const keys = slotKeys(slots);
  const content = [
    ...(system
      ? [`The assistant is told this, so its users and their messages must fit it:\n"""\n${system}\n"""`]
      : []),
    ...section('Its tools:', siblingsOf(brief)),
    `The tool to test:\n${JSON.stringify({ name: tool.name, description: tool.description, parameters: tool.parameters })}`,
    ...section('These messages exist already:', taken),
    ...section('Earlier drafts were refused:', faults),
    ...section(
      `Write ${slots.length} ${slots.length === 1 ? 'case' : 'cases'} for ${tool.name}, in ${language.name}. Each "request" is what the user types, in everyday words and with every value in it.`,
      slots.map(
        ({ task }, index) => `${keys[index]} (${Object.keys(partsOf(task, brief)).join(', ')}): ${task.instruction}`,
      ),
    ),
  ].join('\n\n');
  return {
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content }],
    tools: [],
    settings: draftingSettings(agent),
    replySchema: replySchema(brief),
  };
}
