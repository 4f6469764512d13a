import OpenAI, { APIConnectionTimeoutError, APIError } from 'openai';
import type { Dispatcher } from 'undici';
import { type Json, tryParseJson } from '../../base/json';
import { proxyAgent } from '../../base/proxy-agent';
import { tooLargeFault } from '../fault';
import { MAX_REPLY_BYTES } from '../model';
import { type Endpoint, showUrl } from '../providers';
import { connectionFault, missingKeyFault, timeoutFault } from './faults';

const READ_HEADERS = ['location', 'retry-after', 'retry-after-ms'];

/** What a server sent, whatever its status. A body that is not JSON is a string. */
export interface Received {
  status: number;
  headers: Headers;
  body: Json;
}

export interface Transport {
  /** Posts `body`, which is JSON, or gets `path` when there is none. */
  send(path: string, body: string | undefined, signal: AbortSignal): Promise<Received>;
  close(): Promise<void>;
}

/** Carries a failure of `fetch` through the SDK, which drops the cause of anything that sounds like a timeout. */
class FetchFailure extends Error {
  constructor(readonly failure: unknown) {
    super('fetch failed');
  }
}

class TooLarge extends Error {}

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

export function connect(endpoint: Endpoint): Transport {
  const { url, apiKey } = endpoint;
  const headers: Record<string, string> = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'toolgauge',
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...Object.fromEntries(new Headers(endpoint.headers)),
  };
  // The only time-out is the SDK's.
  const agent = proxyAgent(endpoint.proxies);
  const client = new Client({
    baseURL: showUrl(url),
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: 'unused',
    maxRetries: 0,
    timeout: Math.ceil(endpoint.timeoutSeconds * 1000),
    logLevel: 'off',
    // Our headers replace the SDK's, so that nothing it takes from the environment reaches another server.
    fetch: (address, { method = 'GET', body, signal } = {}) =>
      fetchWhole(agent, {
        origin: url.origin,
        path: (address as string).slice(url.origin.length),
        method,
        headers,
        body: body as string | undefined,
        signal: signal as AbortSignal,
      }),
  });

  return {
    async send(path, body, signal) {
      signal.throwIfAborted();
      if (endpoint.needsKey && !headers.authorization) throw missingKeyFault(endpoint);
      // The SDK never removes its listener, so it gets a signal that lasts for one request, not for the run.
      const attempt = new AbortController();
      const abort = (): void => attempt.abort();
      signal.addEventListener('abort', abort);
      try {
        // Told the type, the SDK takes the body as it is.
        const content = body && { body, headers: { 'content-type': 'application/json' } };
        const response = await client
          .request({ method: body ? 'post' : 'get', path, signal: attempt.signal, ...content })
          .asResponse();
        const text = await response.text();
        return { status: response.status, headers: response.headers, body: tryParseJson(text) ?? text };
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof APIConnectionTimeoutError) throw timeoutFault(endpoint);
        if (isStatusError(error)) return { status: error.status, headers: error.headers, body: error.error.body };
        const cause = error instanceof Error ? error.cause : undefined;
        const failure = cause instanceof FetchFailure ? cause.failure : error;
        throw failure instanceof TooLarge ? tooLargeFault(showUrl(url)) : connectionFault(failure, endpoint);
      } finally {
        signal.removeEventListener('abort', abort);
      }
    },
    close: () => agent.destroy(),
  };
}

/**
 * A `fetch` that follows no redirect and resolves once the body has been read, so that the time-out covers all of it.
 * It makes no web streams, which cost more than all the rest of a request.
 */
function fetchWhole(
  agent: Dispatcher,
  options: Dispatcher.RequestOptions & { signal: AbortSignal },
): Promise<Response> {
  return new Promise((resolve, reject) => {
    // undici does not heed the signal while it is still connecting.
    options.signal.addEventListener('abort', () => reject(options.signal.reason as Error));
    agent
      .request(options)
      .then(async ({ statusCode: status, headers, body }) => {
        const text = await textWithinLimit(body);
        const read = READ_HEADERS.filter((name) => name in headers).map((name) => [name, String(headers[name])]);
        const response = new Response(null, { status, headers: read as [string, string][] });
        resolve(Object.assign(response, { text: () => Promise.resolve(text) }));
      })
      .catch((failure: unknown) => reject(new FetchFailure(failure)));
  });
}

/** Leaving the loop closes the connection. No compression is asked for and none is undone, so these are all the bytes. */
async function textWithinLimit(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new TooLarge();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function isStatusError(error: unknown): error is APIError<number, Headers, { body: Json }> {
  return error instanceof APIError && error.status !== undefined;
}
