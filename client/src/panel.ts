import { randomUUID } from 'node:crypto';
import {
  commands,
  EventEmitter,
  Uri,
  window,
  type Disposable,
  type LogOutputChannel,
  type Webview,
  type WebviewView,
} from 'vscode';
import {
  applyUpdate,
  EMPTY_STATE,
  type PanelAction,
  type PanelState,
  type Route,
  type Update,
} from '../../media/src/messages';
import { parseAction } from './run/action-format';

const VIEW_ID = 'toolgauge.results';

/** Hosts the side panel and holds its state, since VS Code discards a hidden view's page. */
export class Panel implements Disposable {
  private readonly actions = new EventEmitter<PanelAction>();
  readonly onAction = this.actions.event;
  private readonly registration: Disposable;
  private view?: WebviewView;
  private current = EMPTY_STATE;
  /** The page has the state, and so needs only its changes. */
  private isFilled = false;
  /** Where to take the reader once there is a page. */
  private destination?: Route;

  constructor(
    private readonly extensionUri: Uri,
    private readonly log: LogOutputChannel,
  ) {
    this.registration = window.registerWebviewViewProvider(VIEW_ID, { resolveWebviewView: (view) => this.load(view) });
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
    if (this.isFilled) void this.view?.webview.postMessage(update);
  }

  navigate(route: Route): void {
    if (this.isFilled) this.update({ type: 'navigate', route });
    else this.destination = route;
  }

  /** Gives a new page the whole state. */
  fill(): void {
    const { destination } = this;
    this.isFilled = this.visible;
    this.destination = undefined;
    this.set(this.current);
    if (destination) this.navigate(destination);
  }

  async show(): Promise<void> {
    await commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
  }

  dispose(): void {
    this.registration.dispose();
  }

  private load(view: WebviewView): void {
    const dist = Uri.joinPath(this.extensionUri, 'dist');
    this.view = view;
    this.isFilled = false;
    view.onDidChangeVisibility(() => (this.isFilled &&= view.visible));
    view.onDidDispose(() => {
      this.view = undefined;
      this.isFilled = false;
    });
    view.webview.onDidReceiveMessage((message: unknown) => {
      const action = parseAction(message, this.current);
      if (action) this.actions.fire(action);
      else this.log.warn('The panel sent a message that is no action, or that names an unknown run. It was ignored.');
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
