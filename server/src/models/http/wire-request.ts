import type { Model, ModelChoice, ModelRequest } from '../model';
import { inPromptMode } from '../prompted/prompt-mode';
import { parseSpec, resolveEndpoint, type Endpoint } from '../providers';
import { adaptationsBehind, type Adaptation } from './adaptations';
import { httpModel } from './http-model';
import type { Transport } from './transport';

/** A model that writes requests and reads replies as over HTTP, but hands them to `send`. */
export function modelOver(name: string, endpoint: Endpoint, send: Transport['send'], learned?: Adaptation[]): Model {
  const transport = { send, close: () => Promise.resolve() };
  const model = httpModel(`${endpoint.provider}:${name}`, name, endpoint, () => Promise.resolve(transport), learned);
  return inPromptMode(model, endpoint.api === 'prompt');
}

/** What is posted for a request once the provider has `forced` its changes. Nothing is sent. */
export function wireRequest(
  choice: ModelChoice,
  env: NodeJS.ProcessEnv,
  request: ModelRequest,
  forced: readonly string[],
): Promise<{ endpoint: Endpoint; path: string; body: string }> {
  const endpoint = resolveEndpoint(choice, env);
  return new Promise((resolve, reject) => {
    const record: Transport['send'] = (path, body = '') => {
      resolve({ endpoint, path, body });
      return Promise.reject(new Error('The request was only recorded.'));
    };
    modelOver(parseSpec(choice.model).name, endpoint, record, adaptationsBehind(forced, request))
      .complete(request, new AbortController().signal)
      .catch(reject);
  });
}
