import { join } from 'node:path';
import { estimate, execute } from '../../../server/src/eval/jobs';
import { openSubject } from '../../../server/src/eval/jobs/subject';
import { openTask } from '../../../server/src/eval/improve/task';
import type { Improvement } from '../../../server/src/eval/results/improvement';
import { readFromDisk } from '../../../server/src/base/syntax/source';
import { toolsetOf } from '../../../server/src/tools/search/group';
import { loadToolFiles } from '../../../server/src/tools/search/load';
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
  const choice = { model: 'openai:scripted', baseUrl: server.url };
  const options = { project: subject.project, listen: () => undefined, agents: () => [choice], drafter: () => choice };
  const { run } = (await execute({ kind: 'toolset', subject, scope: { probes: [] } }, options))[0]!;
  const job = (earlier?: Improvement) => ({ kind: 'improve' as const, subject, run, tools: ['track_order'], earlier });
  server.requests.length = 0;
  const jobFor = (tool: string, more?: Improvement) => openTask(subject, readFromDisk, run, tool, more);
  return {
    project,
    server,
    run,
    jobFor,
    estimate: (more?: Improvement) => estimate(job(more), options),
    improve: async (more?: Improvement) => (await execute(job(more), options))[0]!,
  };
}
