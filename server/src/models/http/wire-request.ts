import type { Adaptation } from '../adaptation';
import type { Model, ModelChoice, ModelRequest } from '../model';
import { inPromptMode } from '../prompted/prompt-mode';
import { resolveEndpoint, type Endpoint } from '../endpoint';
import type { Client, Received } from './client';
import { httpModel } from './http-model';
import { remediesById } from './remedies';

export type Send = (path: string, body: string) => Promise<Received>;

/** A model that writes requests and reads replies as over HTTP, but hands them to `send`. */
export function modelOver(spec: string, endpoint: Endpoint, send: Send, learned?: Adaptation[]): Model {
  const client: Pick<Client, 'create' | 'close'> = {
    create: (_, { path, body }) => send(path, body),
    close: () => Promise.resolve(),
  };
  const model = httpModel(spec, endpoint, () => Promise.resolve(client), learned);
  return inPromptMode(model, endpoint.isPrompted);
}

/** What is posted for a request with the `adaptations` that its reply records. Nothing is sent. */
export function wireRequest(
  choice: ModelChoice,
  env: NodeJS.ProcessEnv,
  request: ModelRequest,
  adaptations: readonly string[],
): Promise<{ endpoint: Endpoint; path: string; body: string }> {
  const endpoint = resolveEndpoint(choice, env);
  return new Promise((resolve, reject) => {
    const record: Send = (path, body) => {
      resolve({ endpoint, path, body });
      return Promise.reject(new Error('The request was only recorded.'));
    };
    modelOver(choice.model, endpoint, record, remediesById(adaptations))
      .complete(request, new AbortController().signal)
      .catch(reject);
  });
}
