import { isObject, tryParseJson, type Json } from '../../base/json';
import { parseLiteral } from '../../base/python/calls';
import { pythonToJson } from '../../base/python/value';
import { hasType } from '../../base/schema/schema';

const LIKE_JSON = /^\s*(?:-?\d[\d.eE+-]*\s*$|null|[[{](?![\s[{]*'))/;

/** The values that `value` can be read as without losing anything, other than a list of itself. */
export function readings(value: Json): Json[] {
  if (typeof value === 'number' || typeof value === 'boolean') return [String(value)];
  if (typeof value !== 'string') return [];
  if (/^\s*(true|false)\s*$/i.test(value)) return [/true/i.test(value)];
  // A parse that fails is slow, and most text is plainly no JSON.
  const parsed = LIKE_JSON.test(value) ? tryParseJson(value) : undefined;
  if (parsed === undefined) return pythonReadings(value);
  const losesDigits =
    typeof parsed === 'number' && (Math.abs(parsed) > Number.MAX_SAFE_INTEGER || !Number.isFinite(parsed));
  return losesDigits ? [] : [parsed];
}

/** Models that write JSON often quote a list or an object as Python prints it. */
function pythonReadings(text: string): Json[] {
  const parsed = /^\s*[[{(]/.test(text) ? parseLiteral(text) : undefined;
  return typeof parsed === 'object' && parsed !== null ? [pythonToJson(parsed)] : [];
}

/** Whether a value of the wrong type converts without loss to one of `types`. A list's items may have `itemTypes`, or any. */
export function convertsToType(value: Json, types: readonly string[], itemTypes: () => string[]): boolean {
  if (readings(value).some((reading) => hasType(reading, types))) return true;
  const isBrokenList = typeof value === 'string' && /^\s*\[.*\]\s*$/s.test(value);
  if (!types.includes('array') || value === null || isBrokenList) return false;
  const ofItems = itemTypes();
  return ofItems.length === 0 || hasType(value, ofItems);
}

export function convertsToOneOf(value: Json, options: readonly Json[]): boolean {
  return readings(value).some((reading) => !isObject(reading) && options.includes(reading));
}
