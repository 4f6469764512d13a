import OpenAI, { APIError } from 'openai';
import { type Json, tryParseJson } from '../../base/json';
import { ModelFault } from '../fault';
import { type Endpoint, showUrl } from '../providers';
import { connectionFault, missingKeyFault } from './faults';

const DEADLINE_MINUTES = 5;

/** What a server sent, whatever its status. A body that is not JSON is a string. */
export interface Received {
  status: number;
  headers: Headers;
  body: Json;
}

/** Posts `body`, or gets `path` when there is none. */
export type Send = (path: string, body: object | undefined, signal: AbortSignal) => Promise<Received>;

/** Carries a failure of `fetch` through the SDK, which drops the cause of anything that sounds like a timeout. */
class FetchFailure extends Error {
  constructor(readonly failure: unknown) {
    super('fetch failed');
  }
}

class Client extends OpenAI {
  /** The SDK keeps only a body's `error` member, and many servers explain themselves elsewhere. */
  protected override makeStatusError(
    status: number,
    json: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, { body: json ?? text ?? '' }, undefined, headers);
  }
}

export function connect(endpoint: Endpoint): Send {
  const { url, apiKey } = endpoint;
  const headers = new Headers({
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'toolgauge',
  });
  if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
  for (const [name, value] of Object.entries(endpoint.headers)) headers.set(name, value);

  const client = new Client({
    baseURL: showUrl(url),
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: 'unused',
    maxRetries: 0,
    logLevel: 'off',
    // Our headers replace the SDK's, so that nothing it takes from the environment reaches another server.
    fetch: (address, init) =>
      fetch(address, { ...init, headers, redirect: 'manual' }).catch((failure: unknown) => {
        throw new FetchFailure(failure);
      }),
  });

  return async (path, body, signal) => {
    signal.throwIfAborted();
    if (endpoint.needsKey && !headers.has('authorization')) throw missingKeyFault(endpoint);
    // The SDK never removes its listener, so it gets a signal that lasts for one request, not for the run.
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const deadline = setTimeout(abort, DEADLINE_MINUTES * 60_000);
    signal.addEventListener('abort', abort);
    try {
      const response = await client
        .request({ method: body ? 'post' : 'get', path, body, signal: attempt.signal })
        .asResponse();
      const text = await response.text();
      return { status: response.status, headers: response.headers, body: tryParseJson(text) ?? text };
    } catch (error) {
      signal.throwIfAborted();
      if (attempt.signal.aborted) {
        throw new ModelFault(
          'timeout',
          `${showUrl(url)} gave no answer in ${DEADLINE_MINUTES} minutes. Lower the concurrency, or try again later.`,
        );
      }
      if (isStatusError(error)) return { status: error.status, headers: error.headers, body: error.error.body };
      const cause = error instanceof Error ? error.cause : undefined;
      throw connectionFault(cause instanceof FetchFailure ? cause.failure : error, endpoint);
    } finally {
      clearTimeout(deadline);
      signal.removeEventListener('abort', abort);
    }
  };
}

function isStatusError(error: unknown): error is APIError<number, Headers, { body: Json }> {
  return error instanceof APIError && error.status !== undefined;
}
