import type { Connection } from 'vscode-languageserver';
import { editorOf } from './editor-link';
import { withRunEvents } from './event-batcher';
import { answer, onRequest } from './requests';
import type { LanguageService } from '../service/service';

/** The runner and the model clients load with the first request that needs them. */
export function serveBenchmarks(connection: Connection, { workspace, measurements }: LanguageService): void {
  const editor = editorOf(connection);

  onRequest(connection, 'toolgauge/estimate', ({ model, draftModel, afresh, resume, ...selection }, signal) =>
    answer(async () =>
      (await import('./runs')).estimateSelection(
        workspace,
        selection,
        { model, draftModel, afresh, resume },
        { signal, listen: () => undefined, editor },
      ),
    ),
  );

  onRequest(connection, 'toolgauge/run', ({ runId, selection, ...asking }, signal) =>
    withRunEvents(connection, runId, async (listen) => {
      const [{ runSelection: run }, { caseAdderOf }] = await Promise.all([import('./runs'), import('./open-cases')]);
      const line = { signal, listen, editor, addCases: caseAdderOf(connection, workspace) };
      return run(workspace, selection, asking, line);
    }).finally(() => measurements.runsChanged()),
  );

  onRequest(connection, 'toolgauge/try', (params, signal) =>
    answer(async () =>
      (await import('./runs')).tryRequest(workspace, params, { signal, listen: () => undefined, editor }),
    ),
  );

  onRequest(connection, 'toolgauge/curl', (params) =>
    answer(async () => (await import('./curl')).curlFor(params, process.env)),
  );

  onRequest(connection, 'toolgauge/listModels', (choice, signal) =>
    answer(async () => (await import('../models/open')).listModels(choice, process.env, signal)),
  );

  onRequest(connection, 'toolgauge/readRun', ({ file }) =>
    answer(async () => (await import('../eval/runner/read')).readRun(file)),
  );

  onRequest(connection, 'toolgauge/runHtml', ({ file, baseline }) =>
    answer(async () => {
      const [{ readRun }, { runHtml }] = await Promise.all([
        import('../eval/runner/read'),
        import('../report/run-html'),
      ]);
      return runHtml([readRun(file)], baseline === undefined ? undefined : readRun(baseline));
    }),
  );
}
