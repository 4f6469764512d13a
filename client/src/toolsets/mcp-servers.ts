import {
  EventEmitter,
  ProgressLocation,
  Uri,
  window,
  workspace,
  type Disposable,
  type TextDocumentContentProvider,
} from 'vscode';
import { valueOrTell } from '../run/refusal';
import { messageOf } from '../../../server/src/base/errors';
import { COMMANDS, SERVER_SCHEME, type Selection, type ServerItem } from '../../../server/src/protocol';
import { plain } from '../notify';
import type { Server } from '../server';
import { untilTrusted } from '../trust';
import type { SignIns } from './sign-ins';

export const LIST_TOOLS = COMMANDS.listTools;

/** A JSON string, since it stands in a JSON document. */
const NOT_LISTED = '"This server is not listed yet. Choose List Tools, above."\n';

type Inputs = Record<string, string>;

/** Reaches the workspace's MCP servers with the user's consent, and shows what they listed as read-only documents. */
export class McpServers implements TextDocumentContentProvider, Disposable {
  private readonly listings = new EventEmitter<Uri>();
  readonly onDidChange = this.listings.event;
  private readonly registration = workspace.registerTextDocumentContentProvider(SERVER_SCHEME, this);
  /** Both are keyed by `identityOf`, and last as long as the window. */
  private readonly consents = new Set<string>();
  private readonly inputs = new Map<string, Inputs>();

  private readonly watch: Disposable;

  constructor(
    private readonly server: Server,
    private readonly signIns: SignIns,
  ) {
    // A listing goes when its server's entry changes.
    this.watch = server.onChange(() => {
      for (const { uri } of workspace.textDocuments) if (uri.scheme === SERVER_SCHEME) this.listings.fire(uri);
    });
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    return (await this.server.request('toolgauge/serverText', { uri: uri.toString() })) ?? NOT_LISTED;
  }

  /** Lists the server that a selection names, as it is declared now, and opens its tools. */
  async open(selection: Selection | undefined): Promise<void> {
    if (!selection) return;
    const { server } = valueOrTell(await this.server.request('toolgauge/sources', selection)) ?? {};
    // Whoever asks from the server's source sees its tools there.
    const isInSource =
      selection.uri === window.activeTextEditor?.document.uri.toString() && selection.uri !== server?.uri;
    if (server && (await this.list(server)) && !isInSource) await window.showTextDocument(Uri.parse(server.uri));
  }

  /** Asks a server for its tools afresh. False if the user would not have that, or has been told why it failed. */
  async list(item: ServerItem): Promise<boolean> {
    if (!(await untilTrusted('reaches an MCP server')) || !(await this.consent(item))) return false;
    const identity = identityOf(item);
    const inputs = this.inputs.get(identity) ?? (await askInputs(item));
    if (!inputs) return false;

    // Only values that worked are kept, so that a mistyped one is asked for again.
    this.inputs.delete(identity);
    const outcome = await this.request(item, inputs);
    if (outcome === 'cancelled') return false;
    this.listings.fire(Uri.parse(item.uri));
    if (outcome === 'listed') {
      this.inputs.set(identity, inputs);
      return true;
    }
    // A notification would run the lines of the server's stderr together, and cut them short.
    await window.showErrorMessage(`The tools of “${item.name}” could not be listed`, {
      modal: true,
      detail: outcome.failure,
    });
    return false;
  }

  /** The values that the server was last listed with. */
  inputsOf(item: ServerItem): Inputs {
    return this.inputs.get(identityOf(item)) ?? {};
  }

  dispose(): void {
    this.registration.dispose();
    this.watch.dispose();
  }

  private async consent(item: ServerItem): Promise<boolean> {
    if (this.consents.has(identityOf(item))) return true;
    const detail = `${item.shown}\n\nToolgauge runs this command or connects to this URL, asks for the list of tools, and disconnects. Listing calls no tool. A live run asks you first.`;
    if (
      !(await window.showWarningMessage(`Reach the MCP server “${item.name}”?`, { modal: true, detail }, 'List Tools'))
    ) {
      return false;
    }
    this.consents.add(identityOf(item));
    return true;
  }

  private request(
    { uri, name, shown }: ServerItem,
    inputs: Inputs,
  ): Thenable<'listed' | 'cancelled' | { failure: string }> {
    const title = plain(`Listing the tools of ${name}`);
    return window.withProgress(
      { location: ProgressLocation.Notification, title, cancellable: true },
      async (_, token) => {
        // Whoever declines to sign in needs no dialog that says so.
        const declined = new AbortController();
        const listener = this.signIns.onDecline(() => declined.abort());
        const failure = await this.server.request('toolgauge/listServer', { uri, shown, inputs }, token).then(
          (answer) => ('refusal' in answer ? answer.refusal.message : undefined),
          (error: unknown) => `The language server failed: ${messageOf(error)}`,
        );
        listener.dispose();
        if (token.isCancellationRequested || (declined.signal.aborted && failure)) return 'cancelled';
        return failure === undefined ? 'listed' : { failure };
      },
    );
  }
}

/** A declaration that has been edited is another server: it gets neither the old consent nor the old passwords. */
function identityOf({ uri, shown }: ServerItem): string {
  return JSON.stringify([uri, shown]);
}

async function askInputs({ name, inputs }: ServerItem): Promise<Inputs | undefined> {
  const values = new Map<string, string>();
  for (const { id, description, password } of inputs) {
    const value = await window.showInputBox({
      title: `${name}: ${id}`,
      prompt: plain(description ?? 'The server needs this value. It is kept until the window closes.'),
      password,
      ignoreFocusOut: true,
    });
    if (value === undefined) return undefined;
    values.set(id, value);
  }
  return Object.fromEntries(values);
}
