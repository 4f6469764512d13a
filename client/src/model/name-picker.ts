import { CancellationTokenSource, window, type QuickPickItem } from 'vscode';
import { messageOf } from '../../../server/src/base/errors';
import type { Server } from '../server';
import { apiLabel, pickApi } from './api-picker';
import { askCredentials } from './credentials';
import type { ModelSettings } from './models';

const SET_KEY: QuickPickItem = { label: '$(key) Set the key and headers…', alwaysShow: true };

/** Offers the models that the provider lists. Any other name can be typed, as some servers list none. */
export async function pickModelName(
  provider: string,
  models: ModelSettings,
  server: Server,
): Promise<string | undefined> {
  const connection = models.connection(provider);
  const choice = await connection.choose(`${provider}:`);
  const setApi = { label: '$(settings) Change the API…', description: apiLabel(choice.api), alwaysShow: true };
  const listing = new CancellationTokenSource();
  const picker = window.createQuickPick();
  let listed: QuickPickItem[] = [];
  let setKey = SET_KEY;

  const refresh = (): void => {
    const typed = picker.value.trim();
    const isNew = typed !== '' && !listed.some((item) => item.label === typed);
    picker.items = [
      ...listed,
      ...(isNew ? [{ label: typed, description: 'Use this name' }] : []),
      ...(connection.origin && !typed ? [setKey] : []),
      ...(typed ? [] : [setApi]),
    ];
  };
  const list = async (): Promise<string | undefined> => {
    const answer = await server.request('toolgauge/listModels', choice, listing.token);
    if ('refusal' in answer) return answer.refusal.message;
    listed = answer.value.map((label) => ({ label }));
    return undefined;
  };
  void list()
    .catch(messageOf)
    .then((problem) => {
      if (listing.token.isCancellationRequested) return;
      picker.busy = false;
      picker.placeholder =
        listed.length > 0 ? 'Pick a model, or type its name' : "No models listed. Type the model's name";
      if (problem && connection.origin) setKey = { ...SET_KEY, detail: problem };
      else if (problem) picker.placeholder = `${problem} Or type the model's name`;
      refresh();
    });

  picker.title = `Model of ${provider}`;
  picker.placeholder = 'Listing models…';
  picker.busy = picker.ignoreFocusOut = true;
  picker.onDidChangeValue(refresh);
  const picked = await new Promise<QuickPickItem | undefined>((resolve) => {
    picker.onDidAccept(() => {
      if (picker.selectedItems[0]) resolve(picker.selectedItems[0]);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  listing.cancel();
  picker.dispose();

  if (picked?.label === setApi.label) await pickApi(provider, models);
  else if (picked?.label !== SET_KEY.label) return picked?.label;
  else if (!(await askCredentials(connection))) return undefined;
  return pickModelName(provider, models, server);
}
