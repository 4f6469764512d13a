import { InputError } from './errors';
import { displayPath, readText } from './files';
import { isObject, tryParseJson, type JsonObject } from './json';

export interface Line {
  /** As written, for reading again with 5.0 kept apart from 5. */
  text: string;
  row: JsonObject;
  errorAt: (message: string) => InputError;
}

export const MAX_LINES_BYTES = 500 * 1024 * 1024;

/** The objects of a JSON Lines file. */
export function readLines(path: string): Line[] {
  return readText(path, MAX_LINES_BYTES)
    .split('\n')
    .flatMap((text, index) => {
      if (text.trim() === '') return [];
      const errorAt = (message: string): InputError => new InputError(`${displayPath(path)}:${index + 1}: ${message}`);
      const row = tryParseJson(text);
      if (!isObject(row)) throw errorAt('Each line of this file must be one JSON object.');
      return [{ text, row, errorAt }];
    });
}
