import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Canned {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

export interface Seen {
  path: string;
  headers: IncomingHttpHeaders;
  body?: Record<string, unknown>;
}

/** A loopback server for one test. A function that returns nothing has taken over the response. */
export async function mockServer(answer: Canned | ((seen: Seen, response: ServerResponse) => Canned | void)) {
  const requests: Seen[] = [];
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? ((await json(request)) as Seen['body']) : undefined;
    const seen = { path: request.url!, headers: request.headers, body };
    requests.push(seen);
    const canned = typeof answer === 'function' ? answer(seen, response) : answer;
    if (!canned) return;
    response.writeHead(canned.status ?? 200, canned.headers);
    const verbatim = typeof canned.body === 'string' || canned.body instanceof Uint8Array;
    response.end(verbatim ? canned.body : JSON.stringify(canned.body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(close);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, baseUrl: `${origin}/v1`, requests, close };
}

export const never = new AbortController().signal;
