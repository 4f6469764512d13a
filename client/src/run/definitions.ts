import { window } from 'vscode';
import { valueOrTell } from './refusal';
import { plural } from '../../../server/src/base/text';
import type { Selection, Sources } from '../../../server/src/protocol';
import { isServerDocument } from '../documents';
import { plain } from '../notify';
import type { Server } from '../server';
import type { McpServers } from '../toolsets/mcp-servers';

const AS_READ = 'as read';
const HOW_TO_DECLARE = 'For exact definitions, declare the server in .vscode/mcp.json, .cursor/mcp.json or .mcp.json';

/** Settles whose definitions a run probes: those read from the source, or those that a server lists. */
export class Definitions {
  /** For toolsets with partial tools: a server's uri, or `AS_READ`. */
  private readonly choices = new Map<string, string>();

  constructor(
    private readonly server: Server,
    private readonly mcpServers: McpServers,
  ) {}

  /** The selection to run, its server freshly listed if it has one. Undefined if there is to be no run. */
  async settle({ server: earlier, ...selection }: Selection): Promise<Selection | undefined> {
    const sources = valueOrTell(await this.server.request('toolgauge/sources', selection));
    if (!sources) return undefined;
    const { server, partial } = sources;
    if (!server) return partial.length > 0 ? this.settlePartial(selection, sources) : selection;
    if (await this.mcpServers.list(server)) return { ...selection, server: server.uri };
    if (selection.live || isServerDocument(selection.uri)) return undefined;

    const caveat = partial.length > 0 ? `, where ${plural(partial.length, 'definition')} can be read only in part` : '';
    const offer = `${server.name} was not listed. Run on the tools in the source${caveat}?`;
    return (await window.showInformationMessage(plain(offer), 'Run on Source')) ? selection : undefined;
  }

  forgetChoices(): void {
    this.choices.clear();
  }

  private async settlePartial(selection: Selection, sources: Sources): Promise<Selection | undefined> {
    // A server that is declared later is worth asking again for.
    const key = JSON.stringify([await this.toolsetOf(selection.uri), sources.servers.map(({ uri }) => uri)]);
    const choice = this.choices.get(key) ?? (await askForSource(sources));
    if (choice === undefined) return undefined;

    const server = sources.servers.find(({ uri }) => uri === choice);
    if (server && !(await this.mcpServers.list(server))) {
      this.choices.delete(key);
      return undefined;
    }
    this.choices.set(key, choice);
    return { ...selection, server: server?.uri };
  }

  /** The lenses of one toolset name any of its files. */
  private async toolsetOf(uri: string): Promise<string> {
    const toolsets = await this.server.request('toolgauge/toolsets', {});
    return toolsets.find(({ tools }) => tools.some(({ location }) => location.uri === uri))?.uri ?? uri;
  }
}

async function askForSource({ partial, servers }: Sources): Promise<string | undefined> {
  const fromServers = servers.map(({ uri, name, shown }) => ({
    label: `$(server) Use the exact definitions of ${name}`,
    detail: shown.split('\n')[0],
    choice: uri,
  }));
  const asRead = {
    label: '$(file-code) Run as read',
    detail: servers.length > 0 ? 'The model is offered only the parts that could be read' : HOW_TO_DECLARE,
    choice: AS_READ,
  };
  const picked = await window.showQuickPick([...fromServers, asRead], {
    title: `${plural(partial.length, 'definition')} can be read only in part. Your choice holds until Refresh Toolsets`,
    placeHolder: `Partial: ${partial.join(', ')}`,
    ignoreFocusOut: true,
  });
  return picked?.choice;
}
