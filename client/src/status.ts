import { Disposable, StatusBarAlignment, window, workspace } from 'vscode';
import { needsServer } from './documents';
import type { ModelSettings } from './model/models';
import type { Benchmark } from './run/benchmark';

/** Shows the model and opens the picker, while a file of tools or cases is active or a run is going. */
export function showModelStatus(models: ModelSettings, benchmark: Benchmark): Disposable {
  const item = window.createStatusBarItem('model', StatusBarAlignment.Right);
  item.name = 'Toolgauge Model';
  item.command = 'toolgauge.selectModel';
  let isRunning = false;

  const update = (): void => {
    const model = models.current;
    const label = model === undefined ? 'Toolgauge has no model yet' : `Toolgauge benchmarks with ${model}`;
    item.text = `$(dashboard) ${model?.replaceAll('$(', '\\$(') ?? 'Select Model'}`;
    item.tooltip = `${label}. Click to select one.`;
    item.accessibilityInformation = { label: `${label}. Select Model`, role: 'button' };
    const document = window.activeTextEditor?.document;
    if (isRunning || (document && needsServer(document))) item.show();
    else item.hide();
  };

  update();
  return Disposable.from(
    item,
    window.onDidChangeActiveTextEditor(update),
    workspace.onDidSaveTextDocument(update),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('toolgauge.model') && update()),
    benchmark.onEvent(({ event }) => {
      if (isRunning === (event.type !== 'ended')) return;
      isRunning = !isRunning;
      update();
    }),
  );
}
