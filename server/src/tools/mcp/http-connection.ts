import { setTimeout as delay } from 'node:timers/promises';
import {
  InsufficientScopeError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { fetch, type RequestInit } from 'undici';
import { messageOf } from '../../base/errors';
import { proxiesFor } from '../../base/proxy';
import { proxyAgent } from '../../base/proxy-agent';
import { ByteBudget, ServerFault, type Fail, type ServerConnection } from './connection';
import type { HttpServer } from './server';

const FAREWELL_MS = 1000;
const CHECK_URL = 'Check that the URL is its Streamable HTTP endpoint, which often ends in /mcp.';
const CHECK_CREDENTIALS = 'Send a valid token in a header, such as `Authorization: Bearer <token>`.';

/** A server on Streamable HTTP. The transport follows a redirect only within the origin, so the headers stay there. */
export function httpConnection({ url, headers }: HttpServer, env: NodeJS.ProcessEnv, fail: Fail): ServerConnection {
  const dispatcher = proxyAgent(proxiesFor(new URL(url), env));
  const budget = new ByteBudget(fail);
  let refusal = '';
  let redirect = '';
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    redirectPolicy: 'same-origin',
    async fetch(address, init) {
      const response = await fetch(address, { ...(init as RequestInit), dispatcher }).catch((error: unknown) => {
        const cause = error instanceof Error ? (error.cause ?? error) : error;
        const reason = messageOf(cause) || String((cause as NodeJS.ErrnoException).code);
        throw new ServerFault(`cannot be reached (${reason}). Check the URL, and that the server is running.`);
      });
      redirect = response.headers.get('location')?.replace(/[?#].*/, '') ?? redirect;
      const meter = new TransformStream<Uint8Array, Uint8Array>({
        transform: (chunk, stream) => (budget.admits(chunk.length) ? stream.enqueue(chunk) : stream.terminate()),
      });
      // undici's types name Node's streams, which are the global ones.
      const body = response.body as ReadableStream<Uint8Array> | null;
      return new Response(body?.pipeThrough(meter), {
        status: response.status,
        headers: [...response.headers],
      });
    },
  });

  return {
    transport,
    budget,
    silenceAdvice: CHECK_URL,
    explain(error) {
      if (error instanceof InsufficientScopeError) return `answered HTTP 403. ${CHECK_CREDENTIALS}`;
      if (error instanceof SdkHttpError) {
        const { status, text } = error.data;
        if (status < 400) return `redirects to ${redirect}, which was not followed. If you trust that URL, give it.`;
        refusal = typeof text === 'string' ? text : '';
        const advice = status >= 500 ? 'Look in its log.' : [401, 403].includes(status) ? CHECK_CREDENTIALS : CHECK_URL;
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
