import { hash } from 'node:crypto';
import type { Json } from '../../base/json';
import { mapStrings, MIN_SECRET_LENGTH, redactor } from '../../base/secrets';
import type { Endpoint } from '../endpoint';

const CREDENTIAL_NAME = /auth|key|token|secret|password|cookie|signature|^(sig|code)$/i;

type Scrub = (value: Json) => Json;

/** Hides the key, and the values of headers and query parameters, wherever a server repeats them. */
interface Scrubber {
  /** For a provider's error, where even a short key is hidden. */
  error: Scrub;
  /** For the raw reply. A short value, such as "1", is there by chance. */
  raw: Scrub;
  /** For what is judged, which must not change because a header holds a word or URL that the model wrote too. */
  answer: Scrub;
}

export function scrubberFor({ apiKey = '', secrets, headers, url }: Endpoint): Scrubber {
  const keys = [apiKey, ...secrets].map((key): [string, string] => ['key', key]);
  const named = [...keys, ...Object.entries(headers), ...url.searchParams];
  const credentials = named
    .filter(([name]) => CREDENTIAL_NAME.test(name))
    .map(([, value]) => value.trim().replace(/^(Bearer|Basic) +/i, ''));
  const all = [...credentials, ...named.map(([, value]) => value.trim())];
  return {
    error: scrubbing([...credentials, ...all.filter(({ length }) => length >= MIN_SECRET_LENGTH)], 4),
    raw: scrubbing(all, 8),
    answer: scrubbing(credentials, 12),
  };
}

/** Stands for the headers and query parameters that may decide a reply. A digest, since any of them may be secret. */
export function digestOfExtras({ headers, url }: Endpoint): string {
  // The first use of `Headers` loads all of fetch, which a run that the cache answers does not need.
  const sent = Object.keys(headers).length > 0 ? [...new Headers(headers)] : [];
  const open = [sent, [...url.searchParams].sort()].map((named) =>
    named.filter(([name]) => !CREDENTIAL_NAME.test(name)),
  );
  return hash('sha256', JSON.stringify(open)).slice(0, 16);
}

function scrubbing(secrets: string[], minLength: number): Scrub {
  const redact = redactor(secrets, minLength, '[hidden]');
  return (value) => mapStrings(value, redact);
}
