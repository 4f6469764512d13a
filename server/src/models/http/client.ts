import OpenAI from 'openai';
import { type Json, tryParseJson } from '../../base/json';
import { type Endpoint, showUrl } from '../endpoint';
import { ModelFault } from '../fault';
import { connectionFault } from './faults';
import { openTokenTransport } from './token-transport';
import { FetchFailure, openTransport } from './transport';
import type { Params, Wire } from './wire';
import { wireFor } from './wires';

/** The longest that a timer can wait. The time-out is the transport's. */
const NEVER_MS = 2 ** 31 - 1;

/** What a server sent, whatever its status. A body that is not JSON is a string. */
export interface Received {
  status: number;
  headers: Headers;
  body: Json;
  /** The body as it was spelt. */
  text?: string;
  /** The kind of error, where a header names it. */
  errorKind?: string;
}

export interface Written {
  path: string;
  params: Params;
  /** `params` as JSON. */
  body: string;
}

export interface Client {
  create(wire: Wire, request: Written, signal: AbortSignal): Promise<Received>;
  /** `path` is that of a native wire's listing. */
  listModels(signal: AbortSignal, path?: string): Promise<Received>;
  close(): Promise<void>;
}

/** Our transport, with the openai SDK over it for OpenAI's APIs. Answers are taken raw, since compatible servers stray from its types. */
export function connect(endpoint: Endpoint): Client {
  const own = wireFor(endpoint.api);
  const { tokenCommand } = endpoint;
  const { fetch, close } = tokenCommand
    ? openTokenTransport(endpoint, own, tokenCommand)
    : openTransport(endpoint, own);
  const sdk = new OpenAI({
    baseURL: showUrl(endpoint.url),
    defaultQuery: Object.fromEntries(endpoint.url.searchParams),
    apiKey: 'set by the transport',
    organization: null,
    project: null,
    maxRetries: 0,
    timeout: NEVER_MS,
    logLevel: 'off',
    // The SDK never removes its listener from a signal, so the run's goes past it, straight to the transport.
    fetch: (url, init) => fetch(url, { ...init, signal: (init as { run: AbortSignal }).run }),
  });

  async function receive(signal: AbortSignal, send: () => Promise<Response>): Promise<Received> {
    signal.throwIfAborted();
    const outcome = await send().catch((error: unknown) => {
      signal.throwIfAborted();
      const failure = error instanceof Error && error.cause instanceof FetchFailure ? error.cause : error;
      return failure instanceof FetchFailure ? failure.outcome : connectionFault(error, endpoint);
    });
    if (outcome instanceof ModelFault) throw outcome;
    const { status, headers } = outcome;
    const text = await outcome.text();
    const errorKind = own.errorHeader && (headers.get(own.errorHeader) ?? undefined);
    return { status, headers, body: tryParseJson(text) ?? text, text, errorKind };
  }

  const query = endpoint.url.search.slice(1);
  const addressOf = (path: string): string =>
    showUrl(endpoint.url) + path + (query && (path.includes('?') ? '&' : '?') + query);
  // Told the type, the SDK takes the body as it is, and does not write the tools out again.
  const headers = { 'content-type': 'application/json' };
  const during = (run: AbortSignal): OpenAI.RequestOptions => ({ fetchOptions: { run } as object });
  return {
    create: (wire, { path, params, body }, signal) =>
      receive(
        signal,
        () =>
          wire.create?.(sdk, params, { ...during(signal), body, headers }).asResponse() ??
          fetch(addressOf(path), { method: 'POST', body, signal }),
      ),
    listModels: (signal, path) =>
      receive(signal, () => (path ? fetch(addressOf(path), { signal }) : sdk.models.list(during(signal)).asResponse())),
    close,
  };
}
