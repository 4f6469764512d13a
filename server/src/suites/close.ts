import { entriesOf, isObject, member, type Json, type JsonObject } from '../base/json';
import { isMatcher, matches } from '../cases/matchers';
import { requiredNames } from '../toolset/schema';

export const ABSENT = { $absent: true };

/**
 * A case lists the members that matter, and an official answer all that are right. So a member that was `sent` and is
 * not listed must be left out, unless the doc requires it or it holds its default.
 */
export function closedMembers(expected: JsonObject, sent: Json[], schema: Json | undefined): Record<string, Json> {
  const propertyOf = (key: string): Json | undefined => member(member(schema, 'properties'), key);
  const members = new Map(
    entriesOf(expected).map(([key, value]) => [key, closed(value, membersAt(sent, key), propertyOf(key))]),
  );
  const required = isObject(schema) ? requiredNames(schema) : [];
  for (const [key, value] of sent.flatMap(entriesOf)) {
    if (members.has(key) || required.includes(key) || key.startsWith('$')) continue;
    const preset = member(propertyOf(key), 'default') ?? null;
    const harmless = preset === null ? ABSENT : { $oneOf: [ABSENT, preset] };
    if (!matches(harmless, value)) members.set(key, harmless);
  }
  return Object.fromEntries(members);
}

export function closed(expected: Json, sent: Json[], schema: Json | undefined): Json {
  if (Array.isArray(expected))
    return expected.map((item, index) => closed(item, membersAt(sent, index), member(schema, 'items')));
  if (!isObject(expected)) return expected;
  if (!isMatcher(expected)) return closedMembers(expected, sent, schema);
  const { $oneOf } = expected;
  return Array.isArray($oneOf) ? { $oneOf: $oneOf.map((option) => closed(option, sent, schema)) } : expected;
}

function membersAt(values: Json[], key: string | number): Json[] {
  return values.map((value) => member(value, key)).filter((value) => value !== undefined);
}
