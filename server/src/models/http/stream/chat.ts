import {
  entriesOf,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  member,
  tryParseJson,
  valueAt,
} from '../../../base/json';
import { stringOf } from '../../content';

/** The fields whose text comes in pieces. Any other, such as an id or a role, comes whole, and some servers repeat it. */
const IN_PIECES = new Set([
  ...['content', 'refusal', 'arguments'],
  ...['reasoning', 'reasoning_content', 'thinking', 'text', 'summary'],
]);

/** The completion that these chunks spell. Undefined if the stream stopped before its end. */
export function completionOf(chunks: readonly JsonObject[], isDone: boolean): Json | undefined {
  const [completion, choice, message] = [record(), record(), record()];
  const calls: JsonObject[] = [];
  const openCalls = new Map<Json | undefined, JsonObject>();
  for (const { choices, ...fields } of chunks) {
    replace(completion, fields);
    const first = itemsOf(choices)[0];
    if (!isObject(first)) continue;
    const { delta, logprobs, usage, ...ending } = first;
    replace(choice, ending);
    // Moonshot counts tokens in the choice.
    replace(completion, { usage });
    if (!isObject(delta)) continue;
    const { tool_calls, ...said } = delta;
    extend(message, said);
    for (const { index, ...piece } of itemsOf(tool_calls).filter(isObject)) {
      let call = openCalls.get(index);
      if (!call || beginsAnother(call, piece, index)) {
        calls.push((call = record()));
        openCalls.set(index, call);
      }
      extend(call, piece);
    }
  }
  // Some servers never give a reason, but a gateway may also close a broken stream properly.
  if (!choice.finish_reason && (!isDone || calls.some(isUnfinished))) return undefined;
  if (calls.length > 0) message.tool_calls = calls;
  return { ...completion, object: 'chat.completion', choices: [{ ...choice, message }] };
}

function isUnfinished(call: JsonObject): boolean {
  const written = stringOf(valueAt(call, ['function', 'arguments'])).trim();
  return tryParseJson(written) === undefined;
}

/** Some servers give every call the same index, or none. Others give each piece of one call a new id. */
function beginsAnother(call: JsonObject, piece: JsonObject, index: Json | undefined): boolean {
  if (!valueAt(piece, ['function', 'name']) || !valueAt(call, ['function', 'name'])) return false;
  return piece.id ? piece.id !== call.id : typeof index !== 'number';
}

/** Without a prototype, since the server names its fields. */
function record(): JsonObject {
  return Object.create(null) as JsonObject;
}

function replace(whole: JsonObject, fields: JsonObject): void {
  for (const [name, value] of entriesOf(fields)) if (value !== null && value !== '') whole[name] = value;
}

function extend(whole: JsonObject, piece: JsonObject): JsonObject {
  for (const [name, value] of entriesOf(piece)) {
    const had = whole[name];
    if (value === null || (value === '' && had !== undefined)) continue;
    if (isObject(value)) whole[name] = extend(isObject(had) ? had : record(), value);
    else if (Array.isArray(value) || Array.isArray(had)) whole[name] = extendBlocks(blocksOf(had), blocksOf(value));
    else whole[name] = typeof value === 'string' && IN_PIECES.has(name) ? stringOf(had) + value : value;
  }
  return whole;
}

/** Mistral streams thinking as blocks of `content`, and then the answer as plain text. */
function blocksOf(value: Json | undefined): Json[] {
  if (Array.isArray(value)) return value;
  return value ? [{ type: 'text', text: value }] : [];
}

/** A block goes on from the last if it is of the same type and index, and that one is not yet sealed. */
function extendBlocks(blocks: Json[], pieces: readonly Json[]): Json[] {
  for (const piece of pieces) {
    const last = blocks.at(-1);
    const isAlike = ['type', 'index'].every((key) => member(last, key) === member(piece, key));
    const isOpen = isObject(last) && !last.signature && Object.keys(last).some((name) => IN_PIECES.has(name));
    if (!isObject(piece)) blocks.push(piece);
    else if (isAlike && isOpen) extend(last, piece);
    else blocks.push(extend(record(), piece));
  }
  return blocks;
}
