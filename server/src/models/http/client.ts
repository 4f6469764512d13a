import OpenAI from 'openai';
import { type Json, tryParseJson } from '../../base/json';
import { type Endpoint, showUrl } from '../endpoint';
import { ModelFault } from '../fault';
import { connectionFault } from './faults';
import { FetchFailure, openTransport } from './transport';
import type { Params, Wire } from './wire';

/** The longest that a timer can wait. The time-out is the transport's. */
const NEVER_MS = 2 ** 31 - 1;

/** What a server sent, whatever its status. A body that is not JSON is a string. */
export interface Received {
  status: number;
  headers: Headers;
  body: Json;
}

export interface Client {
  /** `body` is `params` as JSON. */
  create(wire: Wire, params: Params, body: string, signal: AbortSignal): Promise<Received>;
  listModels(signal: AbortSignal): Promise<Received>;
  close(): Promise<void>;
}

/** The openai SDK over our transport. Answers are taken raw, since compatible servers stray from its types. */
export function connect(endpoint: Endpoint): Client {
  const { fetch, close } = openTransport(endpoint);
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

  async function receive(
    signal: AbortSignal,
    call: (options: OpenAI.RequestOptions) => ReturnType<Wire['create']>,
  ): Promise<Received> {
    signal.throwIfAborted();
    const outcome = await call({ fetchOptions: { run: signal } as object })
      .asResponse()
      .catch((error: unknown) => {
        signal.throwIfAborted();
        const cause = error instanceof Error ? error.cause : undefined;
        return cause instanceof FetchFailure ? cause.outcome : connectionFault(error, endpoint);
      });
    if (outcome instanceof ModelFault) throw outcome;
    const text = await outcome.text();
    return { status: outcome.status, headers: outcome.headers, body: tryParseJson(text) ?? text };
  }

  // Told the type, the SDK takes the body as it is, and does not write the tools out again.
  const headers = { 'content-type': 'application/json' };
  return {
    create: (wire, params, body, run) =>
      receive(run, (options) => wire.create(sdk, params, { ...options, body, headers })),
    listModels: (run) => receive(run, (options) => sdk.models.list(options)),
    close,
  };
}
