import {
  Client,
  isJSONRPCResultResponse,
  ProtocolError,
  SdkHttpError,
  type RequestOptions,
  type Transport,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import { version } from '../../../../package.json';
import { nestsDeeper, type Json, type JsonObject } from '../../base/json';
import { MAX_NESTING } from '../../base/syntax/tree';
import { figure } from '../../base/text';
import { ServerFault } from './connection';

const MAX_PAGES = 1000;

/** A result of a client that `connect` gave. */
export const AS_SENT = z.object({ sent: z.custom<JsonObject>() });

/** The client declares no capability, and so declines sampling, elicitation and roots. */
export async function connect(transport: Transport, mode: 'legacy' | 'auto', options: RequestOptions): Promise<Client> {
  const client = new Client({ name: 'toolgauge', version }, { versionNegotiation: { mode } });
  await client.connect(transport, options);
  // The client would refuse a whole result for one faulty part. So it gets an empty one, with the real one beside it.
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (!isJSONRPCResultResponse(message)) return deliver?.(message, extra);
    const empty = { resultType: 'complete', ttlMs: 0, cacheScope: 'private', tools: [], content: [] };
    deliver?.({ ...message, result: { ...empty, sent: message.result } }, extra);
  };
  return client;
}

/** Whether the handshake was refused as it is by a server that speaks only 2026-07-28 or later. */
export function mayBeTooNew(error: unknown): boolean {
  return error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404].includes(error.data.status));
}

export async function readPages(client: Client, options: RequestOptions): Promise<Json[]> {
  if (!client.getServerCapabilities()?.tools) {
    throw new ServerFault('has no `tools` capability. Check that it registers its tools before it connects.');
  }
  const pages: Json[][] = [];
  const cursors = new Set<string>();
  let params: { cursor?: string } = {};
  while (pages.length < MAX_PAGES) {
    const { tools, nextCursor = null } = (await client.request({ method: 'tools/list', params }, AS_SENT, options))
      .sent;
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
