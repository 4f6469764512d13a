import { createHash } from 'node:crypto';
import { isObject, type Json } from '../../base/json';
import type { Endpoint } from '../providers';

const CREDENTIAL_NAME = /auth|key|token|secret|password|cookie|signature|^(sig|code)$/i;

type Scrub = <T extends Json>(value: T) => T;

/** Hides the key, and the values of headers and query parameters, wherever a server repeats them. */
export interface Scrubber {
  /** For a provider's error, where even a short key is hidden. */
  error: Scrub;
  /** For the raw reply. A short value, such as "1", is there by chance. */
  raw: Scrub;
  /** For what is judged, which must not change because a header holds a word or URL that the model wrote too. */
  answer: Scrub;
}

export function scrubberFor({ apiKey = '', headers, url }: Endpoint): Scrubber {
  const named: [string, string][] = [['key', apiKey], ...Object.entries(headers), ...url.searchParams];
  const credentials = named
    .filter(([name]) => CREDENTIAL_NAME.test(name))
    .map(([, value]) => value.trim().replace(/^(Bearer|Basic) +/i, ''));
  const all = [...credentials, ...named.map(([, value]) => value.trim())];
  const from = (length: number, values: string[]): string[] => values.filter((value) => value.length >= length);
  return {
    error: hiding([...from(4, credentials), ...from(6, all)]),
    raw: hiding(from(8, all)),
    answer: hiding(from(12, credentials)),
  };
}

/** Stands for the headers and query parameters that may decide a reply. A digest, since any of them may be secret. */
export function digestOfExtras({ headers, url }: Endpoint): string {
  const open = [[...new Headers(headers)], [...url.searchParams].sort()].map((named) =>
    named.filter(([name]) => !CREDENTIAL_NAME.test(name)),
  );
  return createHash('sha256').update(JSON.stringify(open)).digest('hex').slice(0, 16);
}

function hiding(values: string[]): Scrub {
  const longestFirst = [...new Set(values)].sort((a, b) => b.length - a.length);
  const scrub = (value: Json): Json => {
    if (typeof value === 'string') return longestFirst.reduce((text, next) => text.replaceAll(next, '[hidden]'), value);
    if (Array.isArray(value)) return value.map(scrub);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, scrub(item ?? null)]));
  };
  return (value) => (values.length > 0 ? (scrub(value) as typeof value) : value);
}
