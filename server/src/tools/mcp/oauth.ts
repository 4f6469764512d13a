import {
  auth,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  OAuthError,
  refreshAuthorization,
  StreamableHTTPClientTransport,
  type AuthorizationServerMetadata,
  type FetchLike,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthTokens,
} from '@modelcontextprotocol/client';
import { messageOf } from '../../base/errors';
import { isLoopback, proxiesFor } from '../../base/proxy';
import { proxyAgent } from '../../base/proxy-agent';
import type { Account, Browser } from './account';
import { listenForCallback } from './callback';
import { ByteBudget, SEND_TOKEN, ServerFault } from './connection';
import { shownAddress } from './failure';
import { meteredFetch, Unreachable } from './http-fetch';

const REQUEST_TIMEOUT_MS = 30_000;
const WAIT_MINUTES = 5;

/** What a sign-in gave. It names who gave it, so that a refresh goes there whatever the server says later. */
export interface Grant {
  metadata: AuthorizationServerMetadata;
  resource?: string;
  client: OAuthClientInformationMixed;
  tokens: OAuthTokens;
}

/** The server names these addresses, so a remote one must not lead to this machine, or to a program other than the browser. */
export function checkedAddress(address: string | URL, serverUrl: string): URL {
  const [url, server] = [new URL(address), new URL(serverUrl)];
  const isAllowed = isLoopback(url) ? isLoopback(server) && /^https?:$/.test(url.protocol) : url.protocol === 'https:';
  if (isAllowed) return url;
  throw new Error(
    `it names ${url.protocol}//${url.host}, and a sign-in goes only to https, or from one local server to another`,
  );
}

/** These requests carry none of the server's headers. */
function fetcherOf({ server, env }: Account, signal?: AbortSignal): FetchLike {
  return async (address, init) => {
    const url = checkedAddress(address, server.url);
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(new Error('no answer came')), REQUEST_TIMEOUT_MS);
    const budget = new ByteBudget(({ message }) => stop.abort(new Error(`${url.origin} ${message}`)));
    const dispatcher = proxyAgent(proxiesFor(url, env));
    try {
      const request = { ...init, signal: AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]) };
      const response = await meteredFetch(url, request, dispatcher, budget);
      const text = await response.text();
      stop.signal.throwIfAborted();
      return new Response(text || null, { status: response.status, headers: response.headers });
    } catch (error) {
      throw error instanceof Unreachable ? new Error(`${url.origin} cannot be reached (${error.message})`) : error;
    } finally {
      clearTimeout(timer);
      await dispatcher.destroy();
    }
  };
}

/** Undefined if it takes a new sign-in. It cannot be cancelled, since that could lose the only valid refresh token. */
export async function refreshed(account: Account, grant: Grant): Promise<Grant | undefined> {
  const { metadata, resource, client: clientInformation } = grant;
  const refreshToken = grant.tokens.refresh_token;
  if (!refreshToken) return undefined;
  const request = { metadata, resource, clientInformation, refreshToken, fetchFn: fetcherOf(account) };
  return refreshAuthorization(metadata.issuer, request).then(
    (tokens) => ({ ...grant, tokens }),
    () => undefined,
  );
}

/** Has the user sign in, as the server's 401 asks. Undefined if the server has no authorisation server. */
export async function authorize(
  account: Account,
  challenge: Response,
  browser: Browser,
  signal: AbortSignal,
): Promise<Grant | undefined> {
  const { server, env, secrets } = account;
  const [serverUrl, fetchFn] = [new URL(server.url), fetcherOf(account, signal)];
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge);
  const discovery = await discoverOAuthServerInfo(serverUrl, { resourceMetadataUrl, fetchFn }).catch(failed);
  const metadata = discovery.authorizationServerMetadata;
  if (!metadata) return undefined;

  const callback = await listenForCallback();
  let timer: NodeJS.Timeout | undefined;
  // Each wait for the user races this, since a dialog cannot be taken back.
  const stopped = new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error));
    timer = setTimeout(
      () => reject(new Error(`it was not done within ${WAIT_MINUTES} minutes`)),
      WAIT_MINUTES * 60_000,
    );
  });
  stopped.catch(() => undefined);
  try {
    signal.throwIfAborted();
    const page = checkedAddress(metadata.authorization_endpoint, server.url).origin;
    const offer = { server: shownAddress(server, env), page, callback: callback.url };
    const redirectUrl = await Promise.race([browser.offer(offer), stopped]);
    if (!redirectUrl) throw new Error('you declined');

    // The callback's port is new each time, so each sign-in registers a client of its own.
    const held: Partial<Grant> = {};
    let verifier = '';
    const authProvider: OAuthClientProvider = {
      redirectUrl,
      clientMetadata: {
        client_name: 'Toolgauge',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      // The default prints what the authorisation server said, which may quote a secret.
      sdkLogger: {},
      state: () => callback.state,
      discoveryState: () => discovery,
      saveResourceUrl: (resource) => void (held.resource = resource),
      clientInformation: () => held.client,
      saveClientInformation(client) {
        held.client = client;
        if (client.client_secret) secrets.add(client.client_secret);
      },
      tokens: () => held.tokens,
      saveTokens: (tokens) => void (held.tokens = tokens),
      codeVerifier: () => verifier,
      saveCodeVerifier: (made) => void secrets.add((verifier = made)),
      redirectToAuthorization: ({ href }) => Promise.race([browser.open(href), stopped]),
    };
    await auth(authProvider, { serverUrl, scope, fetchFn });

    const answer = await Promise.race([callback.answer, stopped]);
    for (const code of answer.getAll('code')) secrets.add(code);
    await new StreamableHTTPClientTransport(serverUrl, { authProvider, fetch: fetchFn }).finishAuth(answer);
    const { client, tokens, resource } = held;
    return client && tokens && { metadata, resource, client, tokens };
  } catch (error) {
    return failed(error);
  } finally {
    clearTimeout(timer);
    callback.close();
  }
}

function failed(error: unknown): never {
  const said = error instanceof OAuthError && error.message !== error.code ? `${error.code}: ` : '';
  throw new ServerFault(
    `needs a sign-in, which failed: ${(said + messageOf(error)).replace(/\.$/, '')}. ${SEND_TOKEN}`,
  );
}
