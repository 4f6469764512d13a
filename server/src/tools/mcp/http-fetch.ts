import { fetch, type Dispatcher, type RequestInit as UndiciInit } from 'undici';
import { messageOf } from '../../base/errors';
import type { ByteBudget } from './connection';

/** No response came. The message is the reason. */
export class Unreachable extends Error {}

/** A request whose response counts against the budget, and ends where that is spent. */
export async function meteredFetch(
  address: string | URL,
  init: RequestInit | undefined,
  dispatcher: Dispatcher,
  budget: ByteBudget,
): Promise<Response> {
  const response = await fetch(address, { ...(init as UndiciInit), dispatcher }).catch((error: unknown) => {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    throw new Unreachable(messageOf(cause) || String((cause as NodeJS.ErrnoException).code));
  });
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, stream) => (budget.admits(chunk.length) ? stream.enqueue(chunk) : stream.terminate()),
  });
  // undici's types name Node's streams, which are the global ones.
  const body = response.body as ReadableStream<Uint8Array> | null;
  return new Response(body?.pipeThrough(meter), { status: response.status, headers: [...response.headers] });
}
