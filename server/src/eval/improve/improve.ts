import { InputError } from '../../base/errors';
import { code, plural } from '../../base/text';
import { draftBatch, estimateTrials, type Estimate } from '../jobs/estimate';
import type { Listener } from '../jobs/events';
import { prepareRun, type Prepared } from '../jobs/prepare';
import type { Case } from '../cases/case';
import { draftingPlan } from '../drafting/draft';
import type { ModelRequest, Progress } from '../../models/model';
import { forEachCounted } from '../runner/counted';
import type { Dispatcher } from '../runner/dispatcher';
import type { Run } from '../results/record';
import { runTrial } from '../runner/runner';
import type { ToolDefinition } from '../../tools/definition';
import { tokensOf } from '../../tools/tokens';
import { editedSpec, isSetEdit } from './edits';
import { draftJobOf, earlierCases, followUpQuotas, lookOf, quotasOf, whyTooFewCases, withFreshCases } from './fresh';
import { siblingsDigest, type Job } from './job';
import { MAX_CANDIDATES, proposalRequest } from './prompt';
import { propose, type Proposal, type Proposed } from './propose';
import type { Candidate, ImproveEstimate, Improvement } from './result';
import { bestFirst, judgeCandidate, testsAllowedFor, type CandidateVerdict } from './verdict';
import { sourceChanges } from './write';

export interface Models {
  /** The model under test. */
  model: Dispatcher;
  /** Proposes the edits, and drafts the cases. */
  drafter: Dispatcher;
  /** Proposals and drafts go through the cache too, so that asking again gives the same result. */
  replays?: boolean;
}

/** The same dispatcher, but every reply is cached, under the number of the look. */
function caching(drafter: Dispatcher, look: number): Dispatcher {
  return Object.create(drafter, {
    ask: { value: (request: ModelRequest) => drafter.ask(request, look) },
  }) as Dispatcher;
}

export function isReplay(job: Job, { drafter }: Models): boolean {
  const request = proposalRequest(job);
  return [request, { ...request, replySchema: undefined }].some((each) => drafter.cache?.has(each, lookOf(job)));
}

/** Each case once and as written, with the whole toolset on offer and `definition` in the original's place. */
function prepare({ subject, original }: Job, definition: ToolDefinition, fresh: Case[], model: Dispatcher): Prepared {
  const tools = subject.tools.map((tool) => (tool === original ? definition : tool));
  const cases = fresh.map(({ probe, ...rest }) => rest);
  return prepareRun({ ...subject, tools, cases }, { probes: [] }, model);
}

/** Counts on as many candidates as may be proposed. Sends nothing. */
export function estimateImprovement(job: Job, { model, drafter }: Models): ImproveEstimate {
  const { subject, original, earlier } = job;
  const definitions =
    earlier?.candidates.map(({ definition }) => definition) ?? Array.from({ length: MAX_CANDIDATES }, () => original);
  const estimate = (quotas: ReturnType<typeof quotasOf>, kept: Case[], proposals: ModelRequest[]): Estimate => {
    const { requests, standIns } = draftingPlan(draftJobOf(job, quotas, earlierCases(job)));
    const cases = [...kept, ...standIns];
    return estimateTrials(
      [original, ...definitions].flatMap((definition) => prepare(job, definition, cases, model).pending),
      [model],
      draftBatch([...proposals, ...requests], proposals.length * MAX_CANDIDATES + standIns.length, drafter),
    );
  };
  const others = subject.tools.filter((tool) => tool !== original).map(({ name }) => name);
  const first = estimate(quotasOf(job), earlierCases(job), earlier ? [] : [proposalRequest(job)]);
  const trialMs = job.pace.model === model.model.id ? job.pace.trialMs : undefined;
  return {
    ...first,
    trialsMs: trialMs && Math.ceil((first.requests - first.draftRequests) / model.concurrency) * trialMs,
    followUp: estimate(followUpQuotas([undefined, ...others]), [], []),
  };
}

/** Runs the trials that the runs lack, one list of tools after another, so that prompt caches hit. Writes no run file. */
async function runAll(runs: readonly Prepared[], model: Dispatcher, listen: Listener): Promise<void> {
  const pending = runs.flatMap((run) => {
    const tried = new Set(run.soFar.trials.map((trial) => trial.case));
    return run.pending.filter(({ key }) => !tried.has(key.case)).map((trial) => ({ run, trial }));
  });
  const task = { phase: 'run', message: 'Trying the edits' } as const;
  const onProgress = (progress: Progress): void => listen({ type: 'progress', progress });
  await forEachCounted(model, pending, task, onProgress, async ({ run, trial }) => {
    run.soFar.trials.push(await runTrial(trial, run.offerOf(trial), model));
  });
}

function proposalsFor(job: Job, drafter: Dispatcher, listen: Listener): Promise<Proposed> | Proposed {
  if (job.earlier) return { proposals: job.earlier.candidates, refusals: [] };
  listen({ type: 'progress', progress: { phase: 'draft', message: 'Proposing edits' } });
  return propose(job, drafter);
}

function erroredIn(runs: readonly Run[]): Pick<Improvement, 'errored'> & { notes: string[] } {
  const causes = runs.flatMap(({ trials }) => trials.flatMap(({ error }) => error?.cause ?? []));
  const note = `${plural(causes.length, 'trial')} got no answer (${[...new Set(causes)].join(', ')}). A case is compared only where both sides were answered.`;
  return { errored: causes.length, notes: causes.length > 0 ? [note] : [] };
}

interface Look {
  /** The original's, and then each proposal's. */
  runs: Run[];
  judged: (Proposal & CandidateVerdict)[];
}

/** Tries the proposals beside the original. What `earlier` has tried is not asked again. */
async function takeLook(
  { job, proposals, model, listen }: { job: Job; proposals: Proposal[]; model: Dispatcher; listen: Listener },
  cases: Case[],
  number: number,
  earlier?: Look,
): Promise<Look> {
  const before = prepare(job, job.original, cases, model);
  const tried = proposals.map((proposal) => ({ proposal, after: prepare(job, proposal.definition, cases, model) }));
  const runs = [before, ...tried.map(({ after }) => after)];
  runs.forEach(({ soFar }, index) => soFar.trials.push(...(earlier?.runs[index]?.trials ?? [])));
  await runAll(runs, model, listen);
  return {
    runs: runs.map(({ soFar }) => soFar),
    judged: tried.map(({ proposal: { reason, edits, definition }, after }) => ({
      reason,
      edits,
      definition,
      ...judgeCandidate(job, before.soFar, after.soFar, testsAllowedFor(proposals.length, number)),
    })),
  };
}

/** Proposes edits, and only then drafts the cases that try them. Writes nothing but the cache. */
export async function improveTool(job: Job, models: Models, listen: Listener): Promise<Improvement> {
  const { subject, original, tool } = job;
  const { model } = models;
  let looks = lookOf(job);
  const drafter = models.replays ? caching(models.drafter, looks) : models.drafter;
  const about = { tool: original.name, model: model.model.id, original };
  const { proposals, refusals } = await proposalsFor(job, drafter, listen);
  if (proposals.length === 0) {
    const note = `${drafter.model.id} proposed no usable edit. A stronger draft model may.`;
    return { ...about, cases: 0, candidates: [], errored: 0, notes: [...job.notes, note, ...refusals] };
  }

  let cases = await withFreshCases(
    job,
    quotasOf(job),
    earlierCases(job),
    drafter,
    listen,
    (some) => !whyTooFewCases(job, some),
  );
  if (cases.length === 0) {
    throw new InputError(
      `${drafter.model.id} drafted no usable case, so the edits to ${code(original.name)} cannot be tried. Name a stronger draft model.`,
    );
  }
  const trying = { job, proposals, model, listen };
  let look = await takeLook(trying, cases, looks);
  const doubted = look.judged.flatMap(({ unsettled }) => unsettled);
  const pooled = await withFreshCases(job, followUpQuotas(doubted), cases, drafter, listen);
  if (pooled.length > cases.length) {
    cases = pooled;
    // The verdicts are drawn again, so this counts as a look.
    look = await takeLook(trying, cases, ++looks, look);
  }

  const candidates = look.judged.map(({ unsettled, ...judged }): Candidate => {
    const { edits } = judged;
    const changes = sourceChanges(job, edits);
    return {
      ...judged,
      siblings: siblingsDigest(subject, original.name),
      tokens: { before: tokensOf(tool.spec), after: tokensOf(editedSpec(tool.spec, edits.filter(isSetEdit))) },
      ...(typeof changes === 'string' && { unwritable: changes }),
    };
  });
  const { errored, notes } = erroredIn(look.runs);
  const shortfall = whyTooFewCases(job, cases);
  if (shortfall !== undefined)
    notes.unshift(`No edit can be called better: ${drafter.model.id} drafted only ${shortfall}.`);
  return {
    ...about,
    cases: cases.length,
    candidates: candidates.sort(bestFirst),
    notes: [...job.notes, ...notes],
    errored,
    tried: { cases, looks },
  };
}
