import { InputError } from '../base/errors';
import { code, plural } from '../base/text';
import { draftBatch, estimateTrials, type Estimate } from '../benchmark/estimate';
import type { Listener } from '../benchmark/events';
import { prepareRun, type Prepared } from '../benchmark/prepare';
import type { Case } from '../cases/case';
import { draftingPlan } from '../draft/draft';
import type { Dispatcher } from '../run/dispatcher';
import type { Run } from '../run/record';
import { runTrial } from '../run/runner';
import type { ToolDefinition } from '../toolset/definition';
import { tokensOf } from '../toolset/tokens';
import { editedSpec, isSetting } from './edits';
import { draftJobOf, earlierCases, freshCases, lookOf, shortfallOf } from './fresh';
import type { Job } from './job';
import { MAX_CANDIDATES, proposalRequest } from './prompt';
import { propose, type Proposed } from './propose';
import type { Candidate, Improvement } from './result';
import { bestFirst, judgeCandidate, testsAllowedFor } from './verdict';
import { sourceChanges } from './write';

export interface Models {
  /** The model under test. */
  model: Dispatcher;
  /** Proposes the edits, and drafts the cases. */
  drafter: Dispatcher;
}

/** Each case once and as written, with the whole toolset on offer and `definition` in the original's place. */
function prepare({ subject, original }: Job, definition: ToolDefinition, fresh: Case[], model: Dispatcher): Prepared {
  const tools = subject.tools.map((tool) => (tool === original ? definition : tool));
  const cases = fresh.map(({ probe, ...rest }) => rest);
  return prepareRun({ ...subject, tools, cases }, { probes: [] }, model);
}

/** Counts on as many candidates as may be proposed. Sends nothing. */
export function estimateImprovement(job: Job, { model, drafter }: Models): Estimate {
  const { original, earlier } = job;
  const { requests, standIns } = draftingPlan(draftJobOf(job));
  const proposals = earlier ? [] : [proposalRequest(job)];
  const definitions =
    earlier?.candidates.map(({ definition }) => definition) ?? Array.from({ length: MAX_CANDIDATES }, () => original);
  const cases = [...earlierCases(job), ...standIns];
  return estimateTrials(
    [original, ...definitions].flatMap((definition) => prepare(job, definition, cases, model).pending),
    [model],
    draftBatch([...proposals, ...requests], proposals.length * MAX_CANDIDATES + standIns.length, drafter),
  );
}

/** Fills the runs, one list of tools after another, so that prompt caches hit. No run file is written. */
async function runAll(runs: readonly Prepared[], model: Dispatcher, listen: Listener): Promise<void> {
  const pending = runs.flatMap((run) => run.pending.map((trial) => ({ run, trial })));
  let done = 0;
  const report = (): void =>
    listen({ type: 'progress', progress: { phase: 'run', message: 'Trying the edits', done, total: pending.length } });
  report();
  await model.forEach(pending, async ({ run, trial }) => {
    run.soFar.trials.push(await runTrial(trial, run.offerOf(trial), model));
    done++;
    report();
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

/** Proposes edits, and only then drafts the cases that try them. Writes nothing but the cache. */
export async function improveTool(job: Job, { model, drafter }: Models, listen: Listener): Promise<Improvement> {
  const { original, tool } = job;
  const about = { tool: original.name, model: model.model.id, original };
  const { proposals, refusals } = await proposalsFor(job, drafter, listen);
  if (proposals.length === 0) {
    const note = `${drafter.model.id} proposed no usable edit. A stronger draft model may.`;
    return { ...about, cases: 0, candidates: [], errored: 0, notes: [...job.notes, note, ...refusals] };
  }

  const cases = await freshCases(job, drafter, listen);
  if (cases.length === 0) {
    throw new InputError(
      `${drafter.model.id} drafted no usable case, so the edits to ${code(original.name)} cannot be tried. Name a stronger draft model.`,
    );
  }
  const before = prepare(job, original, cases, model);
  const tried = proposals.map((proposal) => ({ proposal, after: prepare(job, proposal.definition, cases, model) }));
  const runs = [before, ...tried.map(({ after }) => after)];
  await runAll(runs, model, listen);

  const looks = lookOf(job);
  const candidates = tried.map(({ proposal: { reason, edits, definition }, after }): Candidate => {
    const changes = sourceChanges(job, edits);
    return {
      reason,
      edits,
      definition,
      ...judgeCandidate(job, before.soFar, after.soFar, testsAllowedFor(proposals.length, looks)),
      tokens: { before: tokensOf(tool.spec), after: tokensOf(editedSpec(tool.spec, edits.filter(isSetting))) },
      ...(typeof changes === 'string' && { unwritable: changes }),
    };
  });
  const { errored, notes } = erroredIn(runs.map(({ soFar }) => soFar));
  const shortfall = shortfallOf(job, cases);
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
