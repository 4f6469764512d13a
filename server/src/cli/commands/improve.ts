import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath, replaceText } from '../../base/files';
import { code, listOf } from '../../base/text';
import type { Estimate } from '../../eval/jobs/estimate';
import { withModels } from '../../eval/jobs/models';
import { routeOf } from '../../eval/jobs/prepare';
import type { Subject } from '../../eval/jobs/subject';
import { stillStanding, worstTool } from '../../eval/improve/failures';
import { estimateImprovement, improveTool, isReplay } from '../../eval/improve/improve';
import { openJob } from '../../eval/improve/job';
import type { ImproveEstimate, Improvement } from '../../eval/improve/result';
import { acceptedChanges } from '../../eval/improve/write';
import type { Model } from '../../models/model';
import { improvementSections } from '../../report/improve';
import { improvementsJson, type Shown } from '../../report/improve-json';
import { sectionsText } from '../../report/run-text';
import { describeWait } from '../../eval/results/view/wording';
import { readRun } from '../../eval/runner/read';
import type { RunHeader } from '../../eval/results/record';
import { sum } from '../../eval/results/statistics/statistics';
import { applyTextEdits } from '../../base/syntax/edit';
import { readFromDisk } from '../../base/syntax/source';
import {
  checkRunIsReachable,
  connectionOf,
  describeEstimate,
  draftingModel,
  modelsUnderTest,
  showEstimate,
  tellOverCap,
  type ModelOptions,
} from '../model-options';
import { EXIT, paint, print, tell } from '../output';
import type { SourceOptions } from '../source';
import { subjectOfRun } from './improve-subject';

export interface ImproveOptions extends SourceOptions, ModelOptions {
  tool?: string[];
  write?: boolean;
  looks?: number;
  format: 'text' | 'json';
}

/** A run file holds no endpoint, and one that was forgotten would send the tools elsewhere. */
function checkRunsModel({ model: id, route }: RunHeader, model: Model): void {
  if (routeOf(model).digest !== route?.digest) {
    throw new InputError(
      `This run reached ${code(id)} by another endpoint, API or headers than would be used now. Name the model with --model, and its endpoint with --base-url, --api and --header.`,
    );
  }
}

function tellFollowUp({ followUp }: ImproveEstimate): void {
  if (followUp) tell(`If an edit takes calls from elsewhere, up to a further ${describeEstimate(followUp)}`);
}

const isOpen = ({ candidates }: Shown): boolean => candidates[0]?.outcome === 'inconclusive';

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

function show(results: readonly Shown[], { format, write, cache, looks = 1 }: ImproveOptions): void {
  if (results.length === 0) return;
  print(format === 'json' ? improvementsJson(results) : sectionsText(results.flatMap(improvementSections), paint));
  if (!write && results.some(({ candidates }) => candidates[0]?.outcome === 'better'))
    tell(
      cache === false
        ? 'Nothing was written. Make the edit by hand: with --no-cache, --write proposes anew.'
        : 'Nothing was written. To accept, give the same command with --write: it replays this result from the cache at no cost, and writes the best edit. --no-cache proposes anew.',
    );
  if (results.some(isOpen))
    tell(`More cases can settle an inconclusive edit: give the same command with --looks ${looks + 1}.`);
}

export async function improve(file: string, options: ImproveOptions): Promise<number> {
  const run = readRun(resolve(file));
  const { header } = run;
  const { looks = 1 } = options;
  const readSubject = (): Promise<Subject> => subjectOfRun(file, header, options);
  let subject = await readSubject();
  const names = [...new Set(options.tool ?? [worstTool(stillStanding(run, subject))])];
  const jobs = names.map((name) => openJob(subject, readFromDisk, run, name));
  const config = { ...subject.project.config, model: header.model };
  checkRunIsReachable(header.model, options);
  const [choice, ...others] = modelsUnderTest(options, config);
  if (others.length > 0) throw new InputError('An edit is tried on one model. Give --model once.');
  const connection = connectionOf(options, subject.project);

  return withModels(connection, async (dispatcherFor) => {
    const model = await dispatcherFor(choice);
    if (!options.model) checkRunsModel(header, model.model);
    const models = { model, drafter: await dispatcherFor(draftingModel(options, config)), replays: true };
    for (const note of jobs.flatMap(({ notes }) => notes)) tell(note);
    const estimates = jobs.map((job) => estimateImprovement(job, models));
    const estimate = { ...totalOf(estimates), followUp: totalOf(estimates.flatMap(({ followUp }) => followUp ?? [])) };
    const drafting = models.drafter === model ? '' : ` (drafts by ${code(models.drafter.model.id)})`;
    const heading = `Improving ${listOf(names.map(code))} with ${code(model.model.id)}${drafting}`;
    tell(options.dryRun ? `${heading} would take:` : `${heading} on ${describeEstimate(estimate)}`);
    if (options.dryRun) showEstimate(estimate, options.format);
    tellOverCap(connection, estimate);
    const wait = describeWait(sum(estimates.map(({ trialsMs = 0 }) => trialsMs)));
    if (wait) tell(wait);
    tellFollowUp(estimate);
    if (looks > 1) tell('Each further look takes about as much again.');
    if (jobs.some((job) => isReplay(job, models))) tell('This was asked before: what the cache replays costs nothing.');
    if (options.dryRun) return EXIT.ok;

    const results: Shown[] = [];
    try {
      for (const name of names) {
        const look = (earlier?: Improvement): Promise<Improvement> =>
          improveTool(openJob(subject, readFromDisk, run, name, earlier), models, connection.listen);
        let latest = await look();
        for (let taken = 1; taken < looks && isOpen(latest); taken++) latest = await look(latest);
        const result: Shown = { ...latest };
        results.push(result);
        if (!options.write) continue;
        // The files may have been edited meanwhile, and the next tool is tried beside what is written now.
        result.written = writeBest(latest, await readSubject());
        if (result.written !== undefined && name !== names.at(-1)) subject = await readSubject();
      }
    } finally {
      // What has been paid for is shown, even if a later step fails.
      show(results, options);
    }
    return results.some(({ errored }) => errored) ? EXIT.incomplete : EXIT.ok;
  });
}
