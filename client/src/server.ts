import {
  CancellationTokenSource,
  Disposable,
  EventEmitter,
  workspace,
  type CancellationToken,
  type LogOutputChannel,
  type TextDocument,
} from 'vscode';
import type { ErrorHandler, LanguageClient } from 'vscode-languageclient/node';
import { messageOf } from '../../server/src/base/errors';
import { ASK_EDITOR_MODEL, SAVE_EDIT, type Notifications, type Requests } from '../../server/src/protocol';
import { DOCUMENTS, needsServer } from './documents';
import { askEditorModel } from './model/editor-models';
import { editorUri } from './rule-docs';
import { saveEdit, savingConfig } from './run/edits';
import { ServerStopped } from './run/refusal';
import type { SignInHandlers } from './toolsets/sign-ins';

const NEVER_CANCELLED = new CancellationTokenSource().token;
/** A document that is being edited is searched for tools only in a pause this long. */
const TYPING_PAUSE_MS = 300;
const KEEPS_STOPPING = "Toolgauge's language server keeps stopping. It starts again with your next Toolgauge command.";

/** VS Code's proxy settings, for the server's process. The user's own only: a workspace must not reroute requests. */
function proxyVariables(): Record<string, string> {
  const http = workspace.getConfiguration('http');
  const proxy = http.inspect<string>('proxy')?.globalValue;
  const direct = http.inspect<string[]>('noProxy')?.globalValue?.join();
  return { ...(proxy && { http_proxy: proxy, https_proxy: proxy }), ...(direct && { no_proxy: direct }) };
}

/** The language server, started at its first use, with the typed messages of protocol.ts. */
export class Server {
  private readonly runEvents = new EventEmitter<Notifications['toolgauge/runEvent']>();
  readonly onRunEvent = this.runEvents.event;
  private readonly changes = new EventEmitter<void>();
  /** The workspace's toolsets may have changed. */
  readonly onChange = this.changes.event;
  private client?: Promise<LanguageClient>;
  /** The client no longer restarts a server that has crashed too often. Typing does not either, but a request does. */
  private hasGivenUp = false;

  constructor(
    private readonly module: string,
    private readonly log: LogOutputChannel,
    private readonly signIn: SignInHandlers,
  ) {}

  startWhenNeeded(): Disposable[] {
    const consider = (document: TextDocument): void => {
      if (this.client || !needsServer(document)) return;
      this.log.info(`Starting the language server for ${workspace.asRelativePath(document.uri)}.`);
      this.started().catch((error: unknown) => this.log.error(messageOf(error)));
    };
    const edited = new Set<TextDocument>();
    let pause: NodeJS.Timeout | undefined;
    const considerInPause = (document: TextDocument): void => {
      if (this.client) return;
      edited.add(document);
      clearTimeout(pause);
      pause = setTimeout(() => {
        edited.forEach(consider);
        edited.clear();
      }, TYPING_PAUSE_MS);
    };
    workspace.textDocuments.forEach(consider);
    return [
      workspace.onDidOpenTextDocument(consider),
      workspace.onDidChangeTextDocument(({ document }) => considerInPause(document)),
      new Disposable(() => clearTimeout(pause)),
    ];
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M]['params'],
    token: CancellationToken = NEVER_CANCELLED,
  ): Promise<Requests[M]['result']> {
    const client = await this.started();
    try {
      return await client.sendRequest(method, params, token);
    } catch (error) {
      const { ErrorCodes, ResponseError } = await import('vscode-languageclient/node');
      const lost = [ErrorCodes.PendingResponseRejected, ErrorCodes.ConnectionInactive, ErrorCodes.MessageWriteError];
      throw error instanceof ResponseError && lost.some((code) => code === error.code) ? new ServerStopped() : error;
    }
  }

  async stop(): Promise<void> {
    await (await this.client)?.stop();
  }

  /** Starts a new client too, so that it reads the proxy settings again and recovers from a failed start. */
  async restart(): Promise<void> {
    this.log.info('Restarting the language server.');
    this.hasGivenUp = false;
    const stopped = this.stop().catch((error: unknown) => this.log.warn(messageOf(error)));
    await (this.client = stopped.then(() => this.start()));
    this.changes.fire();
  }

  private started(): Promise<LanguageClient> {
    if (this.hasGivenUp) this.client = undefined;
    return (this.client ??= this.start());
  }

  private async start(): Promise<LanguageClient> {
    this.hasGivenUp = false;
    // The extension wakes for every source file, and few of them hold tools.
    const { CloseAction, LanguageClient, TransportKind } = await import('vscode-languageclient/node');
    const errorHandler: ErrorHandler = {
      error: (...report) => usualHandler.error(...report),
      closed: async () => {
        const result = await usualHandler.closed();
        this.hasGivenUp = result.action === CloseAction.DoNotRestart;
        // Whoever was waiting for an answer says that the server stopped.
        return this.hasGivenUp ? { ...result, message: KEEPS_STOPPING } : { ...result, handled: true };
      },
    };
    const client = new LanguageClient(
      'toolgauge',
      'Toolgauge',
      { module: this.module, transport: TransportKind.ipc, options: { env: { ...process.env, ...proxyVariables() } } },
      {
        documentSelector: DOCUMENTS,
        uriConverters: { code2Protocol: (uri) => uri.toString(), protocol2Code: editorUri },
        errorHandler,
        middleware: {
          provideCodeActions: async (document, range, context, token, next) =>
            (await next(document, range, context, token))?.map((action) => savingConfig(action, document)),
        },
        outputChannel: this.log,
        // A trace of the messages would write the user's key to the log.
        traceOutputChannel: { ...this.log, trace: () => undefined },
      },
    );
    const usualHandler = client.createDefaultErrorHandler();
    client.onNotification('toolgauge/runEvent', (params: Notifications['toolgauge/runEvent']) =>
      this.runEvents.fire(params),
    );
    client.onNotification('toolgauge/changed', () => this.changes.fire());
    client.onRequest(ASK_EDITOR_MODEL, askEditorModel);
    client.onRequest(SAVE_EDIT, saveEdit);
    for (const [method, handler] of Object.entries(this.signIn)) client.onRequest<unknown, unknown>(method, handler);
    await client.start();
    return client;
  }
}
