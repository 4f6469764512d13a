import type { Connection } from 'vscode-languageserver';
import type { Listener } from '../eval/jobs/events';
import { editorOf } from './editor-link';
import { withRunEvents } from './event-batcher';
import type { EditorJobs } from './jobs';
import { answer, onRequest } from './requests';
import type { LanguageService } from '../service/service';

/** The runner and the model clients load with the first request that needs them. */
export function serveBenchmarks(connection: Connection, { workspace, measurements }: LanguageService): void {
  const editor = editorOf(connection);
  const jobs = async (signal: AbortSignal, listen: Listener = () => undefined): Promise<EditorJobs> =>
    new (await import('./jobs')).EditorJobs(connection, workspace, { signal, listen, editor });

  onRequest(connection, 'toolgauge/estimate', ({ model, draftModel, afresh, resume, consent, ...selection }, signal) =>
    answer(async () => (await jobs(signal)).estimate(selection, { model, draftModel, afresh, resume, consent })),
  );

  onRequest(connection, 'toolgauge/callable', (params, signal) =>
    answer(async () => (await jobs(signal)).callable(params)),
  );

  onRequest(connection, 'toolgauge/run', ({ runId, selection, ...asking }, signal) =>
    withRunEvents(connection, runId, async (listen) => (await jobs(signal, listen)).run(selection, asking)).finally(
      () => measurements.runsChanged(),
    ),
  );

  onRequest(connection, 'toolgauge/try', (params, signal) => answer(async () => (await jobs(signal)).try(params)));

  onRequest(connection, 'toolgauge/estimateImprove', (params, signal) =>
    answer(async () => (await jobs(signal)).estimateImprove(params)),
  );

  onRequest(connection, 'toolgauge/improve', ({ runId, ...params }, signal) =>
    withRunEvents(connection, runId, (listen) => answer(async () => (await jobs(signal, listen)).improve(params))),
  );

  onRequest(connection, 'toolgauge/improveEdit', (params, signal) =>
    answer(async () => (await jobs(signal)).improveEdit(params)),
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
      const { readRun } = await import('../eval/runner/read');
      const { runHtml } = await import('../report/run-html');
      return runHtml([readRun(file)], baseline === undefined ? undefined : readRun(baseline));
    }),
  );
}
