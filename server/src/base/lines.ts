import { InputError } from './errors';
import { decodeLoosely, displayPath, readBytes, readText } from './files';
import { isObject, tryParseJson, type Json, type JsonObject } from './json';

export interface JsonLine {
  /** As written, for reading again with 5.0 kept apart from 5. */
  text: string;
  row: JsonObject;
  errorAt: (message: string) => InputError;
  /** Set on a last line whose writer was stopped: a sentence with its place. `row` then has only its whole members. */
  cut?: string;
}

export const MAX_LINES_BYTES = 500 * 1024 * 1024;

const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`;
const NON_FINITE = new RegExp(`${STRING}|NaN|-?Infinity`, 'g');
const STRUCTURE = new RegExp(String.raw`${STRING}|[[\]{},]`, 'g');

/** JSON as Python writes it, with null for each NaN and Infinity. */
export function tryParsePythonJson(text: string): Json | undefined {
  const isPlain = !/NaN|Infinity/.test(text);
  return tryParseJson(isPlain ? text : text.replace(NON_FINITE, (token) => (token.startsWith('"') ? token : 'null')));
}

/** The whole members of an object that is never closed. Undefined if the text is broken in another way. */
function membersBeforeCut(text: string): JsonObject | undefined {
  if (!text.trimStart().startsWith('{')) return undefined;
  let [depth, end] = [0, text.indexOf('{') + 1];
  for (const { 0: token, index } of text.matchAll(STRUCTURE)) {
    if (token === '{' || token === '[') depth++;
    if ((token === '}' || token === ']') && --depth === 0) return undefined;
    if (token === ',' && depth === 1) end = index;
  }
  const row = tryParsePythonJson(`${text.slice(0, end)}}`);
  return isObject(row) ? row : undefined;
}

function linesOf(path: string, whole: string, mayBeCut: boolean): JsonLine[] {
  return whole
    .trimEnd()
    .split('\n')
    .flatMap((text, index, all) => {
      if (text.trim() === '') return [];
      const placed = (message: string): string => `${displayPath(path)}:${index + 1}: ${message}`;
      const errorAt = (message: string): InputError => new InputError(placed(message));
      const row = tryParsePythonJson(text);
      if (isObject(row)) return [{ text, row, errorAt }];
      const begun = mayBeCut && index === all.length - 1 && membersBeforeCut(text);
      if (!begun) throw errorAt('Each line of this file must be one JSON object.');
      return [{ text, row: begun, errorAt, cut: placed('This line is cut off, so its reply is not judged.') }];
    });
}

/** The objects of a JSON Lines file. */
export function readLines(path: string): JsonLine[] {
  return linesOf(path, readText(path, MAX_LINES_BYTES), false);
}

/** As `readLines`, for a file of replies, which were paid for: a `cut` last line does not cost the others. */
export function readReplyLines(path: string): JsonLine[] {
  let text;
  try {
    text = readText(path, MAX_LINES_BYTES);
  } catch (error) {
    // The cut may be within a character.
    text = decodeLoosely(readBytes(path, MAX_LINES_BYTES));
    if (text.indexOf('\uFFFD') !== text.length - 1) throw error;
  }
  return linesOf(path, text, true);
}
