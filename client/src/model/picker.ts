import { lm, QuickPickItemKind, window, type LanguageModelChat, type QuickPickItem } from 'vscode';
import { EDITOR, KNOWN_PROVIDERS } from '../../../server/src/protocol';
import type { Server } from '../server';
import { untilTrusted } from '../trust';
import { askCredentials } from './credentials';
import { editorModelName } from './editor-models';
import { nameFor, originOf, providerOf } from './endpoint';
import type { ModelSettings } from './models';
import { pickModelName } from './name-picker';

type ProviderItem = QuickPickItem & { provider?: string };

const BUILT_IN = [EDITOR, 'local', ...KNOWN_PROVIDERS.map(({ name }) => name)];
const EDITOR_CAVEAT = 'No key needed. The editor may alter schemas before the model sees them';

/** Sets up a model and makes it the current one. Undefined if the user backs out. */
export async function selectModel(models: ModelSettings, server: Server): Promise<string | undefined> {
  if (!(await untilTrusted('calls a model'))) return undefined;
  const provider = await pickProvider(models);
  if (provider === undefined) return undefined;
  const name = await (provider === EDITOR ? pickEditorModel() : pickModelName(provider, models, server));
  if (!name) return undefined;
  const model = `${provider}:${name}`;
  await models.setCurrent(model);
  return model;
}

/** Changes the key and headers of the current model's provider, or the drafting model's. False if the user backs out. */
export async function editCredentials(models: ModelSettings, server: Server): Promise<boolean> {
  const providers = new Set([models.current, models.drafter].flatMap((model) => (model ? providerOf(model) : [])));
  const items = [...providers]
    .map((provider) => models.connection(provider))
    .filter(({ origin }) => origin)
    .map((connection) => ({ connection, label: connection.provider, description: connection.origin }));
  if (items.length === 0) return (await selectModel(models, server)) !== undefined;
  const picked =
    items.length > 1 ? await window.showQuickPick(items, { title: 'Whose key?', ignoreFocusOut: true }) : items[0];
  return picked !== undefined && askCredentials(picked.connection);
}

async function pickProvider(models: ModelSettings): Promise<string | undefined> {
  const items = lm.selectChatModels().then((inEditor) => providerItems(models, inEditor));
  const picked = await window.showQuickPick(items, {
    title: 'Select Model',
    placeHolder: models.current ? `Now ${models.current}. Pick a provider` : 'Where does the model run?',
    ignoreFocusOut: true,
  });
  if (!picked) return undefined;
  const { provider } = picked;
  if (provider === undefined) return addEndpoint(models);

  if (models.connection(provider).needsAddress) {
    const known = KNOWN_PROVIDERS.find(({ name }) => name === provider);
    const baseUrl = await askAddress(
      `Endpoint of ${picked.label}`,
      known?.exampleAddress ?? '',
      known?.regional ? 'The address of your region.' : "Your resource's address.",
    );
    if (baseUrl === undefined) return undefined;
    await models.changeEndpoint(provider, { baseUrl });
  }
  const connection = models.connection(provider);
  return !(await connection.lacksKey()) || (await askCredentials(connection)) ? provider : undefined;
}

function providerItems(models: ModelSettings, inEditor: readonly LanguageModelChat[]): ProviderItem[] {
  const vendors = [...new Set(inEditor.map(({ vendor }) => vendor))].join(', ');
  const item = (provider: string, label = provider): ProviderItem => ({
    provider,
    label,
    description: models.endpoints.get(provider)?.baseUrl ?? models.connection(provider).origin,
  });
  return [
    ...(vendors
      ? [{ provider: EDITOR, label: "VS Code's own models", description: vendors, detail: EDITOR_CAVEAT }]
      : []),
    ...KNOWN_PROVIDERS.map(({ name, label }) => item(name, label)),
    { label: 'compatible endpoints', kind: QuickPickItemKind.Separator },
    ...[...models.endpoints.keys()].filter((name) => !BUILT_IN.includes(name)).map((name) => item(name)),
    { label: '$(add) Another OpenAI-compatible endpoint…', detail: 'vLLM, llama.cpp, LM Studio, LiteLLM or a gateway' },
  ];
}

async function pickEditorModel(): Promise<string | undefined> {
  const items = (await lm.selectChatModels()).map((model) => ({
    label: model.name,
    description: editorModelName(model),
  }));
  const picked = await window.showQuickPick(items, {
    title: 'Model of VS Code',
    placeHolder: "Each trial is one request, and counts against your plan's allowance",
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  return picked?.description;
}

async function addEndpoint(models: ModelSettings): Promise<string | undefined> {
  const baseUrl = await askAddress(
    'Base URL of the endpoint',
    'http://localhost:8000/v1',
    'The part before /chat/completions.',
  );
  if (baseUrl === undefined) return undefined;

  const known = [...models.endpoints].find(([, endpoint]) => endpoint?.baseUrl === baseUrl)?.[0];
  // A built-in name would bring that provider's key from the environment along.
  const taken = [...models.endpoints.keys(), ...BUILT_IN];
  const connection = known ? models.connection(known) : models.connection(nameFor(baseUrl, taken), { baseUrl });
  if (!(await askCredentials(connection))) return undefined;
  if (!known) await models.changeEndpoint(connection.provider, { baseUrl });
  return connection.provider;
}

async function askAddress(title: string, placeHolder: string, prompt: string): Promise<string | undefined> {
  const typed = await window.showInputBox({
    title,
    placeHolder,
    prompt,
    ignoreFocusOut: true,
    validateInput: (text) => (originOf(text.trim()) ? undefined : 'Give a URL that starts with http:// or https://.'),
  });
  return typed?.trim();
}
