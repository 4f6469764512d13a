import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { listOf } from '../../base/text';
import type { Project } from '../../config/project';
import { ModelFault, type FaultCause } from '../../models/fault';
import type { Model } from '../../models/model';
import type { LiveServer } from '../conversation/live';
import type { Trial } from '../conversation/trial';
import type { Run, Shard, TrialRecord } from '../results/record';
import { sum } from '../results/statistics/statistics';
import type { Review } from '../review/review';
import type { Dispatcher } from '../runner/dispatcher';
import { collectOffers } from '../runner/offers';
import { runTrial } from '../runner/runner';
import { trialsOfShard } from '../runner/shard';
import { newRunPath } from '../runner/state-folder';
import { RunWriter, type Saved } from '../runner/write';
import type { Estimate } from './estimate';
import type { Listener } from './events';
import { newHeader, type HeaderParts } from './header';
import type { JobOptions, Plan } from './job';
import type { Models, ModelTerms } from './models';
import { reviewAfterRun, saveLessons } from './review';

/** A run as far as it has come, and the trials that would finish it. */
export interface Prepared {
  soFar: Run;
  pending: readonly Trial[];
  offerOf(trial: Trial): number;
}

export interface RunResult extends Saved {
  run: Run;
  /** What ended the run early. The trials before it are kept. */
  stopped?: ModelFault | InputError | 'cancelled';
}

/** From models, or at hand already: those need no schedule, retry, cache, budget or word of progress. */
type Replies =
  | { agent: Dispatcher; simulator?: Dispatcher; live?: LiveServer; openReviewer?: () => Promise<Dispatcher> }
  | { replay: (trial: Trial, offer: number) => TrialRecord | Promise<TrialRecord> };

/** What each model of a run is to be asked. */
export interface RunWork {
  shard?: Shard;
  /** No reply is read from the cache, or kept in it. */
  isUncached?: boolean;
  needsDrafter?: boolean;
  live?: LiveServer;
  estimate(agents: Dispatcher[], drafter?: Dispatcher): Estimate | Promise<Estimate>;
  /** All that comes before the first trial. */
  begin?(drafter?: Dispatcher): Promise<void>;
  prepare(agent: Pick<Dispatcher, 'model' | 'cache'>, simulator?: Dispatcher): Prepared | Promise<Prepared>;
}

const ENDS_EVERY_RUN: FaultCause[] = ['budget', 'mcp-server'];

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

/** A new run of those of `everyTrial` that fall to its shard. */
export function newRun(
  project: Project,
  model: Model | string,
  parts: HeaderParts,
  everyTrial: readonly Trial[],
): Prepared {
  const { offerOf, ...offered } = collectOffers(parts.toolset.tools ?? [], everyTrial);
  const pending = trialsOfShard(everyTrial, parts.shard);
  const header = newHeader(project, model, { ...parts, ...offered, planned: pending.length });
  return { soFar: { header, trials: [] }, pending, offerOf };
}

/** A shard is gated once it is merged, and a gate must judge the model as it is now. */
export function cacheTermsOf({ isUncached, shard }: Pick<RunWork, 'isUncached' | 'shard'>): ModelTerms {
  return { cache: isUncached ? 'off' : shard && 'refresh' };
}

/** The same work on each model in turn, or through a batch. */
export async function planRuns(work: RunWork, options: JobOptions, models: Models): Promise<Plan<RunResult>> {
  if (options.batch) return (await import('./batch')).planBatch((model) => work.prepare({ model }), options);
  if (options.out !== undefined && (options.agents?.().length ?? 0) > 1)
    throw new InputError('A run file holds one model, so --out takes one --model.');
  const terms = cacheTermsOf(work);
  const agents = await models.agents(terms);
  const drafter = work.needsDrafter && agents.length > 0 ? await models.drafter(terms) : undefined;
  return {
    estimate: () => work.estimate(agents, drafter),
    async execute(give) {
      if (agents.length === 0) throw new InputError('Name a model.');
      await work.begin?.(drafter);
      for (const [index, agent] of agents.entries()) {
        const { live } = work;
        const replies = { agent, simulator: drafter, live, openReviewer: () => models.drafter(terms) };
        const prepared = await work.prepare(agent, drafter);
        if (live) prepared.soFar.header.live = { mode: live.mode, tools: [...live.tools] };
        const result = await saveRun(prepared, replies, options);
        give(result);
        const { stopped } = result;
        if (stopped === undefined || (stopped instanceof ModelFault && !ENDS_EVERY_RUN.includes(stopped.cause)))
          continue;
        const left = agents.slice(index + 1).map(({ model }) => model.id);
        if (left.length > 0) options.listen({ type: 'note', message: `Not run: ${listOf(left)}.` });
        break;
      }
    },
  };
}

/** The one loop over trials. It adds each to its run, one run after another, so that prompt caches hit. */
export async function playRuns(
  runs: readonly Prepared[],
  replies: Replies,
  { message, listen, onTrial }: { message: string; listen: Listener; onTrial?: (record: TrialRecord) => void },
): Promise<void> {
  const pending = runs.flatMap((run) => run.pending.map((trial) => ({ run, trial })));
  let done = sum(runs.map(({ soFar }) => soFar.trials.length));
  const total = done + pending.length;
  const add = ({ soFar }: Prepared, record: TrialRecord): void => {
    onTrial?.(record);
    soFar.trials.push(record);
  };
  if ('replay' in replies) {
    for (const { run, trial } of pending) add(run, await replies.replay(trial, run.offerOf(trial)));
    return;
  }
  const report = (): void => listen({ type: 'progress', progress: { phase: 'run', message, done, total } });
  report();
  await replies.agent.forEach(pending, async ({ run, trial }) => {
    add(run, await runTrial(trial, run.offerOf(trial), replies.agent, replies.simulator, replies.live));
    done++;
    report();
  });
}

/** Plays a run into its file, and has it reviewed. Rejects if it ends without any trial, and then leaves the file as it was. */
export async function saveRun(prepared: Prepared, replies: Replies, options: JobOptions): Promise<RunResult> {
  const { project, listen, resume, out } = options;
  const { soFar: run } = prepared;
  const { header, trials } = run;
  const file = resume ?? out ?? newRunPath(project.root, header);
  listen({ type: 'started', header, caseFile: resolve(project.root, header.caseFile) });
  if (trials.length > 0) listen({ type: 'trials', trials: [...trials] });
  const writer = new RunWriter(out ?? file, run, file);
  const end = (stopped?: RunResult['stopped']): RunResult => ({ run, ...writer.close(), stopped });
  const onTrial = (record: TrialRecord): void => {
    writer.append(record);
    listen({ type: 'trials', trials: [record] });
  };
  let review: Review | undefined;
  try {
    await playRuns([prepared], replies, { message: 'Running trials', listen, onTrial });
    if ('agent' in replies && replies.openReviewer) review = await reviewAfterRun(run, replies.openReviewer, options);
  } catch (error) {
    if (trials.length > 0 && isCancellation(error)) return end('cancelled');
    if (trials.length > 0 && (error instanceof ModelFault || error instanceof InputError)) return end(error);
    writer.close();
    throw error;
  }
  if (!review) return end();
  const saved = writer.close(review.run);
  await saveLessons(review, options);
  return { run: review.run, ...saved, stopped: isCancellation(review.stop) ? 'cancelled' : undefined };
}
