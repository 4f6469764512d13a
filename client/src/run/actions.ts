import { commands } from 'vscode';
import type { PanelAction } from '../../../media/src/messages';
import { COMMANDS } from '../../../server/src/protocol';
import type { Panel } from '../panel';
import { notLive, selectionOf } from '../selection';
import type { Server } from '../server';
import type { Benchmark } from './benchmark';
import type { Cases } from './cases';
import type { Improver } from './improver';
import { revealCase, revealTool } from './places';
import type { Preflight } from './preflight';
import type { RunFiles } from './run-files';
import type { ShownRun } from './shown-run';

interface Parts {
  server: Server;
  panel: Panel;
  shown: ShownRun;
  preflight: Preflight;
  benchmark: Benchmark;
  cases: Cases;
  improver: Improver;
  runFiles: RunFiles;
}

/** Does what the panel asks for. */
export function act(action: PanelAction, parts: Parts): unknown {
  const { server, panel, shown, preflight, benchmark, cases, improver, runFiles } = parts;
  const own =
    'about' in action && action.about ? { try: cases.tried, improve: improver.selection }[action.about] : undefined;
  switch (action.type) {
    case 'ready':
      return shown.restore().then(() => {
        panel.fill();
        return shown.refreshHistory();
      });
    case 'benchmark':
      return benchmark.start(selectionOf(undefined) ?? notLive(shown.selection));
    case 'benchmarkLive':
      return commands.executeCommand(COMMANDS.benchmarkLive, shown.source);
    case 'runAgain':
      return own ? benchmark.start(own, { afresh: true }) : commands.executeCommand('toolgauge.runAgain');
    case 'chooseProbes':
      return commands.executeCommand('toolgauge.benchmarkWithProbes', shown.source);
    case 'cancel':
    case 'openExample':
    case 'showLog':
      return commands.executeCommand(`toolgauge.${action.type}`);
    case 'setKey':
    case 'selectModel':
    case 'usePromptMode':
      return benchmark.remedy(action.type);
    case 'mend':
      return preflight.mend(action.remedy);
    case 'rerun':
      return benchmark.rerun(action.cases, action.probes);
    case 'reveal':
      return (action.focus || shown.selection) && revealTool(server, own ?? shown.source, action);
    case 'openCases':
      return revealCase(server, own ?? shown.source);
    case 'revealCase':
      return revealCase(server, shown.source, action.case);
    case 'editCase':
      return cases.edit(action.edit);
    case 'try':
      return cases.try(action.user, action.live);
    case 'copyCurl':
      return runFiles.copyCurl(action.trial);
    case 'openRun':
      return runFiles.open(action.file);
    case 'exportHtml':
      return runFiles.exportHtml();
    case 'compare':
      return shown.present(action.after, { page: 'compare' }, action.before);
    case 'improve':
      return improver.offer(action.tool);
    case 'startImprove':
      return improver.start();
    case 'retryImprove':
      return improver.retry();
    case 'improveMore':
      return improver.offerMore();
    case 'acceptImprove':
      return improver.accept(action.candidate);
    case 'undoImprove':
      return improver.undo();
    case 'dismissImprove':
      improver.dismiss();
      return undefined;
  }
}
