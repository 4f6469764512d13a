import { stripVTControlCharacters } from 'node:util';
import {
  Client,
  isJSONRPCResultResponse,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  UnsupportedProtocolVersionError,
  type RequestOptions,
  type Transport,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import { version } from '../../../../package.json';
import { InputError, messageOf } from '../../base/errors';
import { nestsDeeper, type Json, type JsonObject } from '../../base/json';
import { figure, listOf, truncate } from '../../base/text';
import { MAX_NESTING } from '../../base/syntax/tree';
import { httpConnection } from './http-connection';
import { ServerFault, type Fail, type ServerConnection } from './connection';
import { ProcessConnection } from './process-connection';
import { masked, serverRedactor } from './secrets';
import type { McpServer } from './server';
import { commandLine, visible } from './display';

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_PAGES = 1000;
const UNSUPPORTED_REVISION: number = ProtocolErrorCode.UnsupportedProtocolVersion;
const SHOWN_LINES = 20;
const SHOWN_LINE_LENGTH = 300;

interface ListOptions {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** For the whole listing, the start of the server included. */
  timeoutMs?: number;
}

/** The server's tools, exactly as it sent them. When this settles, nothing that it started is left running. */
export async function listServerTools(server: McpServer, options: ListOptions): Promise<Json[]> {
  const { env, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  signal.throwIfAborted();
  const stop = new AbortController();
  const stopped = new Promise<never>((_, reject) => (stop.signal.onabort = () => reject(stop.signal.reason as Error)));
  const fail: Fail = (fault) => stop.abort(fault);
  const newConnection = (): ServerConnection =>
    'url' in server ? httpConnection(server, env, fail) : new ProcessConnection(server, env, fail);
  let connection = newConnection();
  /** Why the handshake was refused, which says more than a failure of the second try. */
  let refusal: { connection: ServerConnection; error: unknown } | undefined;

  const list = async (): Promise<Json[]> => {
    // Our own timer is the one that ends a wait.
    const request = { timeout: 2 * timeoutMs };
    // The handshake comes first: some old servers hang or crash on the newer opening, while a new one refuses cleanly.
    const client = await connect(connection.transport, 'legacy', request).catch(async (error: unknown) => {
      if (!mayBeTooNew(error)) throw error;
      if (error instanceof ProtocolError && error.code !== UNSUPPORTED_REVISION) refusal = { connection, error };
      await connection.end();
      stop.signal.throwIfAborted();
      connection = newConnection();
      return connect(connection.transport, 'auto', request);
    });
    refusal = undefined;
    return readPages(client, request);
  };

  const onAbort = (): void => stop.abort();
  signal.addEventListener('abort', onAbort);
  const timer = setTimeout(() => {
    fail(new ServerFault(`did not list its tools within ${timeoutMs / 1000} s. ${connection.silenceAdvice}`));
  }, timeoutMs);
  const [outcome] = await Promise.allSettled([Promise.race([list(), stopped])]);
  clearTimeout(timer);
  signal.removeEventListener('abort', onAbort);
  await connection.end();

  signal.throwIfAborted();
  if (outcome.status === 'fulfilled') return outcome.value;
  const failure = refusal ?? { connection, error: outcome.reason as unknown };
  throw new InputError(describeFailure(server, failure.connection, failure.error, serverRedactor(server, env)));
}

async function connect(transport: Transport, mode: 'legacy' | 'auto', options: RequestOptions): Promise<Client> {
  const client = new Client({ name: 'toolgauge', version }, { versionNegotiation: { mode } });
  await client.connect(transport, options);
  // The client would refuse a whole page for one faulty tool. So it gets an empty page, with the real one beside it.
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (!isJSONRPCResultResponse(message)) return deliver?.(message, extra);
    const { nextCursor, ...rest } = message.result;
    deliver?.({ ...message, result: { ...rest, tools: [], sent: { tools: rest.tools, nextCursor } } }, extra);
  };
  return client;
}

/** Whether the handshake was refused as it is by a server that speaks only 2026-07-28 or later. */
function mayBeTooNew(error: unknown): boolean {
  return error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404].includes(error.data.status));
}

const PAGE = z.object({ sent: z.custom<JsonObject>() });

async function readPages(client: Client, options: RequestOptions): Promise<Json[]> {
  if (!client.getServerCapabilities()?.tools) {
    throw new ServerFault('has no `tools` capability. Check that it registers its tools before it connects.');
  }
  const pages: Json[][] = [];
  const cursors = new Set<string>();
  let params: { cursor?: string } = {};
  while (pages.length < MAX_PAGES) {
    const { tools, nextCursor = null } = (await client.request({ method: 'tools/list', params }, PAGE, options)).sent;
    if (!Array.isArray(tools))
      throw new ServerFault('answered `tools/list` without a list in `tools`. Fix its handler.');
    if (nestsDeeper({ tools }, MAX_NESTING)) {
      throw new ServerFault(
        `sent a tool that nests over ${MAX_NESTING} levels deep, which is the limit. Use \`$ref\`.`,
      );
    }
    pages.push(tools);
    if (nextCursor === null) return pages.flat();
    if (typeof nextCursor !== 'string') throw new ServerFault('gave a `nextCursor` that is not text. Fix its handler.');
    if (cursors.has(nextCursor)) {
      throw new ServerFault('gave the same `nextCursor` twice, so its list never ends. The last page must have none.');
    }
    cursors.add(nextCursor);
    params = { cursor: nextCursor };
  }
  throw new ServerFault(`has over ${figure(MAX_PAGES)} pages of tools. The last page must have no \`nextCursor\`.`);
}

function describeFailure(
  server: McpServer,
  connection: ServerConnection,
  error: unknown,
  redact: (text: string) => string,
): string {
  // Redacted before it is cut, so that no half of a secret is left.
  const linesOf = (text: string): string[] =>
    redact(stripVTControlCharacters(text))
      .split(/[\r\n]+/)
      .filter((line) => line.trim())
      .map((line) => visible(truncate(line.replaceAll('\t', '  '), SHOWN_LINE_LENGTH)));
  const address = 'url' in server ? server.url.replace(/[?#].*/s, '') : commandLine(masked(server));
  const what = error instanceof ServerFault ? error.message : (connection.explain(error) ?? explain(error));
  return [
    `The MCP server \`${linesOf(address).join(' ')}\` ${linesOf(what.replace(/\n\s*/g, ' ')).join(' ')}`,
    ...connection.output().flatMap(([heading, text]) => {
      const tail = linesOf(text).slice(-SHOWN_LINES);
      return tail.length > 0 ? [heading, ...tail.map((line) => `  ${line}`)] : [];
    }),
  ].join('\n');
}

function explain(error: unknown): string {
  if (error instanceof UnsupportedProtocolVersionError) {
    return `speaks only protocol revision ${listOf(error.supported)}, which Toolgauge does not. Update Toolgauge.`;
  }
  return error instanceof ProtocolError
    ? `answered with error ${error.code}. Look in its log for the cause: ${error.message}`
    : `broke the protocol. Check it against the MCP specification: ${messageOf(error)}`;
}
