import { entriesOf, isObject, tryParseJson, type Json } from '../../base/json';

/** Ends each refusal of something that a log holds and no reader takes. */
export const UNREAD = 'is not read, and may hold a tool call. Convert it to a shape that `score` reads, or remove it.';

/** Keys of a message or a block that describe its words. */
export const REMARKS = [
  ...['annotations', 'citations', 'logprobs', 'reasoning_details', 'thinking_blocks', 'images', 'attachments'],
  ...['usage', 'tags', 'labels', 'provider_options', 'provider_metadata', 'provider_data', 'context_management'],
];

const MAX_LEVELS = 32;

/** The last word of a key under which even plain text may be a call, as in `tool_name` and `functionCall`. */
const CALL_KEY =
  /(?:^|_)(?:(?:tool|function|action)s?(?:_(?:name|input|used?|uses))?|(?:tool_?|function_?)?calls?|invocations?|arg(?:ument)?s|kwargs)$/;
export const namesCall = (key: string): boolean =>
  CALL_KEY.test(key.replace(/(?<=[a-z])(?=[A-Z])|[-. ]/g, '_').toLowerCase());

const isNested = (value: Json | undefined): boolean => typeof value === 'object' && value !== null;
const decoded = (value: Json): Json =>
  typeof value === 'string' && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;

/**
 * Only labels are harmless: numbers, plain text, and records of them. A list may be one of calls or of their ids, and
 * a record that pairs a name with more structure, or has a role, is shaped like a call or a message.
 */
export function isLabel(key: string, written: Json, level = 0): boolean {
  const value = decoded(written);
  if (typeof value === 'string') return !namesCall(key) || ['', 'auto', 'none'].includes(value);
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return true;
  if (level > MAX_LEVELS || (namesCall(key) && !key.endsWith('_kwargs'))) return false;
  if (Array.isArray(value))
    return value.every((item) => (typeof item === 'string' ? level > 0 : true) && !isNested(decoded(item)));
  const members = entriesOf(value);
  if ('role' in value && ('content' in value || 'parts' in value)) return false;
  if ('name' in value && members.some(([, each]) => isObject(decoded(each)))) return false;
  if (typeof value.type === 'string' && namesCall(value.type)) return false;
  return members.every(([inner, each]) => inner === 'usage' || isLabel(inner, each, level + 1));
}

/** How open models write a call when no server takes it out of their text. */
const CALL_MARKUP = /<tool_call>(?=\s*[{<])|<function_calls>(?=\s*<)|<function=|\[TOOL_CALLS\]|<\|python_tag\|>/;
const SAVED_AS_TEXT = /(?<=["'])(?:tool_use|tool_calls|function_call)(?=["'])/;

/** What shows that an agent's text holds a call. */
export function callMarkIn(text: string): string | undefined {
  return (CALL_MARKUP.exec(text) ?? (/^\s*[[{]/.test(text) ? SAVED_AS_TEXT.exec(text) : null))?.[0];
}
