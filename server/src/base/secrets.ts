import { entriesOf, isObject, type Json } from './json';

export const HIDDEN = '***';
/** A shorter value would match ordinary words. */
export const MIN_SECRET_LENGTH = 6;

/** Keys that can be told by their look alone. */
export const KEY_SHAPES = [
  /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|gsk_|xai-|AIza)[\w-]{20,}/g,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
  /(?<=\bBearer )[\w.~+/=-]{16,}/g,
  /(?<=PRIVATE KEY-----)[\w\s+/=\\]{40,}/g,
];

/** Narrower than for a server's settings: in a call, a `key` or a `page_token` is ordinary data. */
const NAME_IN_DATA = String.raw`(?:password|passwd|passphrase|secret|authorization|cookie|(?:api|secret|private|access)[_-]?key|(?:access|refresh|auth|api|session|bearer)[_-]?token)`;
export const SECRET_MEMBER = new RegExp(`${NAME_IN_DATA}$`, 'i');
const ASSIGNS = String.raw`["']?[ \t]{0,8}[:=][ \t]{0,8}`;
export const SECRET_SHAPES = [
  ...KEY_SHAPES,
  new RegExp(String.raw`(?<=${NAME_IN_DATA}${ASSIGNS}(["']))(?:(?!\1)[^\\\r\n]|\\.){1,4000}`, 'gi'),
  // Source code passes `password=password`, and declares `password: string`.
  new RegExp(String.raw`(?<=${NAME_IN_DATA}=)(?![\w.]{0,80}${NAME_IN_DATA}[,)])[^\s"'&\\][^\s"'&]*`, 'gi'),
  new RegExp(String.raw`(?<=${NAME_IN_DATA}${ASSIGNS})(?=[^\s"'&]{6})(?=[^\s"'&(]{0,80}\d)[^\s"'&]+`, 'gi'),
  new RegExp(String.raw`(?<=[A-Z]_(?:TOKEN|KEY)${ASSIGNS}["']?)(?=[\w+/=.~-]{0,80}\d)[\w+/=.~-]{12,}`, 'g'),
];

/** Whose keys pay for models. A user's environment holds them whether or not Toolgauge can use that vendor. */
const MODEL_VENDORS = [
  'OPENAI|AZURE_AI|AZURE_INFERENCE|ANTHROPIC|CLAUDE|GEMINI|GOOGLE_GENERATIVE_AI|GOOGLE_GENAI|OPENROUTER|OLLAMA',
  'MISTRAL|GROQ|XAI|DEEPSEEK|COHERE|TOGETHER|FIREWORKS|CEREBRAS|PERPLEXITY|LITELLM|AI_GATEWAY|TOOLGAUGE',
];
const MODEL_KEY = new RegExp(
  `(^|_)(${MODEL_VENDORS.join('|')})_(\\w+_)?(KEY|TOKEN|SECRET|HEADERS)(_|$)|^(GOOGLE_API_KEY|AZURE_API_KEY|AWS_BEARER_TOKEN_BEDROCK)$`,
  'i',
);
const SECRET_NAME = /(key|token|secret|password|passwd|credentials?|auth|authorization|cookie|signature|[_-]pat)$/i;
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g;
const URL_PARAMETER = /(?<=[?&]([\w-]+)=)[^\s&#]+/g;
/** A variable gives nothing away, and a path or a flag may decide what runs. */
const TELLING = /\$\{|^[-./~\\]|^\w:\\|\.([cm]?[jt]s|py|sh)$/;

export const isModelKey = (name: string): boolean => MODEL_KEY.test(name);
export const isSecretName = (name: string): boolean => SECRET_NAME.test(name) || isModelKey(name);
export const isSecret = (name: string, value: string): boolean =>
  value !== '' && isSecretName(name) && !TELLING.test(value);

export function valuesNamed(variables: NodeJS.ProcessEnv, isWanted: (name: string) => boolean): string[] {
  return Object.entries(variables).flatMap(([name, value]) => (isWanted(name) && value) || []);
}

/** Gives what stands in a secret's place. */
export type Mask = (secret: string) => string;

/** Text with the passwords and secret parameters of its URLs hidden. */
export function hideInUrls(text: string, mask: Mask = () => HIDDEN): string {
  return text
    .replace(URL_PASSWORD, (password) => (password.includes('${') ? password : mask(password)))
    .replace(URL_PARAMETER, (value, name: string) => (isSecret(name, value) ? mask(value) : value));
}

/** A mask that hides nothing, and adds each secret to `found`. */
export function collectInto(found: Set<string>): Mask {
  return (secret) => {
    found.add(secret);
    return secret;
  };
}

/** Gives a function that takes these secrets out of a text: the longest first, since one may hold another. */
export function redactor(
  secrets: Iterable<string>,
  minLength = MIN_SECRET_LENGTH,
  mark = HIDDEN,
): (text: string) => string {
  const sorted = [...new Set(secrets)].filter(({ length }) => length >= minLength).sort((a, b) => b.length - a.length);
  return (text) => sorted.reduce((rest, secret) => rest.replaceAll(secret, mark), text);
}

/** `change` is given each string of a value, with the key that it stands under. With `within`, only those below such a key. */
export function mapStrings(
  value: Json,
  change: (text: string, key: string) => string,
  within?: string[],
  key = '',
): Json {
  const sought = within?.includes(key) ? undefined : within;
  if (typeof value === 'string') return sought ? value : change(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, sought, key));
  if (!isObject(value)) return value;
  return Object.fromEntries(entriesOf(value).map(([name, item]) => [name, mapStrings(item, change, sought, name)]));
}
