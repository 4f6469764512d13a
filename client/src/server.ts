import {
  CancellationTokenSource,
  EventEmitter,
  workspace,
  type CancellationToken,
  type Disposable,
  type LogOutputChannel,
  type TextDocument,
} from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { messageOf } from '../../server/src/base/errors';
import type { Notifications, Requests } from '../../server/src/protocol';
import { DOCUMENTS, needsServer } from './documents';
import { editorUri } from './rule-docs';

const NEVER_CANCELLED = new CancellationTokenSource().token;

/** The language server, started at its first use, with the typed messages of protocol.ts. */
export class Server {
  private readonly runEvents = new EventEmitter<Notifications['toolgauge/runEvent']>();
  readonly onRunEvent = this.runEvents.event;
  private client?: Promise<LanguageClient>;

  constructor(
    private readonly module: string,
    private readonly log: LogOutputChannel,
  ) {}

  startWhenNeeded(): Disposable[] {
    const consider = (document: TextDocument): void => {
      if (this.client || !needsServer(document)) return;
      this.started().catch((error: unknown) => this.log.error(messageOf(error)));
    };
    workspace.textDocuments.forEach(consider);
    return [
      workspace.onDidOpenTextDocument(consider),
      workspace.onDidChangeTextDocument(({ document }) => consider(document)),
    ];
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M]['params'],
    token: CancellationToken = NEVER_CANCELLED,
  ): Promise<Requests[M]['result']> {
    return (await this.started()).sendRequest(method, params, token);
  }

  async stop(): Promise<void> {
    await (await this.client)?.stop();
  }

  private started(): Promise<LanguageClient> {
    return (this.client ??= this.start());
  }

  private async start(): Promise<LanguageClient> {
    const client = new LanguageClient(
      'toolgauge',
      'Toolgauge',
      { module: this.module, transport: TransportKind.ipc },
      {
        documentSelector: DOCUMENTS,
        uriConverters: { code2Protocol: (uri) => uri.toString(), protocol2Code: editorUri },
        outputChannel: this.log,
        // A trace of the messages would write the user's key to the log.
        traceOutputChannel: { ...this.log, trace: () => undefined },
      },
    );
    client.onNotification('toolgauge/runEvent', (params: Notifications['toolgauge/runEvent']) =>
      this.runEvents.fire(params),
    );
    await client.start();
    return client;
  }
}
