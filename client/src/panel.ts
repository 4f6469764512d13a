import { randomUUID } from 'node:crypto';
import { commands, EventEmitter, Uri, window, type Disposable, type Webview, type WebviewView } from 'vscode';
import { applyUpdate, EMPTY_STATE, type Action, type PanelState, type Update } from '../../media/src/messages';

const VIEW_ID = 'toolgauge.results';

/** Hosts the side panel and holds its state, since VS Code discards a hidden view's page. */
export class Panel implements Disposable {
  private readonly actions = new EventEmitter<Action>();
  readonly onAction = this.actions.event;
  private readonly registration: Disposable;
  private view?: WebviewView;
  private current = EMPTY_STATE;

  constructor(private readonly extensionUri: Uri) {
    this.registration = window.registerWebviewViewProvider(VIEW_ID, { resolveWebviewView: (view) => this.fill(view) });
  }

  get state(): PanelState {
    return this.current;
  }

  get visible(): boolean {
    return this.view?.visible ?? false;
  }

  set(state: Partial<PanelState>): void {
    this.update({ type: 'set', state });
  }

  update(update: Update): void {
    this.current = applyUpdate(this.current, update);
    if (this.visible) void this.view?.webview.postMessage(update);
  }

  async show(): Promise<void> {
    await commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
  }

  dispose(): void {
    this.registration.dispose();
  }

  private fill(view: WebviewView): void {
    const dist = Uri.joinPath(this.extensionUri, 'dist');
    this.view = view;
    view.onDidDispose(() => (this.view = undefined));
    view.webview.onDidReceiveMessage((action: Action) => {
      if (action.type === 'ready') this.set(this.current);
      this.actions.fire(action);
    });
    view.webview.options = { enableScripts: true, localResourceRoots: [dist] };
    view.webview.html = page(view.webview, dist);
  }
}

function page(webview: Webview, dist: Uri): string {
  const nonce = randomUUID();
  const asset = (name: string): string => webview.asWebviewUri(Uri.joinPath(dist, name)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Toolgauge</title>
    <link rel="stylesheet" href="${asset('panel.css')}">
  </head>
  <body>
    <script nonce="${nonce}" src="${asset('panel.js')}"></script>
  </body>
</html>`;
}
