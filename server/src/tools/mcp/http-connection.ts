import { setTimeout as delay } from 'node:timers/promises';
import {
  InsufficientScopeError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { proxiesFor } from '../../base/proxy';
import { proxyAgent } from '../../base/proxy-agent';
import { ByteBudget, SEND_TOKEN, type Fail, type ServerConnection } from './connection';
import { meteredFetch, Unreachable } from './http-fetch';
import type { HttpServer } from './server';

const FAREWELL_MS = 1000;
const CHECK_URL = 'Check that the URL is its Streamable HTTP endpoint, which often ends in /mcp.';

/** A server on Streamable HTTP. The transport follows a redirect only within the origin, so the headers and the token stay there. */
export function httpConnection(
  { url, headers, account }: HttpServer,
  env: NodeJS.ProcessEnv,
  fail: Fail,
): ServerConnection {
  const dispatcher = proxyAgent(proxiesFor(new URL(url), env));
  const budget = new ByteBudget(fail);
  let refusal = '';
  let redirect = '';
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    redirectPolicy: 'same-origin',
    async fetch(address, init) {
      const send = (token?: string): Promise<Response> => {
        const sent = new Headers(init?.headers);
        if (token) sent.set('Authorization', `Bearer ${token}`);
        return meteredFetch(address, { ...init, headers: sent }, dispatcher, budget);
      };
      const response = await (account ? account.authorized(send) : send());
      redirect = response.headers.get('location')?.replace(/[?#].*/, '') ?? redirect;
      return response;
    },
  });

  return {
    transport,
    budget,
    silenceAdvice: CHECK_URL,
    explain(error) {
      if (error instanceof Unreachable)
        return `cannot be reached (${error.message}). Check the URL, and that the server is running.`;
      if (error instanceof InsufficientScopeError) return `answered HTTP 403. ${SEND_TOKEN}`;
      if (error instanceof SdkHttpError) {
        const { status, text } = error.data;
        if (status < 400) return `redirects to ${redirect}, which was not followed. If you trust that URL, give it.`;
        refusal = typeof text === 'string' ? text : '';
        const advice = status >= 500 ? 'Look in its log.' : [401, 403].includes(status) ? SEND_TOKEN : CHECK_URL;
        return `answered HTTP ${status}. ${advice}`;
      }
      const isJunk =
        error instanceof SdkError
          ? error.code === SdkErrorCode.ClientHttpUnexpectedContent
          : error instanceof Error && ['SyntaxError', 'ZodError'].includes(error.name);
      return isJunk ? `answered with something that is not MCP. ${CHECK_URL}` : undefined;
    },
    output: () => [['It said:', refusal]],
    async end() {
      const farewell = transport.terminateSession().catch(() => undefined);
      await Promise.race([farewell, delay(FAREWELL_MS, undefined, { ref: false })]);
      await transport.close();
      await dispatcher.destroy();
    },
  };
}
