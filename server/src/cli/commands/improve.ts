import { resolve } from 'node:path';
import { code, listOf } from '../../base/text';
import type { Improvement } from '../../eval/results/improvement';
import { estimate, execute, type Job } from '../../eval/jobs';
import type { ImproveEstimate } from '../../eval/jobs/kinds/improve';
import { improvementSections } from '../../report/improve';
import { improvementsJson } from '../../report/improve-json';
import { sectionsText } from '../../report/run-text';
import { describeWait } from '../../eval/results/view/wording';
import { readRun } from '../../eval/runner/read';
import { describeEstimate, jobOptionsOf, showEstimate, type ModelOptions } from '../model-options';
import { EXIT, paint, print, tell } from '../output';
import type { SourceOptions } from '../source';
import { subjectOfRun } from './improve-subject';

interface ImproveOptions extends SourceOptions, ModelOptions {
  tool?: string[];
  write?: boolean;
  looks?: number;
  format: 'text' | 'json';
}

function tellEstimate(size: ImproveEstimate, { dryRun, format, looks = 1 }: ImproveOptions): void {
  const { tools, model, drafter, isReplay } = size.about;
  const drafting = drafter === model ? '' : ` (drafts by ${code(drafter)})`;
  const heading = `Improving ${listOf(tools.map(code))} with ${code(model)}${drafting}`;
  tell(dryRun ? `${heading} would take:` : `${heading} on ${describeEstimate(size)}`);
  if (dryRun) showEstimate(size, format);
  const wait = describeWait(size.trialsMs);
  if (wait) tell(wait);
  if (size.followUp) tell(`If an edit takes calls from elsewhere, up to a further ${describeEstimate(size.followUp)}`);
  if (looks > 1) tell('Each further look takes about as much again.');
  if (isReplay) tell('This was asked before: what the cache replays costs nothing.');
}

function show(results: readonly Improvement[], { format, write, cache, looks = 1 }: ImproveOptions): void {
  if (results.length === 0) return;
  print(format === 'json' ? improvementsJson(results) : sectionsText(results.flatMap(improvementSections), paint));
  if (!write && results.some(({ candidates }) => candidates[0]?.outcome === 'better'))
    tell(
      cache === false
        ? 'Nothing was written. Make the edit by hand: with --no-cache, --write proposes anew.'
        : 'Nothing was written. To accept, give the same command with --write: it replays this result from the cache at no cost, and writes the best edit. --no-cache proposes anew.',
    );
  if (results.some(({ candidates }) => candidates[0]?.outcome === 'inconclusive'))
    tell(`More cases can settle an inconclusive edit: give the same command with --looks ${looks + 1}.`);
}

export async function improve(file: string, flags: ImproveOptions): Promise<number> {
  const run = readRun(resolve(file));
  const { subject, live } = await subjectOfRun(file, run.header, flags);
  const job: Job<'improve'> = {
    kind: 'improve',
    subject,
    run,
    tools: flags.tool,
    looks: flags.looks,
    replays: true,
    needsSameRoute: !flags.model,
    writeInto: flags.write ? async () => (await subjectOfRun(file, run.header, flags)).subject : undefined,
  };
  const results: Improvement[] = [];
  try {
    await (flags.dryRun ? estimate : execute)(job, {
      ...jobOptionsOf(flags, subject.project),
      live,
      onEstimate: (size) => tellEstimate(size, flags),
      onResult: (result) => results.push(result),
    });
  } finally {
    // What has been paid for is shown, even if a later step fails.
    show(results, flags);
  }
  return results.some(({ errored }) => errored) ? EXIT.incomplete : EXIT.ok;
}
