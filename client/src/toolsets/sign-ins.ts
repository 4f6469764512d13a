import { env, EventEmitter, Uri, window, workspace, type SecretStorage } from 'vscode';
import type { SignInRequests } from '../../../server/src/protocol';
import { plain } from '../notify';

/** One secret holds them all, since the oldest VS Code that we run in cannot list its secrets. */
const KEY = 'mcp-sign-ins';
const SIGN_IN = 'Sign In';

type Grant = SignInRequests['toolgauge/saveGrant']['params']['grant'];
export type SignInHandlers = {
  [M in keyof SignInRequests]: (params: SignInRequests[M]['params']) => Promise<SignInRequests[M]['result']>;
};

/** The editor's part in signing in to MCP servers: the dialog, the browser, and the grants by their server's URL. */
export class SignIns {
  private readonly declines = new EventEmitter<void>();
  readonly onDecline = this.declines.event;
  private written: Promise<unknown> = Promise.resolve();

  constructor(private readonly secrets: SecretStorage) {}

  readonly handlers: SignInHandlers = {
    'toolgauge/offerSignIn': async ({ server, page, callback }) => {
      const detail = `${server}\n\nYour browser opens a page of ${page}. The tokens stay in VS Code's secret storage until you sign out, and are used for this server only.`;
      const title = 'Sign in to this MCP server?';
      if (workspace.isTrusted && (await window.showInformationMessage(title, { modal: true, detail }, SIGN_IN))) {
        // In a remote window, this forwards the port.
        return (await env.asExternalUri(Uri.parse(callback))).toString(true);
      }
      this.declines.fire();
      return null;
    },
    'toolgauge/openSignIn': async ({ url }) => env.openExternal(Uri.parse(url)),
    'toolgauge/loadGrant': async ({ url }) => (workspace.isTrusted && (await this.grants()).get(url)) || null,
    'toolgauge/saveGrant': ({ url, grant }) => this.change((grants) => grants.set(url, grant)),
  };

  async signOut(): Promise<void> {
    // A query may hold a key.
    const items = [...(await this.grants()).keys()].map((url) => ({ label: url.replace(/\?.*/s, '?…'), url }));
    if (items.length === 0) return void window.showInformationMessage('You are signed in to no MCP server.');
    const picked = await window.showQuickPick(items, { title: 'Sign Out of MCP Server' });
    if (!picked) return;
    await this.change((grants) => grants.delete(picked.url));
    void window.showInformationMessage(plain(`Signed out of ${picked.label}`));
  }

  private async grants(): Promise<Map<string, Grant>> {
    return new Map(JSON.parse((await this.secrets.get(KEY)) ?? '[]') as [string, Grant][]);
  }

  /** One at a time, so that none undoes another. */
  private change(edit: (grants: Map<string, Grant>) => unknown): Promise<null> {
    const done = this.written.then(async () => {
      const grants = await this.grants();
      edit(grants);
      await this.secrets.store(KEY, JSON.stringify([...grants]));
      return null;
    });
    this.written = done.catch(() => undefined);
    return done;
  }
}
