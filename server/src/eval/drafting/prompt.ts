import type { JsonObject } from '../../base/json';
import { rewriteSchema } from '../../base/schema/schema';
import type { ModelRequest } from '../../models/model';
import { slotKeys, type Brief } from './brief';
import type { CaseKind } from './kind';
import { AIMS, HARD } from './kinds';
import { draftingSettings } from './reply';
import { HOW_A_CASE_IS_PLAYED, section, shownSetting } from './shown';

const OPENING = `You write test cases for an assistant that can call tools. A case is a message that a real user might send, with the arguments of the call that answers it.

- Write as the user speaks, about what they want. Never name a tool or its parameters, and do not copy its description.
- The arguments fit the tool's schema, with concrete and realistic values, and hold only what the user asks for.
- That call is the only right outcome: no other tool serves as well, and the user wants nothing more.
- Make the cases differ, in their values and in their wording.`;

const CLOSING = `Reply with JSON only: each case under its name, with the fields that are listed for it. For a tool that books tables, it could be:
{"cases": {"plain": {"arguments": {"restaurant": "Chez Lune", "guests": 4}, "request": "Could you get the 4 of us a table at Chez Lune?"}, "missing": {"arguments": {"restaurant": "Oak House", "guests": 2}, "request": "We need a table for 2 at Oak House.", "same_request_without_it": "We need a table for 2."}}}`;

const LITERAL = `${OPENING}
- The message states every value, just as the arguments have it.

${CLOSING}`;

const FULL = `${OPENING}
- Each value can be worked out from the conversation, the results and the definitions. Do not avoid a parameter that is vaguely defined: ask for it as a user would, and take the likeliest reading.

${HOW_A_CASE_IS_PLAYED} Where they apply, a case of any name adds:
- "results": by read-only tool, what it returns. Give one for every read that a careful assistant would make to identify the user, find an id, or check what it is about to change, with all that it would check. They agree with each other, allow the request, and do not already answer it.
- "before": the read-only tools that the system prompt or a description demands first, such as one that identifies the user. The request gives what they need, so that no other tool could take their place.
- "confirm": true, only if the system prompt or a description demands the user's consent to this call.
- "answers": for a tool that changes something, a plain go-ahead in the user's language, which gives no value. So the request holds all that the assistant must ask for.
- "earlier": a turn before the request, as {"user", "tool", "arguments", "result", "assistant"}.

The aims of a hard case:
${Object.entries(AIMS)
  .map(([aim, meaning]) => `- ${aim}: ${meaning}.`)
  .join('\n')}

${CLOSING}`;

const ON_REAL_DATA = `Write about things that exist in the server's data, with their real names and ids. A read must find something, and a change must be possible. Never write "results". In their place give "lookups": each read that a careful assistant would make first, in order, as {"tool", "arguments"}, at most one for each tool. They are made for you, and must lead to every value that the user does not give.`;

export const TEXT = { type: 'string' };
export const TEXTS = { type: 'array', items: TEXT };
const OBJECT = { type: 'object' };
const EARLIER = {
  type: 'object',
  properties: { user: TEXT, tool: TEXT, arguments: OBJECT, result: {}, assistant: TEXT },
  required: ['user', 'assistant'],
};

const LOOKUPS = {
  type: 'array',
  items: objectOf([
    ['tool', TEXT],
    ['arguments', OBJECT],
  ]),
};

const partsOf = ({ parts = ['arguments', 'request'] }: CaseKind): readonly string[] => parts;

export function objectOf(members: [string, JsonObject][]): JsonObject {
  return { type: 'object', properties: Object.fromEntries(members), required: members.map(([name]) => name) };
}

/** The part of a schema that every provider's constrained decoding takes. */
function shapeOf(schema: JsonObject): JsonObject {
  // The tool's references would dangle inside another schema.
  if (JSON.stringify(schema).includes('"$ref"')) return { type: 'object' };
  const kept = ['type', 'properties', 'required', 'items', 'enum', 'anyOf'];
  return rewriteSchema(schema, (each) => {
    for (const keyword of Object.keys(each)) if (!kept.includes(keyword)) Reflect.deleteProperty(each, keyword);
  });
}

function replySchema({ tool, slots, isLiteral, real }: Brief): JsonObject {
  const args = shapeOf(tool.parameters);
  const shapes: JsonObject = { arguments: args, forbidden_arguments: OBJECT, earlier: EARLIER };
  const given: JsonObject = real ? { lookups: LOOKUPS } : { results: OBJECT };
  const steps = { earlier: EARLIER, ...given, before: TEXTS, confirm: { type: 'boolean' }, answers: TEXTS };
  const keys = slotKeys(slots);
  const cases = slots.map((kind, index): [string, JsonObject] => {
    const properties = {
      ...(kind === HARD && { aim: { ...TEXT, enum: Object.keys(AIMS) } }),
      ...Object.fromEntries(partsOf(kind).map((part) => [part, shapes[part] ?? TEXT])),
      ...(kind === HARD && { second_arguments: args }),
      ...(!isLiteral && kind.probe !== 'abstain' && steps),
    };
    return [keys[index] ?? '', { type: 'object', properties, required: [...partsOf(kind)] }];
  });
  return objectOf([['cases', objectOf(cases)]]);
}

/** What all tools share comes first, so that a prompt cache holds it. */
export function draftRequest(brief: Brief): ModelRequest {
  const { tool, agent, slots, language, taken, faults, set, isLiteral, real } = brief;
  const keys = slotKeys(slots);
  const content = [
    ...shownSetting(brief, [tool.name], isLiteral ? 0 : undefined),
    ...(real ? [isLiteral ? "Take the values from the server's data." : ON_REAL_DATA] : []),
    ...section('These messages exist already:', taken),
    ...section('Earlier drafts were refused:', faults),
    ...(set
      ? [
          `This is set ${set.number} of ${set.of}, which are written apart and must all differ. Take values, situations and wording that the other sets are unlikely to.`,
        ]
      : []),
    ...section(
      `Write ${slots.length} ${slots.length === 1 ? 'case' : 'cases'} for ${tool.name}, in ${language.name}. Each "request" is what the user types, in everyday words.`,
      slots.map((kind, index) => `${keys[index]} (${partsOf(kind).join(', ')}): ${kind.instruction}`),
    ),
  ].join('\n\n');
  return {
    system: isLiteral ? LITERAL : FULL,
    messages: [{ role: 'user', content }],
    tools: [],
    settings: draftingSettings(agent),
    replySchema: replySchema(brief),
  };
}
