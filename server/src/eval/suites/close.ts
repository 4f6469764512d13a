import { isDeepStrictEqual } from 'node:util';
import { isObject, member, type Json, type JsonObject } from '../../base/json';
import { isMatcher, matches, optionsOf } from '../cases/matchers';
import { requiredNames } from '../../base/schema/schema';

/** What each call of the reply holds at one place. */
type Sent = (Json | undefined)[];

export const ABSENT = { $absent: true };

/**
 * A case lists the members that matter, and an official answer all that are right. So a member that was `sent` and is
 * not listed must be left out, unless the doc requires it. To leave a member out and to send its default are the same.
 */
export function closedMembers(expected: JsonObject, sent: Sent, schema: Json | undefined): Record<string, Json> {
  const required = isObject(schema) ? requiredNames(schema) : [];
  const properties = member(schema, 'properties');
  const members = { ...expected } as Record<string, Json>;
  for (const each of sent)
    for (const key of isObject(each) ? Object.keys(each) : [])
      if (!(key in members) && !required.includes(key) && !key.startsWith('$')) members[key] = ABSENT;
  for (const key in members) {
    const property = member(properties, key);
    const given = sent.map((each) => member(each, key));
    members[key] = withDefault(closed(members[key] ?? null, given, property), member(property, 'default'), given);
  }
  return members;
}

function withDefault(wanted: Json, preset: Json | undefined, sent: Sent): Json {
  if (preset === undefined || preset === null) return wanted;
  const options = optionsOf(wanted);
  if (!options.includes(ABSENT))
    return sent.includes(undefined) && matches(wanted, preset) ? { $oneOf: [...options, ABSENT] } : wanted;
  const isSent = sent.some((value) => isDeepStrictEqual(value, preset));
  return isSent && !matches(wanted, preset) ? { $oneOf: [preset, ...options] } : wanted;
}

export function closed(expected: Json, sent: Sent, schema: Json | undefined): Json {
  if (Array.isArray(expected))
    return expected.map((item, index) =>
      closed(
        item,
        sent.map((each) => member(each, index)),
        member(schema, 'items'),
      ),
    );
  if (!isObject(expected)) return expected;
  if (!isMatcher(expected)) return closedMembers(expected, sent, schema);
  const { $oneOf } = expected;
  return Array.isArray($oneOf) && $oneOf.some((option) => option !== ABSENT && typeof option === 'object')
    ? { $oneOf: $oneOf.map((option) => closed(option, sent, schema)) }
    : expected;
}
