import type { CancellationToken, Connection } from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { ModelFault } from '../models/fault';
import type { Answer, Refusal, Requests } from '../protocol';

type Handler<M extends keyof Requests> = (
  params: Requests[M]['params'],
  signal: AbortSignal,
) => Promise<Requests[M]['result']> | Requests[M]['result'];

export function onRequest<M extends keyof Requests>(connection: Connection, method: M, handler: Handler<M>): void {
  connection.onRequest(method, async (params: Requests[M]['params'], token: CancellationToken) => {
    const cancel = new AbortController();
    if (token.isCancellationRequested) cancel.abort();
    token.onCancellationRequested(() => cancel.abort());
    return handler(params, cancel.signal);
  });
}

/** Any other error is a bug, and fails the request. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof ModelFault) return { cause: error.cause, message: error.message };
  if (error instanceof InputError) return { cause: 'input', message: error.message };
  throw error;
}

export async function answer<T>(work: () => Promise<T>): Promise<Answer<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { refusal: refusalOf(error) };
  }
}
