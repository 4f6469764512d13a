import { entriesOf, isObject, itemsOf, type Json, type JsonObject } from '../../base/json';
import type { ExpectedCall } from './case';
import { isMatcher } from './matchers';

/** Its value is undefined for an argument that is left out. */
type Sure = { value: Json | undefined } | undefined;

/** The call with the case's own values. Undefined if a matcher leaves a value open. */
export function sureArguments({ args = {} }: ExpectedCall): JsonObject | undefined {
  const value = sure(args)?.value;
  return isObject(value) ? value : undefined;
}

function sure(expected: Json): Sure {
  if (typeof expected !== 'object' || expected === null) return { value: expected };
  if (Array.isArray(expected)) {
    const items = expected.map((item) => sure(item)?.value);
    return items.every((item) => item !== undefined) ? { value: items } : undefined;
  }
  const entries = entriesOf(expected);
  if (isMatcher(expected)) {
    const [only, other] = entries;
    return only && !other ? namedBy(...only) : undefined;
  }
  const members: [string, Json][] = [];
  for (const [name, inner] of entries) {
    const found = sure(inner);
    if (!found) return undefined;
    if (found.value !== undefined) members.push([name, found.value]);
  }
  return { value: Object.fromEntries(members) };
}

function namedBy(matcher: string, operand: Json): Sure {
  switch (matcher) {
    case '$exact':
      return { value: operand };
    case '$absent':
      return { value: undefined };
    case '$unordered':
      return sure(operand);
    case '$near':
      return { value: itemsOf(operand)[0] };
    case '$oneOf': {
      const options = itemsOf(operand);
      return [...options.filter((option) => !isMatcher(option)), ...options].map(sure).find(Boolean);
    }
    default:
      return undefined;
  }
}
