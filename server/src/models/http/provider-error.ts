import { asText, itemsOf, type Json, member, tryParseJson, valueAt } from '../../base/json';
import { stringOf } from '../content';
import type { ErrorKind } from '../providers/provider';
import { KNOWN_PROVIDERS } from '../providers/registry';
import type { Received } from './client';

const MAX_QUOTE = 400;

/** The words of compatible servers at large. Each provider adds its own. */
const COMMON_ERRORS: Record<ErrorKind, RegExp> = {
  badKey: /invalid.api.key|api.key.(not.valid|invalid)|(incorrect|valid) api key/i,
  spentQuota: /insufficient (credits?|balance|funds)|budget.(has been )?exceeded/i,
  spendCap: /spend(ing)?.(limit|cap).(was |has been )?(reached|exceeded)/i,
  filtered: /content_filter/i,
  unknownModel: /(unknown|invalid|no such|not a valid) model|\bmodels?\b.{0,200}(not found|not exist)/i,
  // How Groq, llama.cpp and Bedrock say that the model wrote a call which they could not read.
  unparsableCall:
    /tool_use_failed|output_parse_failed|failed to parse input at pos|model produced (invalid|output that)/i,
};

export function indicates(clues: string, kind: ErrorKind): boolean {
  return COMMON_ERRORS[kind].test(clues) || KNOWN_PROVIDERS.some(({ errors }) => errors?.[kind]?.test(clues));
}

/** A provider's error, out of whichever envelope it came in. */
interface ProviderError {
  /** The provider's own words, on one line. Empty for a web page. */
  quote: string;
  /** Those words with the error's type, code and parameter: what to search for a cause. */
  clues: string;
  /** A gateway that has already sent 200 puts the real status here. */
  status?: number;
  /** Gemini says here, not in a header, how long to wait. */
  retryAfterMs?: number;
  isWebPage: boolean;
}

/** The error in a body, even one sent with status 200. */
function errorIn(body: Json): Json | undefined {
  const paths = [['error'], [0, 'error'], ['choices', 0, 'error']];
  return (
    paths.map((path) => valueAt(body, path)).find(Boolean) ?? (member(body, 'object') === 'error' ? body : undefined)
  );
}

export function isRefusal({ status, body }: Received): boolean {
  return status >= 300 || errorIn(body) !== undefined;
}

export function readProviderError(body: Json, kind = ''): ProviderError {
  if (typeof body === 'string' && /^\s*<(!doctype|html|head|body)/i.test(body)) {
    return { quote: '', clues: '', isWebPage: true };
  }
  const error = errorIn(body) ?? body;
  const words = wordsOf(error)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const code = member(error, 'code');
  const details = itemsOf(member(error, 'details'));
  const quotas = details.flatMap((each) => itemsOf(member(each, 'violations'))).map((it) => member(it, 'quotaId'));
  // Anthropic tells its spend limit from a rate limit only by this.
  const detail = stringOf(valueAt(error, ['details', 'error_code']));
  const delay = details.map((each) => parseFloat(stringOf(member(each, 'retryDelay')))).find(Number.isFinite);
  return {
    quote: words.length > MAX_QUOTE ? `${words.slice(0, MAX_QUOTE)}…` : words,
    clues: [member(error, 'param'), member(error, 'type'), code, words, ...quotas, ...[detail, kind].filter(Boolean)]
      .map(stringOf)
      .join(' '),
    status: typeof code === 'number' && code >= 400 && code < 600 ? code : undefined,
    retryAfterMs: delay === undefined ? undefined : delay * 1000,
    isWebPage: false,
  };
}

function wordsOf(error: Json): string {
  // OpenRouter keeps the words of the provider behind it here.
  const upstream = stringOf(valueAt(error, ['metadata', 'raw']));
  if (upstream) return wordsOf(errorIn(tryParseJson(upstream) ?? null) ?? upstream);
  const words = member(error, 'message') ?? member(error, 'detail') ?? error;
  return asText(words);
}
