import { toolCall } from '../../../models/content';
import type { Reply } from '../../../models/model';
import { parseCalls } from '../../../base/python/calls';
import { toJsonText, type PythonCall } from '../../../base/python/value';
import type { AcebenchFunction } from './data';

// eslint-disable-next-line no-control-regex -- Python counts the four separator characters as white space.
const WHITE_SPACE = /[\p{White_Space}\x1c-\x1f]/gu;
const LIST_OPENING = /\[\s*[\p{L}\p{N}_.]+\(/u;

/** The calls that the official decoder finds, or undefined where it fails. */
export function decodeAcebenchReply(text: string, isMultiTurn: boolean): PythonCall[] | undefined {
  const source = isMultiTurn ? text.replace(WHITE_SPACE, '') : firstBrackets(text);
  return source === undefined ? undefined : parseCalls(source);
}

/** The reply for our own judge, to whom a list of calls means what it says, whatever the decoder did to its strings. */
export function withCalls(reply: Reply, decoded: PythonCall[] | undefined, docs: AcebenchFunction[]): Reply {
  const { text } = reply;
  const found = parseCalls(text.trim()) ?? decoded ?? [];
  const calls = found.map(({ name, args }, index) => toolCall(index, undefined, name, toJsonText(args)));
  const isBroken =
    calls.length === 0 && (LIST_OPENING.test(text) || docs.some(({ name }) => text.includes(`${name}(`)));
  return { ...reply, calls, ...(isBroken && { unparsable: 'The reply is not one Python list of calls.' }) };
}

/** Brackets count inside strings too. */
function firstBrackets(text: string): string | undefined {
  let depth = 0;
  let start: number | undefined;
  for (const { 0: bracket, index } of text.matchAll(/[[\]]/g)) {
    if (bracket === '[' && depth === 0) start = index;
    depth += bracket === '[' ? 1 : -1;
    if (depth === 0 && start !== undefined) return text.slice(start, index + 1);
  }
  return undefined;
}
