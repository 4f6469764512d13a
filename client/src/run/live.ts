import { window } from 'vscode';
import type { Asking, LiveConsent, LiveMode, Selection } from '../../../server/src/protocol';
import { plain } from '../notify';
import type { Server } from '../server';
import type { McpServers } from '../toolsets/mcp-servers';
import { consentDialog, MODE_CHOICES, noToolToCall } from './live-words';
import { valueOrTell } from './refusal';

export async function pickLiveMode(): Promise<LiveMode | undefined> {
  const picked = await window.showQuickPick(MODE_CHOICES, {
    title: 'Benchmark Live',
    placeHolder: 'Which tools of the server may be called? You see them before any is',
    ignoreFocusOut: true,
  });
  return picked?.mode;
}

/** The user's consent to calls of real tools. Only the dialog gives it, and it goes with the window. */
export class LiveConsents {
  private readonly given = new Set<string>();

  constructor(
    private readonly server: Server,
    private readonly mcpServers: McpServers,
  ) {}

  /** The selection's server must have been listed. Undefined if the user declines, or has been told why not. */
  async obtain(selection: Selection, mode: LiveMode, { model, draftModel }: Asking): Promise<LiveConsent | undefined> {
    const offer = valueOrTell(await this.server.request('toolgauge/callable', { selection, mode }));
    if (!offer) return undefined;
    const { server, tools } = offer;
    if (tools.length === 0) {
      void window.showWarningMessage(plain(noToolToCall(server.name)));
      return undefined;
    }
    const terms = { mode, uri: server.uri, shown: server.shown, tools };
    const readers = draftModel ? [model, draftModel] : [model];
    const key = JSON.stringify([terms, readers.map((each) => [each.model, each.baseUrl])]);
    if (!this.given.has(key)) {
      const models = readers.map((each) => each.model);
      const { title, detail, button } = consentDialog(server.name, terms, models);
      if ((await window.showWarningMessage(title, { modal: true, detail }, button)) !== button) return undefined;
      this.given.add(key);
    }
    return { ...terms, inputs: this.mcpServers.inputsOf(server) };
  }
}
