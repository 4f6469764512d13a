import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath, isOnDisk, replaceText } from '../../base/files';
import { code, listOf } from '../../base/text';
import type { Estimate } from '../../benchmark/estimate';
import { withModels } from '../../benchmark/models';
import { routeOf } from '../../benchmark/prepare';
import { openSubject, type Subject } from '../../benchmark/subject';
import { worstTool } from '../../improve/failures';
import { estimateImprovement, improveTool } from '../../improve/improve';
import { openJob } from '../../improve/job';
import type { Improvement } from '../../improve/result';
import { acceptedChanges } from '../../improve/write';
import type { Model } from '../../models/model';
import { improvementSections } from '../../report/improve';
import { sectionsText } from '../../report/run-text';
import { readRun } from '../../run/read';
import type { RunHeader } from '../../run/record';
import { sum } from '../../score/statistics';
import { applyTextEdits } from '../../syntax/edit';
import { readFromDisk } from '../../syntax/source';
import {
  connectionOf,
  describeEstimate,
  draftingModel,
  modelsUnderTest,
  showEstimate,
  type ModelOptions,
} from '../model-options';
import { EXIT, paint, print, tell } from '../output';
import { projectHere, toolsetFrom, type SourceOptions } from '../source';

export interface ImproveOptions extends SourceOptions, ModelOptions {
  tool?: string[];
  write?: boolean;
  format: 'text' | 'json';
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/** The header's paths start at the project's root, which is above the run file unless that was moved. */
async function subjectOfRun(file: string, { toolset, caseFile }: RunHeader, options: SourceOptions): Promise<Subject> {
  const files = toolset.files.filter(isOnDisk);
  if (files.length === 0 && options.mcp === undefined)
    throw new InputError('The tools of this run came from a server. Give its command or URL with --mcp.');
  const here = projectHere().root;
  const root = [...foldersAbove(resolve(file)), here].find((folder) =>
    (files.length > 0 ? files : [caseFile]).every((path) => existsSync(resolve(folder, path))),
  );
  if (root === undefined && files.length > 0)
    throw new InputError(`This run is of ${listOf(files)}, which is not here. Give the command in that project.`);
  const found = await toolsetFrom(
    files.map((path) => resolve(root ?? here, path)),
    options,
  );
  const casePath = resolve(root ?? here, caseFile);
  return openSubject(
    { ...found.toolset, name: toolset.name },
    found.project,
    existsSync(casePath) ? casePath : undefined,
  );
}

/** An address that was forgotten would send the key and the tools elsewhere. */
function checkRoute({ model: id, route }: RunHeader, model: Model, options: ModelOptions): void {
  if (!route || model.id !== id || routeOf(model).digest === route.digest || (options.model ?? options.baseUrl)) return;
  throw new InputError(
    'This run used another endpoint, API or headers. Give the same --base-url, --api and --header as then, or name a --model.',
  );
}

function totalOf(estimates: readonly Estimate[]): Estimate {
  const total = (key: keyof Estimate): number => sum(estimates.map((estimate) => estimate[key] ?? 0));
  return {
    cases: total('cases'),
    requests: total('requests'),
    draftRequests: total('draftRequests'),
    cached: total('cached'),
    tokens: total('tokens'),
    cost: estimates.every(({ cost }) => cost !== undefined) ? total('cost') : undefined,
  };
}

type Shown = Omit<Improvement, 'tried'> & { /** The index of the candidate that was written. */ written?: number };

/** Writes the best candidate that came out better and can be written, and gives its index. */
function writeBest({ tool, original, candidates }: Improvement, subject: Subject): number | undefined {
  const index = candidates.findIndex(({ outcome, unwritable }) => outcome === 'better' && unwritable === undefined);
  const best = candidates[index];
  if (!best) {
    const why = candidates[0]?.outcome === 'better' ? candidates[0].unwritable : 'No edit came out better.';
    tell(`Nothing was written for ${code(tool)}. ${why ?? ''}`);
    return undefined;
  }
  for (const [source, edits] of acceptedChanges(subject, readFromDisk, original, best)) {
    replaceText(source.path, applyTextEdits(source.text, edits));
    tell(`Wrote edit ${index + 1} of ${code(tool)} to ${displayPath(source.path)}.`);
  }
  return index;
}

function show(results: readonly Shown[], { format, write }: ImproveOptions): void {
  if (results.length === 0) return;
  print(
    format === 'json'
      ? JSON.stringify({ version: 1, improvements: results }, null, 2)
      : sectionsText(results.flatMap(improvementSections), paint),
  );
  if (!write && results.some(({ candidates }) => candidates[0]?.outcome === 'better'))
    tell('Nothing was written. Make the edit by hand, or add --write, which proposes and tries edits afresh.');
}

export async function improve(file: string, options: ImproveOptions): Promise<number> {
  const run = readRun(resolve(file));
  const { header } = run;
  const readSubject = (): Promise<Subject> => subjectOfRun(file, header, options);
  let subject = await readSubject();
  const names = [...new Set(options.tool ?? [worstTool(run)])];
  const jobs = names.map((name) => openJob(subject, readFromDisk, run, name));
  const config = { ...subject.project.config, model: header.model };
  const [choice, ...others] = modelsUnderTest(options, config);
  if (others.length > 0) throw new InputError('An edit is tried on one model. Give --model once.');
  const connection = connectionOf(options, subject.project);

  return withModels(connection, async (dispatcherFor) => {
    const models = { model: await dispatcherFor(choice), drafter: await dispatcherFor(draftingModel(options, config)) };
    checkRoute(header, models.model.model, options);
    for (const note of jobs.flatMap(({ notes }) => notes)) tell(note);
    const estimate = totalOf(jobs.map((job) => estimateImprovement(job, models)));
    if (options.dryRun) {
      showEstimate(estimate, options.format);
      return EXIT.ok;
    }
    tell(`Improving ${listOf(names.map(code))} on ${describeEstimate(estimate)}`);

    const results: Shown[] = [];
    try {
      for (const name of names) {
        const job = openJob(subject, readFromDisk, run, name);
        const { tried, ...improvement } = await improveTool(job, models, connection.listen);
        const result: Shown = improvement;
        results.push(result);
        if (!options.write) continue;
        // The files may have been edited meanwhile, and the next tool is tried beside what is written now.
        result.written = writeBest(improvement, await readSubject());
        if (result.written !== undefined && name !== names.at(-1)) subject = await readSubject();
      }
    } finally {
      // What has been paid for is shown, even if a later step fails.
      show(results, options);
    }
    return results.some(({ errored }) => errored) ? EXIT.incomplete : EXIT.ok;
  });
}
