import { InputError } from '../../base/errors';
import { code, plural } from '../../base/text';
import type { ToolDefinition } from '../../tools/definition';
import { tokensOf } from '../../tools/tokens';
import type { Case } from '../cases/case';
import type { Run } from '../results/record';
import type { Dispatcher } from '../runner/dispatcher';
import { editedSpec } from './edits';
import { distrustNotes } from '../drafting/trust';
import { earlierCases, followUpQuotas, lookOf, quotasOf, whyTooFewCases, withFreshCases, type Drafting } from './fresh';
import { proposalRequest } from './prompt';
import { propose, type Proposal, type Proposed } from './propose';
import type { Candidate, Improvement } from '../results/improvement';
import { siblingsDigest, type ImproveTask } from './task';
import { bestFirst, judgeCandidate, testsAllowedFor, type CandidateVerdict } from './verdict';
import { sourceChanges } from './write';

interface Tester extends Omit<Drafting, 'cachedAs'> {
  /** The model under test. */
  model: string;
  /** Proposals and drafts are cached, under the number of the look. */
  replays?: boolean;
  /** A run for each definition in the original's place. What `earlier` has tried is not asked again. */
  tryOut: (definitions: ToolDefinition[], cases: Case[], earlier?: Run[]) => Promise<Run[]>;
}

export function isReplay(task: ImproveTask, drafter: Dispatcher): boolean {
  const request = proposalRequest(task);
  return [request, { ...request, replySchema: undefined }].some((each) => drafter.cache?.has(each, lookOf(task)));
}

function proposalsFor(task: ImproveTask, { drafter, cachedAs, onProgress }: Drafting): Promise<Proposed> | Proposed {
  if (task.earlier) return { proposals: task.earlier.candidates, refusals: [] };
  onProgress({ phase: 'draft', message: 'Proposing edits' });
  return propose(task, drafter, cachedAs);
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

/** Proposes edits, and only then drafts the cases that try them. Writes nothing but the cache. */
export async function improveTool(task: ImproveTask, tester: Tester): Promise<Improvement> {
  const { subject, original, tool } = task;
  const { model, drafter, tryOut } = tester;
  let looks = lookOf(task);
  const drafting = { ...tester, cachedAs: tester.replays ? looks : undefined };
  const about = { tool: original.name, model, original };
  const { proposals, refusals } = await proposalsFor(task, drafting);
  if (proposals.length === 0) {
    const note = `${drafter.model.id} proposed no usable edit. A stronger draft model may.`;
    return { ...about, cases: 0, candidates: [], errored: 0, notes: [...task.notes, note, ...refusals] };
  }

  let cases = await withFreshCases(
    task,
    quotasOf(task),
    earlierCases(task),
    drafting,
    (some) => !whyTooFewCases(task, some),
  );
  if (cases.length === 0) {
    throw new InputError(
      `${drafter.model.id} drafted no usable case, so the edits to ${code(original.name)} cannot be tried. Name a stronger draft model.`,
    );
  }
  const takeLook = async (earlier?: Look): Promise<Look> => {
    const runs = await tryOut([original, ...proposals.map(({ definition }) => definition)], cases, earlier?.runs);
    const among = testsAllowedFor(proposals.length, looks);
    const judged = proposals.map(({ reason, edits, definition }, index) => ({
      reason,
      edits,
      definition,
      ...judgeCandidate(task, runs[0] as Run, runs[index + 1] as Run, among),
    }));
    return { runs, judged };
  };
  let look = await takeLook();
  const doubted = look.judged.flatMap(({ unsettled }) => unsettled);
  const pooled = await withFreshCases(task, followUpQuotas(doubted), cases, drafting);
  if (pooled.length > cases.length) {
    cases = pooled;
    // The verdicts are drawn again, so this counts as a look.
    looks++;
    look = await takeLook(look);
  }

  const candidates = look.judged.map(({ unsettled, ...judged }): Candidate => {
    const { edits } = judged;
    const changes = sourceChanges(task, edits);
    return {
      ...judged,
      siblings: siblingsDigest(subject, original.name),
      tokens: { before: tokensOf(tool.spec), after: tokensOf(editedSpec(tool.spec, edits)) },
      ...(typeof changes === 'string' && { unwritable: changes }),
    };
  });
  const { errored, notes } = erroredIn(look.runs);
  const shortfall = whyTooFewCases(task, cases);
  if (shortfall !== undefined)
    notes.unshift(`No edit can be called better: ${drafter.model.id} drafted only ${shortfall}.`);
  return {
    ...about,
    cases: cases.length,
    candidates: candidates.sort(bestFirst),
    notes: [...task.notes, ...distrustNotes(drafter), ...notes],
    errored,
    tried: { cases, looks },
  };
}
