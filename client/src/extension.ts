import { commands, window, type ExtensionContext } from 'vscode';
import { COMMANDS } from '../../server/src/protocol';
import { convertToolset } from './convert';
import { openExample } from './example';
import { Models } from './model/models';
import { editCredentials, selectModel } from './model/picker';
import { Panel } from './panel';
import { SHOW_RULE, showRule } from './rule-docs';
import { Benchmark } from './run/benchmark';
import { Definitions } from './run/definitions';
import { LastRun } from './run/last-run';
import { selectionOf } from './selection';
import { Server } from './server';
import { showModelStatus } from './status';
import { TestingView } from './testing/view';
import { LIST_TOOLS, McpServers } from './toolsets/mcp-servers';
import { ToolsetsView } from './toolsets/view';

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel('Toolgauge', { log: true });
  const lsp = (server = new Server(context.asAbsolutePath('dist/server.mjs'), log));
  const models = new Models(context.secrets);
  const panel = new Panel(context.extensionUri);
  const toolsets = new ToolsetsView(lsp);
  const mcpServers = new McpServers(lsp);
  const definitions = new Definitions(lsp, mcpServers);
  const lastRun = new LastRun(context.workspaceState, lsp, panel, log);
  const benchmark = new Benchmark(lsp, models, definitions, panel, lastRun, log);

  const handlers: Record<string, (argument: unknown) => unknown> = {
    [COMMANDS.benchmark]: (argument) => benchmark.start(selectionOf(argument)),
    [COMMANDS.probeTool]: (argument) => benchmark.start(selectionOf(argument)),
    'toolgauge.runAgain': () => benchmark.start(selectionOf(lastRun.selection), { afresh: true }),
    'toolgauge.estimate': (argument) => benchmark.estimate(selectionOf(argument)),
    [LIST_TOOLS]: (argument) => mcpServers.open(selectionOf(argument)),
    'toolgauge.refresh': () => {
      definitions.forgetChoices();
      return toolsets.refresh();
    },
    'toolgauge.cancel': () => benchmark.cancel(),
    'toolgauge.selectModel': () => selectModel(models, lsp),
    'toolgauge.setKey': () => editCredentials(models, lsp),
    'toolgauge.convert': () => convertToolset(lsp, log),
    [SHOW_RULE]: (section) => showRule(context.extensionUri, section as Parameters<typeof showRule>[1]),
    'toolgauge.showLog': () => log.show(true),
    'toolgauge.restartServer': () => lsp.restart(),
    'toolgauge.openExample': () => openExample(context),
  };

  context.subscriptions.push(
    log,
    panel,
    toolsets,
    mcpServers,
    new TestingView(lsp, benchmark, log),
    showModelStatus(models, benchmark),
    ...lsp.startWhenNeeded(),
    ...Object.entries(handlers).map(([command, handler]) => commands.registerCommand(command, handler)),
    panel.onAction((action) => {
      switch (action.type) {
        case 'ready':
          return lastRun.restore();
        case 'reveal':
          return lastRun.reveal(action);
        case 'openCases':
          return lastRun.openCases();
        case 'setKey':
        case 'selectModel':
          return benchmark.remedy(action.type);
        case 'benchmark':
        case 'runAgain':
        case 'cancel':
          return commands.executeCommand(`toolgauge.${action.type}`);
      }
    }),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
