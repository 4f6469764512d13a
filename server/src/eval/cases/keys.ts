import { isSecretName, KEY_SHAPES, valuesNamed } from '../../base/secrets';

/** A shorter value may be in a text by chance. */
const MIN_LENGTH = 12;
const ASSIGNED =
  /(?:password|passwd|secret|(?:api|secret|private|access|account)[_-]?key|(?:access|refresh|auth|api|bot)[_-]?token)["']?[ \t]{0,40}[:=][ \t]{0,40}["']?([\w+/=.~-]{16,})/gi;
const URL_PASSWORD = /:\/\/[^\s/:@]{0,100}:([^\s/@]{8,200})@/g;
const PLACEHOLDER = /example|x{6}|your|\$\{|<.*>/i;

/** Words, paths and placeholders are no keys. */
const looksRandom = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value) && !PLACEHOLDER.test(value);

/** Where a text holds a key: one of the user's environment, or one that has a key's shape or name. */
export function offsetOfKey(text: string, env: NodeJS.ProcessEnv): number | undefined {
  for (const key of valuesNamed(env, isSecretName).map((value) => value.trim()))
    if (key.length >= MIN_LENGTH && !/^[/~]/.test(key) && text.includes(key)) return text.indexOf(key);
  for (const shape of [...KEY_SHAPES, ASSIGNED, URL_PASSWORD])
    for (const match of text.matchAll(shape)) if (looksRandom(match[1] ?? match[0])) return match.index;
  return undefined;
}
