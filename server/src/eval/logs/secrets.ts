import { entriesOf, isObject, type Json } from '../../base/json';
import {
  collectInto,
  HIDDEN,
  hideInUrls,
  isModelKey,
  MIN_SECRET_LENGTH,
  redactor,
  SECRET_MEMBER,
  SECRET_SHAPES,
  valuesNamed,
} from '../../base/secrets';
import { code } from '../../base/text';
import type { Conversation } from '../verdicts/conversation';

/** The members of a conversation that hold a log's values, or quote them. All others are names and our own words. */
const CONTENT = ['text', 'args', 'result', 'error', 'before', 'after', 'expected', 'actual', 'message', 'reasons'];

/** Beside the pointer of a problem, a change or a mismatch, these hold the value that it points at. */
const POINTED_AT = ['actual', 'before', 'after'];

type Leaf = string | number;
/** `isSecret` if it stands anywhere below a secret's name. */
type Change = (leaf: Leaf, key: string, isSecret: boolean) => Leaf;

function mapLeaves(value: Json, change: Change, key: string, isSecret: boolean): Json {
  if (typeof value === 'string' || typeof value === 'number') return change(value, key, isSecret);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change, key, isSecret));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    entriesOf(value).map(([name, item]) => [name, mapLeaves(item, change, name, isSecret || SECRET_MEMBER.test(name))]),
  );
}

function mapContent(value: Json, change: Change): Json {
  if (Array.isArray(value)) return value.map((item) => mapContent(item, change));
  if (!isObject(value)) return value;
  const pointer = value.parameter ?? value.path;
  const pointsAtSecret = typeof pointer === 'string' && pointer.split('/').some((name) => SECRET_MEMBER.test(name));
  const { actual = null, message } = value;
  // A PIN is too short to be sought in every text, but its own message quotes it.
  const shown =
    pointsAtSecret && typeof message === 'string'
      ? { ...value, message: message.replaceAll(code(JSON.stringify(actual)), code(HIDDEN)) }
      : value;
  return Object.fromEntries(
    entriesOf(shown).map(([name, item]) => [
      name,
      CONTENT.includes(name)
        ? mapLeaves(item, change, name, pointsAtSecret && POINTED_AT.includes(name))
        : mapContent(item, change),
    ]),
  );
}

/** A judged conversation without the keys and passwords of its log, since run files and reports get shared. */
export function withoutSecrets(conversation: Conversation, env: NodeJS.ProcessEnv): Conversation {
  const whole = conversation as unknown as Json;
  const found = new Set(valuesNamed(env, isModelKey));
  const collect = collectInto(found);
  mapContent(whole, (leaf, _, isSecret) => {
    if (isSecret) collect(String(leaf));
    if (typeof leaf === 'number') return leaf;
    for (const shape of SECRET_SHAPES) leaf.match(shape)?.forEach(collect);
    return hideInUrls(leaf, collect);
  });
  const redact = redactor(found);
  // A message may quote only the start of a long value.
  const redactStarts = redactor([...found].map((secret) => secret.slice(0, MIN_SECRET_LENGTH)));
  const hideCut = (text: string): string =>
    text.replace(/[^\s"`]+(?=…)/g, (start) => (redactStarts(start) === start ? start : HIDDEN));
  return mapContent(whole, (leaf, key, isSecret) => {
    if (isSecret && leaf !== '') return HIDDEN;
    if (typeof leaf === 'number') return redact(String(leaf)) === HIDDEN ? HIDDEN : leaf;
    return key === 'message' && leaf.length < 2000 ? hideCut(redact(leaf)) : redact(leaf);
  }) as unknown as Conversation;
}
