import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Where the browser comes back to after a sign-in. */
export interface Callback {
  /** It has no path, which some editors drop when they forward a port. */
  url: string;
  state: string;
  /** The parameters of the first visit that has our `state`. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

export async function listenForCallback(): Promise<Callback> {
  const state = randomBytes(32).toString('base64url');
  let arrive: (params: URLSearchParams) => void;
  const answer = new Promise<URLSearchParams>((resolve) => (arrive = resolve));
  const listener = createServer((request, response) => {
    const params = new URLSearchParams(/\?.*/s.exec(request.url ?? '')?.[0]);
    const headers = { 'content-type': 'text/plain', 'cache-control': 'no-store', connection: 'close' };
    // Any page or program can send a request here, and must not end the wait by it.
    if (params.get('state') !== state) response.writeHead(400, headers).end('Toolgauge did not start this sign-in.');
    else
      response.writeHead(200, headers).end('You can close this page and go back to Toolgauge.', () => arrive(params));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/`,
    state,
    answer,
    close: () => listener.close().closeAllConnections(),
  };
}
