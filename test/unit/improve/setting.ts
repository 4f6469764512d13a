import { join } from 'node:path';
import { withModels } from '../../../server/src/eval/jobs/models';
import { runBenchmark } from '../../../server/src/eval/jobs/run';
import { openSubject } from '../../../server/src/eval/jobs/subject';
import { estimateImprovement, improveTool } from '../../../server/src/eval/improve/improve';
import { openJob } from '../../../server/src/eval/improve/job';
import type { Improvement } from '../../../server/src/eval/improve/result';
import { readFromDisk } from '../../../server/src/base/syntax/source';
import { loadToolFiles, toolsetOf } from '../../../server/src/tools/search/load';
import { shopFiles } from '../../support/improvable';
import { makeProject, serveModel } from '../../support/project';
import type { Asked, Scripted } from '../../support/scripted-server';

export async function subjectIn(root: string, name: string) {
  const { files } = await loadToolFiles([join(root, name)]);
  return openSubject(toolsetOf(files), { root, config: {} });
}

/** The example after a run against `script`. */
export async function afterRun(script: (asked: Asked) => Scripted) {
  const project = makeProject(shopFiles());
  const server = await serveModel(script);
  const subject = await subjectIn(project.root, 'tools.json');
  const listen = () => undefined;
  const withModel = <T>(work: (model: Parameters<typeof runBenchmark>[2]) => T | Promise<T>) =>
    withModels({ project: subject.project, signal: new AbortController().signal, listen }, async (dispatcherFor) =>
      work(await dispatcherFor({ model: 'openai:scripted', baseUrl: server.url })),
    );
  const { run } = await withModel((model) => runBenchmark(subject, { probes: [] }, model, listen));
  server.requests.length = 0;
  const jobFor = (tool: string, more?: Improvement) => openJob(subject, readFromDisk, run, tool, more);
  return {
    project,
    server,
    run,
    jobFor,
    estimate: (more?: Improvement) =>
      withModel((model) => estimateImprovement(jobFor('track_order', more), { model, drafter: model })),
    improve: (more?: Improvement) =>
      withModel((model) => improveTool(jobFor('track_order', more), { model, drafter: model }, listen)),
  };
}
