import { commands, Uri, window, type ExtensionContext } from 'vscode';
import { COMMANDS, isRunOfLogs, type TrialFilter } from '../../server/src/protocol';
import { convertActiveToolset } from './convert';
import { openExample } from './example';
import { ModelSettings } from './model/models';
import { editCredentials, selectModel } from './model/picker';
import { Panel } from './panel';
import { SHOW_RULE, showRule } from './rule-docs';
import { act } from './run/actions';
import { Benchmark } from './run/benchmark';
import { Cases } from './run/cases';
import { Definitions } from './run/definitions';
import { save, SAVE_DOCUMENT } from './run/edits';
import { Improver } from './run/improver';
import { LiveConsents, pickLiveMode } from './run/live';
import { Logs } from './run/logs';
import { Preflight } from './run/preflight';
import { pickProbes } from './run/probe-picker';
import { attempt } from './run/refusal';
import { RunFiles } from './run/run-files';
import { ShownRun } from './run/shown-run';
import { Suites } from './run/suites';
import { notLive, selectionOf } from './selection';
import { Server } from './server';
import { showModelStatus } from './status';
import { TestingView } from './testing/view';
import { LIST_TOOLS, McpServers } from './toolsets/mcp-servers';
import { SignIns } from './toolsets/sign-ins';
import { ToolsetsView } from './toolsets/view';
import { untilTrusted } from './trust';

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel('Toolgauge', { log: true });
  const signIns = new SignIns(context.secrets);
  const lsp = (server = new Server(context.asAbsolutePath('dist/server.mjs'), log, signIns.handlers));
  const models = new ModelSettings(context.secrets);
  const panel = new Panel(context.extensionUri, log);
  const toolsets = new ToolsetsView(lsp);
  const mcpServers = new McpServers(lsp, signIns);
  const definitions = new Definitions(lsp, mcpServers);
  const preflight = new Preflight(lsp, models, definitions, new LiveConsents(lsp, mcpServers));
  const shown = new ShownRun(context.workspaceState, lsp, panel, log);
  const benchmark = new Benchmark(lsp, preflight, panel, shown, log);
  const suites = new Suites(context.globalState, lsp, benchmark);
  const cases = new Cases(lsp, preflight, panel, shown, log);
  const improver = new Improver(context.workspaceState, lsp, preflight, panel, shown, log);
  const runFiles = new RunFiles(lsp, models, panel, shown, log);
  const logs = new Logs(lsp, definitions, panel, shown, log);

  const handlers: Record<string, (argument: unknown, more?: unknown) => unknown> = {
    [COMMANDS.benchmark]: (argument) => benchmark.start(selectionOf(argument)),
    [COMMANDS.benchmarkLive]: async (argument) => {
      await shown.restore();
      const selection = selectionOf(argument) ?? shown.selection;
      if (!selection) return benchmark.start(undefined);
      const live = !benchmark.saysBusy() && (await untilTrusted('calls a real tool')) && (await pickLiveMode());
      return live && benchmark.start({ ...selection, live });
    },
    [COMMANDS.probeTool]: (argument) => benchmark.start(selectionOf(argument)),
    'toolgauge.benchmarkWithProbes': async (argument) => {
      await shown.restore();
      const selection = selectionOf(argument) ?? notLive(shown.selection);
      if (!selection) return benchmark.start(undefined);
      const probes = !benchmark.saysBusy() && (await pickProbes(context.workspaceState));
      return probes && benchmark.start({ ...selection, probes });
    },
    'toolgauge.runSuite': () => attempt(log, () => suites.run()),
    [COMMANDS.scoreLogs]: (argument, selected) => attempt(log, () => logs.score(argument, selected)),
    'toolgauge.runAgain': async () => {
      await shown.restore();
      const { fruitless } = benchmark;
      if (fruitless) return benchmark.start(fruitless.selection, fruitless);
      const { suite, selection, afresh } = shown;
      if (suite) return suites.runAgain(suite, afresh);
      // Logs asked no model, so neither does this. A run file does not say where they were.
      if (panel.state.run && isRunOfLogs(panel.state.run.header)) return attempt(log, () => logs.score(selection));
      // A run whose toolset is unknown is not repeated on whichever one the editor shows.
      return attempt(log, () => benchmark.start(panel.state.run ? shown.source : selectionOf(selection), { afresh }));
    },
    [COMMANDS.showCalls]: (argument) => {
      const { file, filter } = argument as { file: string; filter: TrialFilter };
      return attempt(log, () => shown.present(file, { page: 'calls', filter }));
    },
    [COMMANDS.improve]: (argument) => {
      const { file, tool } = argument as { file: string; tool: string };
      return attempt(log, () => improver.offer(tool, file));
    },
    'toolgauge.openRun': (file) => attempt(log, () => runFiles.open(file instanceof Uri ? file.fsPath : undefined)),
    'toolgauge.exportHtml': () => attempt(log, () => runFiles.exportHtml()),
    'toolgauge.estimate': (argument) => benchmark.estimate(selectionOf(argument)),
    [LIST_TOOLS]: (argument) => mcpServers.open(selectionOf(argument)),
    'toolgauge.signOut': () => signIns.signOut(),
    'toolgauge.refresh': () => {
      definitions.forgetChoices();
      return toolsets.refresh({ afresh: true });
    },
    'toolgauge.cancel': () => [benchmark, improver, cases, logs].forEach((job) => job.cancel()),
    'toolgauge.selectModel': () => selectModel(models, lsp),
    'toolgauge.setKey': () => editCredentials(models, lsp),
    'toolgauge.convert': () => convertActiveToolset(lsp, log),
    [SAVE_DOCUMENT]: (uri) => attempt(log, () => save(uri as Uri)),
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
    panel.onAction((action) =>
      attempt(log, () => act(action, { server: lsp, panel, shown, preflight, benchmark, cases, improver, runFiles })),
    ),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
