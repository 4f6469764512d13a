import type { Connection } from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { locateParameter } from '../tools/locate';
import { editorOf } from './editor-link';
import { withRunEvents } from './event-batcher';
import { answer, onRequest } from './requests';
import { runsChanged } from '../service/run-store';
import { selectedToolset } from '../service/selection';
import { listingAt } from '../service/servers';
import { uriOf, type Workspace } from '../service/workspace';

/** The runner and the model clients load with the first request that needs them. */
export function serveBenchmarks(connection: Connection, workspace: Workspace): void {
  const editor = editorOf(connection);

  onRequest(connection, 'toolgauge/estimate', ({ model, draftModel, afresh, ...selection }, signal) =>
    answer(async () =>
      (await import('./runs')).estimateSelection(
        workspace,
        selection,
        { model, draftModel, afresh },
        { signal, listen: () => undefined, editor },
      ),
    ),
  );

  onRequest(connection, 'toolgauge/run', ({ runId, selection, ...asking }, signal) =>
    withRunEvents(connection, runId, async (listen) => {
      const [{ runSelection: run }, { caseAdderOf }] = await Promise.all([import('./runs'), import('./open-cases')]);
      const line = { signal, listen, editor, addCases: caseAdderOf(connection, workspace) };
      return run(workspace, selection, asking, line);
    }).finally(() => runsChanged(workspace)),
  );

  onRequest(connection, 'toolgauge/try', (params, signal) =>
    answer(async () =>
      (await import('./try')).tryRequest(workspace, params, { signal, listen: () => undefined, editor }),
    ),
  );

  onRequest(connection, 'toolgauge/editCase', ({ selection, edit }) =>
    answer(async () => {
      const { editCase } = await import('../service/edit-case');
      return editCase(workspace, selection, edit);
    }),
  );

  onRequest(connection, 'toolgauge/heldEdits', ({ edits }) =>
    answer(async () => {
      const { heldEdits } = await import('../service/edit-case');
      return heldEdits(workspace, edits);
    }),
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

  onRequest(connection, 'toolgauge/locate', async ({ uri, server, tool: name, parameter }) => {
    try {
      const isListed = server !== undefined && listingAt(workspace, server) !== undefined;
      const { toolset } = await selectedToolset(workspace, { uri, server: isListed ? server : undefined });
      const tool = toolset.tools.find((each) => each.spec.name === name);
      if (!tool) return null;
      const { source, span } = locateParameter(tool, parameter);
      return { uri: uriOf(source.path), range: source.rangeOf(span) };
    } catch (error) {
      if (error instanceof InputError) return null;
      throw error;
    }
  });
}
