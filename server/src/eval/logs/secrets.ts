import { entriesOf, isObject, type Json } from '../../base/json';
import { KEY_SHAPES } from '../../base/key-shapes';
import type { Conversation } from '../verdicts/conversation';
import { hideInUrls, isModelKey } from '../../tools/mcp/secrets';

const HIDDEN = '***';
/** A shorter value would match ordinary words. */
const MIN_LENGTH = 6;

/** Narrower than for a server's settings: in a call, a `key` or a `page_token` is ordinary data. */
const NAME = String.raw`(?:password|passwd|passphrase|secret|authorization|cookie|(?:api|secret|private|access)[_-]?key|(?:access|refresh|auth|api|session|bearer)[_-]?token)`;
const SECRET_NAME = new RegExp(`${NAME}$`, 'i');
const SECRET_SHAPES = [...KEY_SHAPES, new RegExp(String.raw`(?<=${NAME}(?:=|["']: ?["']))[^\s"'&]+`, 'gi')];

/** The members of a conversation that hold a log's values, or quote them. All others are names and our own words. */
const CONTENT = ['text', 'args', 'result', 'error', 'before', 'after', 'expected', 'actual', 'message', 'reasons'];

function mapContent(value: Json, change: (text: string, key: string) => string, key = '', isContent = false): Json {
  if (typeof value === 'string') return isContent ? change(value, key) : value;
  if (Array.isArray(value)) return value.map((item) => mapContent(item, change, key, isContent));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    entriesOf(value).map(([name, each]) => [name, mapContent(each, change, name, isContent || CONTENT.includes(name))]),
  );
}

/** A judged conversation without the keys and passwords of its log, since run files and reports get shared. */
export function withoutSecrets(conversation: Conversation, env: NodeJS.ProcessEnv): Conversation {
  const found = new Set(Object.keys(env).flatMap((name) => (isModelKey(name) && env[name]) || []));
  const collect = (secret: string): string => {
    found.add(secret);
    return secret;
  };
  const json = conversation as unknown as Json;
  mapContent(json, (text, key) => {
    if (SECRET_NAME.test(key)) collect(text);
    for (const shape of SECRET_SHAPES) text.match(shape)?.forEach(collect);
    return hideInUrls(text, collect);
  });
  const secrets = [...found].filter(({ length }) => length >= MIN_LENGTH).sort((a, b) => b.length - a.length);
  const hide = (text: string, key: string): string => {
    if (text !== '' && SECRET_NAME.test(key)) return HIDDEN;
    return secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  };
  // A message may quote only the start of a long value.
  const hideCut = (text: string): string =>
    text.replace(/[^\s"`]+(?=…)/g, (start) =>
      start.length >= MIN_LENGTH && secrets.some((secret) => start.includes(secret.slice(0, MIN_LENGTH)))
        ? HIDDEN
        : start,
    );
  return mapContent(json, (text, key) =>
    key === 'message' && text.length < 2000 ? hideCut(hide(text, key)) : hide(text, key),
  ) as unknown as Conversation;
}
