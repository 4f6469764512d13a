import { window } from 'vscode';
import type { Api } from '../../../server/src/models/model';
import { plain } from '../notify';
import { providerOf } from './endpoint';
import type { ModelSettings } from './models';

const APIS: { api: Api | undefined; label: string; detail: string }[] = [
  { api: undefined, label: 'Automatic', detail: "The provider's own API, and Chat Completions for other servers" },
  { api: 'chat', label: 'Chat Completions', detail: 'Tools go to /chat/completions' },
  { api: 'responses', label: 'Responses', detail: 'Tools go to /responses' },
  { api: 'messages', label: 'Messages', detail: "Anthropic's own API: tools go to /v1/messages" },
  { api: 'gemini', label: 'generateContent', detail: "Gemini's own API" },
  { api: 'converse', label: 'Converse', detail: "Amazon Bedrock's own API" },
  {
    api: 'prompt',
    label: 'Prompt mode',
    detail: 'For models without tool calling: the tools are written into the prompt',
  },
];

export function apiLabel(api: Api | undefined): string | undefined {
  return APIS.find((each) => each.api === api)?.label;
}

/** Sets the API for all of a provider's models, unless the user backs out. */
export async function pickApi(provider: string, models: ModelSettings): Promise<void> {
  const picked = await window.showQuickPick(APIS, { title: `API of ${provider}`, ignoreFocusOut: true });
  if (picked) await models.changeEndpoint(provider, { api: picked.api });
}

/** Sets prompt mode for the current model's provider. False if there is no such model. */
export async function usePromptMode(models: ModelSettings): Promise<boolean> {
  if (models.current === undefined) return false;
  const provider = providerOf(models.current);
  await models.changeEndpoint(provider, { api: 'prompt' });
  // It outlasts this model, and would skew the figures of one that does have tool calling.
  void window.showInformationMessage(
    plain(`Prompt mode is on for all models of ${provider}. Select Model changes it back.`),
  );
  return true;
}
