import {
  CancellationTokenSource,
  EventEmitter,
  languages,
  workspace,
  type CancellationToken,
  type Disposable,
  type LogOutputChannel,
  type TextDocument,
} from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { messageOf } from '../../server/src/base/errors';
import type { Notifications, Requests } from '../../server/src/protocol';
import { mayHoldTools } from '../../server/src/toolset/candidate';

const DOCUMENTS = ['json', 'jsonc'].flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme })));
const NEVER_CANCELLED = new CancellationTokenSource().token;

export function mayBeToolset(document: TextDocument): boolean {
  return languages.match(DOCUMENTS, document) > 0 && mayHoldTools(document.getText());
}

/** The language server, started at its first use, with the typed messages of protocol.ts. */
export class Server {
  private readonly runEvents = new EventEmitter<Notifications['toolgauge/runEvent']>();
  readonly onRunEvent = this.runEvents.event;
  private client?: Promise<LanguageClient>;
  private configWatcher?: Disposable;

  constructor(
    private readonly module: string,
    private readonly log: LogOutputChannel,
  ) {}

  startWhenNeeded(): Disposable[] {
    const consider = (document: TextDocument): void => {
      if (this.client || !mayBeToolset(document)) return;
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
    this.configWatcher?.dispose();
    await (await this.client)?.stop();
  }

  private started(): Promise<LanguageClient> {
    return (this.client ??= this.start());
  }

  private async start(): Promise<LanguageClient> {
    const fileEvents = (this.configWatcher = workspace.createFileSystemWatcher('**/toolgauge.json'));
    const client = new LanguageClient(
      'toolgauge',
      'Toolgauge',
      { module: this.module, transport: TransportKind.ipc },
      {
        documentSelector: DOCUMENTS,
        synchronize: { fileEvents },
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
