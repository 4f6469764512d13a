import { isObject, tryParseJson, type Json } from '../base/json';
import { hasType } from '../toolset/schema';

/** The values that `value` can be read as without losing anything, other than a list of itself. */
function readings(value: Json): Json[] {
  if (typeof value === 'number' || typeof value === 'boolean') return [String(value)];
  if (typeof value !== 'string') return [];
  const parsed = tryParseJson(/^\s*(true|false)\s*$/i.test(value) ? value.toLowerCase() : value);
  if (parsed === undefined || typeof parsed === 'string') return [];
  const losesDigits =
    typeof parsed === 'number' && (Math.abs(parsed) > Number.MAX_SAFE_INTEGER || !Number.isFinite(parsed));
  return losesDigits ? [] : [parsed];
}

/** Whether a value of the wrong type converts without loss to one of `types`. A list's items may have `itemTypes`, or any. */
export function convertsToType(value: Json, types: readonly string[], itemTypes: readonly string[]): boolean {
  if (readings(value).some((reading) => hasType(reading, types))) return true;
  const isBrokenList = typeof value === 'string' && /^\s*\[.*\]\s*$/s.test(value);
  const isOneItem = value !== null && !isBrokenList && (itemTypes.length === 0 || hasType(value, itemTypes));
  return types.includes('array') && isOneItem;
}

export function convertsToOneOf(value: Json, options: readonly Json[]): boolean {
  return readings(value).some((reading) => !isObject(reading) && options.includes(reading));
}
