import type { Dispatcher } from 'undici';
import { proxyAgent } from '../../base/proxy-agent';
import { type Endpoint, showUrl } from '../endpoint';
import { ModelFault, tooLargeFault } from '../fault';
import { MAX_REPLY_BYTES } from '../model';
import { connectionFault, missingKeyFault, timeoutFault } from './faults';

const READ_HEADERS = ['location', 'retry-after', 'retry-after-ms'];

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
 * A `fetch` for one endpoint, which any wire can use. It sends the endpoint's headers and no others, so nothing that an
 * SDK takes from the environment reaches a server. It follows no redirect, and rejects with a `FetchFailure`.
 */
export function openTransport(endpoint: Endpoint): { fetch: typeof fetch; close: () => Promise<void> } {
  const { url, apiKey } = endpoint;
  const headers: Record<string, string> = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'toolgauge',
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...Object.fromEntries(new Headers(endpoint.headers)),
  };
  const agent = proxyAgent(endpoint.proxies);

  async function fetchWhole(address: unknown, { method = 'GET', body, signal }: RequestInit = {}): Promise<Response> {
    signal?.throwIfAborted();
    if (endpoint.needsKey && !headers.authorization) throw new FetchFailure(missingKeyFault(endpoint));
    const request = { origin: url.origin, path: String(address).slice(url.origin.length), method, headers };
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const timer = setTimeout(abort, endpoint.timeoutSeconds * 1000);
    signal?.addEventListener('abort', abort);
    const outcome = await new Promise<ModelFault | Response>((resolve) => {
      // undici does not heed its signal while it is still connecting.
      attempt.signal.onabort = () => resolve(timeoutFault(endpoint));
      agent
        .request({ ...request, body: body && copyOf(body as string), signal: attempt.signal })
        .then((received) => wholeResponse(received, url))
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
): Promise<ModelFault | Response> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Leaving the loop closes the connection. No compression is asked for and none is undone, so these are all the bytes.
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return tooLargeFault(showUrl(url));
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  const read = READ_HEADERS.filter((name) => name in headers).map((name) => [name, String(headers[name])]);
  const response = new Response(null, { status, headers: read as [string, string][] });
  return Object.assign(response, { text: () => Promise.resolve(text) });
}
