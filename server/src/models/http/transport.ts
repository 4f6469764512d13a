import type { Dispatcher } from 'undici';
import { proxyAgent } from '../../base/proxy-agent';
import { redactor } from '../../base/secrets';
import { type Endpoint, showUrl } from '../endpoint';
import { ModelFault, tooLargeFault } from '../fault';
import { MAX_REPLY_BYTES } from '../model';
import { connectionFault, missingKeyFault, timeoutFault } from './faults';
import type { Wire } from './wire';

const READ_HEADERS = ['location', 'retry-after', 'retry-after-ms'];
const MIN_TOKEN_LENGTH = 12;

/**
 * A body shares the text of its tools with all others until it is read, and stays in memory until a full collection.
 * So a copy is sent, which no variable may hold, or long runs take nearly twice the memory.
 */
const copyOf = (body: string): string => ` ${body}`.slice(1);

/** A `ModelFault`, or a response with an error status. Its own message says nothing, since the SDK would act on the words. */
export class FetchFailure extends Error {
  constructor(readonly outcome: ModelFault | Response) {
    super('fetch failed');
  }
}

/**
 * A `fetch` for one endpoint. It sends the headers of the endpoint and its wire and no others, so nothing that an
 * SDK takes from the environment reaches a server. It follows no redirect, and rejects with a `FetchFailure`.
 */
export function openTransport(endpoint: Endpoint, wire: Wire): { fetch: typeof fetch; close: () => Promise<void> } {
  const { url, apiKey, keyHeader = wire.keyHeader } = endpoint;
  const given = Object.fromEntries(new Headers(endpoint.headers));
  // The user's own header replaces all of it, a session token too.
  const authorize = given.authorization ? undefined : endpoint.authorize;
  const headers: Record<string, string> = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'toolgauge',
    ...wire.headers?.(endpoint),
    ...(apiKey &&
      !authorize &&
      !given.authorization &&
      (keyHeader ? { [keyHeader]: apiKey } : { authorization: `Bearer ${apiKey}` })),
    ...given,
  };
  const lacksKey = endpoint.needsKey && !authorize && !headers.authorization && !headers[keyHeader ?? ''];
  const kept = wire.errorHeader ? [...READ_HEADERS, wire.errorHeader] : READ_HEADERS;
  const agent = proxyAgent(endpoint.proxies);

  async function fetchWhole(address: unknown, { method = 'GET', body, signal }: RequestInit = {}): Promise<Response> {
    signal?.throwIfAborted();
    if (lacksKey) throw new FetchFailure(missingKeyFault(endpoint));
    const granted = await authorize?.(
      { method, url: String(address), body: body as string | undefined },
      signal ?? undefined,
    ).catch((error: unknown) => {
      throw error instanceof ModelFault ? new FetchFailure(error) : error;
    });
    signal?.throwIfAborted();
    const path = String(address).slice(url.origin.length);
    const request = {
      origin: url.origin,
      path,
      method,
      headers: granted ? { ...headers, ...granted, ...given } : headers,
    };
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const timer = setTimeout(abort, endpoint.timeoutSeconds * 1000);
    signal?.addEventListener('abort', abort);
    const outcome = await new Promise<ModelFault | Response>((resolve) => {
      // undici does not heed its signal while it is still connecting.
      attempt.signal.onabort = () => resolve(timeoutFault(endpoint));
      agent
        .request({ ...request, body: body && copyOf(body as string), signal: attempt.signal })
        .then((received) => wholeResponse(received, url, kept, granted))
        .then(resolve, (error: unknown) => resolve(connectionFault(error, endpoint)));
    });
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    signal?.throwIfAborted();
    if (outcome instanceof ModelFault || !outcome.ok) throw new FetchFailure(outcome);
    return outcome;
  }
  return { fetch: fetchWhole, close: () => agent.destroy() };
}

/** Its body is read with `text()`. It has no web stream, which would cost more than all the rest of a request. */
async function wholeResponse(
  { statusCode: status, headers, body }: Dispatcher.ResponseData,
  url: URL,
  kept: string[],
  granted: Record<string, string> | undefined,
): Promise<ModelFault | Response> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Leaving the loop closes the connection. No compression is asked for and none is undone, so these are all the bytes.
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return tooLargeFault(showUrl(url));
    chunks.push(chunk);
  }
  const sent = new TextDecoder().decode(Buffer.concat(chunks));
  const text = granted ? withoutTokens(sent, granted) : sent;
  const read = kept.filter((name) => name in headers).map((name) => [name, String(headers[name])]);
  const response = new Response(null, { status, headers: read as [string, string][] });
  return Object.assign(response, { text: () => Promise.resolve(text) });
}

/** Only the transport sees what `authorize` gave, so it is hidden here. */
function withoutTokens(text: string, granted: Record<string, string>): string {
  const tokens = Object.entries(granted).flatMap(([name, value]) =>
    /auth|key|token/i.test(name) ? value.replace(/^Bearer +/i, '') : [],
  );
  // Servers differ in which characters of base64 they escape in JSON.
  const spellings = tokens.flatMap((token) => [
    token,
    token.replaceAll('/', '\\/'),
    token.replaceAll('+', '\\u002B'),
    token.replaceAll('=', '\\u003d'),
  ]);
  return redactor(spellings, MIN_TOKEN_LENGTH, '[hidden]')(text);
}
