import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { Server } from '../server';
import { untilTrusted } from '../trust';
import { askCredentials } from './credentials';
import { nameFor, originOf, providerOf, type Connection } from './endpoint';
import type { Models } from './models';
import { pickModelName } from './name-picker';

const BUILT_IN = [
  { provider: 'openai', label: 'OpenAI' },
  { provider: 'ollama', label: 'Ollama' },
];

/** Sets up a model and makes it the current one. Undefined if the user backs out. */
export async function selectModel(models: Models, server: Server): Promise<string | undefined> {
  if (!(await untilTrusted('calls a model'))) return undefined;
  const connection = await pickProvider(models);
  const name = connection && (await pickModelName(connection, server));
  if (!name) return undefined;
  const model = `${connection.provider}:${name}`;
  await models.setCurrent(model);
  return model;
}

/** Changes the key and headers of the current model's provider. False if the user backs out. */
export async function editCredentials(models: Models, server: Server): Promise<boolean> {
  const connection = models.current ? models.connection(providerOf(models.current)) : undefined;
  return connection?.origin ? askCredentials(connection) : (await selectModel(models, server)) !== undefined;
}

async function pickProvider(models: Models): Promise<Connection | undefined> {
  const { endpoints } = models;
  const items: (QuickPickItem & { provider?: string })[] = [
    ...[...endpoints].map(([provider, endpoint]) => ({ provider, label: provider, description: endpoint?.baseUrl })),
    ...BUILT_IN.filter(({ provider }) => !endpoints.has(provider)).map((item) => ({
      ...item,
      description: models.connection(item.provider).origin,
    })),
    { label: '', kind: QuickPickItemKind.Separator },
    { label: '$(add) Another OpenAI-compatible endpoint…', detail: 'vLLM, llama.cpp, LM Studio, LiteLLM or a gateway' },
  ];
  const picked = await window.showQuickPick(items, {
    title: 'Select Model',
    placeHolder: models.current ? `Now ${models.current}. Pick a provider` : 'Where does the model run?',
    ignoreFocusOut: true,
  });
  if (!picked) return undefined;
  if (picked.provider === undefined) return addEndpoint(models);

  const connection = models.connection(picked.provider);
  const hasKey =
    (await connection.credentials()).apiKey ?? (picked.provider === 'openai' && process.env.OPENAI_API_KEY);
  return !connection.needsKey || hasKey || (await askCredentials(connection)) ? connection : undefined;
}

async function addEndpoint(models: Models): Promise<Connection | undefined> {
  const typed = await window.showInputBox({
    title: 'Base URL of the endpoint',
    placeHolder: 'http://localhost:8000/v1',
    prompt: 'The part before /chat/completions.',
    ignoreFocusOut: true,
    validateInput: (text) => (originOf(text.trim()) ? undefined : 'Give a URL that starts with http:// or https://.'),
  });
  if (typed === undefined) return undefined;

  const baseUrl = typed.trim();
  const known = [...models.endpoints].find(([, endpoint]) => endpoint?.baseUrl === baseUrl)?.[0];
  // A built-in name would bring that provider's key from the environment along.
  const taken = [...models.endpoints.keys(), ...BUILT_IN.map(({ provider }) => provider)];
  const connection = known ? models.connection(known) : models.connection(nameFor(baseUrl, taken), { baseUrl });
  if (!(await askCredentials(connection))) return undefined;
  if (!known) await models.addEndpoint(connection.provider, { baseUrl });
  return connection;
}
