import type { Json } from '../../base/json';
import { mapStrings, redactor, isSecretName, KEY_SHAPES, valuesNamed } from '../../base/secrets';

/** A shorter value may be in a text by chance. */
const MIN_LENGTH = 12;
const ASSIGNED =
  /(?:password|passwd|secret|(?:api|secret|private|access|account)[_-]?key|(?:access|refresh|auth|api|bot)[_-]?token)["']?[ \t]{0,40}[:=][ \t]{0,40}["']?([\w+/=.~-]{16,})/gi;
const URL_PASSWORD = /:\/\/[^\s/:@]{0,100}:([^\s/@]{8,200})@/g;
const PLACEHOLDER = /example|x{6}|your|\$\{|<.*>/i;

/** Words, paths and placeholders are no keys. */
const looksRandom = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value) && !PLACEHOLDER.test(value);

/** The keys in a text: those of the user's environment, and those that have a key's shape or name. */
function keysIn(text: string, own: readonly string[]): { key: string; offset: number }[] {
  const shaped = [...KEY_SHAPES, ASSIGNED, URL_PASSWORD]
    .flatMap((shape) => [...text.matchAll(shape)])
    .map((match) => ({ key: match[1] ?? match[0], offset: match.index }));
  return [
    ...own.map((key) => ({ key, offset: text.indexOf(key) })).filter(({ offset }) => offset >= 0),
    ...shaped.filter(({ key }) => looksRandom(key)),
  ];
}

const keysOf = (env: NodeJS.ProcessEnv): string[] =>
  valuesNamed(env, isSecretName)
    .map((value) => value.trim())
    .filter((key) => key.length >= MIN_LENGTH && !/^[/~]/.test(key));

/** Where a text holds a key. */
export function offsetOfKey(text: string, env: NodeJS.ProcessEnv): number | undefined {
  return keysIn(text, keysOf(env))[0]?.offset;
}

/** Hides all that `offsetOfKey` would find, and a member whose name says that it is a key. */
export function withoutKeys(value: Json, env: NodeJS.ProcessEnv): Json {
  const own = keysOf(env);
  return mapStrings(value, (text, name) => redactor(keysIn(`${name}: ${text}`, own).map(({ key }) => key))(text));
}
