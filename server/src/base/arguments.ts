import { isObject, nestsDeeper, tryParseJson, type JsonObject } from './json';

const MAX_ARGUMENT_NESTING = 100;

/** A call's arguments, or undefined if they are no JSON object. Providers write "no arguments" as `""` or null. */
export function parseArguments(text: string): JsonObject | undefined {
  const parsed = text.trim() === '' ? null : tryParseJson(text);
  if (parsed === null || parsed === '') return {};
  return isObject(parsed) && !nestsDeeper(parsed, MAX_ARGUMENT_NESTING) ? parsed : undefined;
}
