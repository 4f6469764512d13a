import { asText, member, type Json } from '../../base/json';
import { truncate } from '../../base/text';
import { ModelFault } from '../../models/fault';
import type { ToolDefinition } from '../../tools/definition';
import type { Ambiguity } from '../cases/case';
import type { Dispatcher } from '../runner/dispatcher';
import { idStem, slotKeys, userTextOf, type Brief } from './brief';
import { draftFrom, entriesFor, orReason, REPEATS, repeatsAny } from './check';
import type { CaseKind } from './kind';
import { AIMS, PLAIN } from './kinds';
import { draftRequest } from './prompt';
import { askForText } from './reply';
import { reviewDrafts } from './review';
import { ambiguityIn, settled, settledByCode } from './settle';
import type { Draft } from './shown';
import { isDistrusted, recordScore } from './trust';

const MAX_ROUNDS = 2;
/** More than this in one reply may pass the model's token limit. */
const MAX_CASES_PER_REQUEST = 6;
const MAX_REASON_LENGTH = 400;

export interface RefusedDraft {
  tool: string;
  /** As the model wrote it. */
  draft: Json;
  reason: string;
}

interface Named {
  /** Of its id. */
  stem: string;
  draft: Draft;
}

interface Candidate {
  kind: CaseKind;
  entry: Json;
  /** With plain values, as a reviewer sees it. Text is the reason why code refuses it. */
  written: Draft | string;
  /** What is left of it without a review. */
  literal: Named | string;
}

interface Kept extends Candidate {
  /** What the user types. */
  request: string;
  reviewed?: Named;
}

/** What trusted reviews found beside their verdicts. */
interface Findings {
  ambiguities: Ambiguity[];
  /** For each review, the tools that it took only to read. */
  votes: string[][];
}

export interface ToolDrafts extends Findings {
  tool: ToolDefinition;
  kept: Kept[];
  refused: RefusedDraft[];
}

export function batchesOf(slots: readonly CaseKind[]): CaseKind[][] {
  return Array.from({ length: Math.ceil(slots.length / MAX_CASES_PER_REQUEST) }, (_, index) =>
    slots.slice(index * MAX_CASES_PER_REQUEST, (index + 1) * MAX_CASES_PER_REQUEST),
  );
}

/** Further drafts are asked for only to be spoilt, since a planted one that had a twin would stand out. */
export const withDecoys = (slots: readonly CaseKind[]): CaseKind[] => [...slots, PLAIN, ...(slots[1] ? [PLAIN] : [])];

function named(draft: Draft, kind: CaseKind, { tool }: Brief, aim?: Json): Named {
  const isAimed = !kind.probe && typeof aim === 'string' && Object.hasOwn(AIMS, aim);
  const stem = isAimed ? `${tool.name}-${aim}` : idStem(tool.name, kind);
  return { stem, draft: { ...draft, ...(kind.probe && { probe: kind.probe }) } };
}

/** The case that `settle` makes of a draft, or why there is none. */
async function caseOf(
  draft: Draft | string,
  settle: (draft: Draft) => Draft,
  { real }: Brief,
): Promise<Draft | string> {
  if (typeof draft === 'string') return draft;
  const outcome = orReason(() => settle(draft));
  return typeof outcome === 'string' || !real ? outcome : real.finished(outcome, draft);
}

async function candidatesIn(reply: string, brief: Brief): Promise<Candidate[]> {
  const entries = entriesFor(brief.slots, reply);
  const taken = [...brief.taken];
  const candidates: Candidate[] = [];
  for (const [index, kind] of brief.slots.entries()) {
    const [entry, plainer] = [entries[index] ?? null, kind.unreviewed ?? kind];
    const tried = async (as: CaseKind, isLiteral: boolean): Promise<Draft | string> => {
      const draft = orReason(() => draftFrom(entry, as, { ...brief, taken }, isLiteral));
      return typeof draft === 'string' || !brief.real ? draft : brief.real.tried(draft, entry);
    };
    const literal = await caseOf(await tried(plainer, true), (draft) => settledByCode(draft, brief), brief);
    const written = await tried(kind, false);
    const passed = [written, literal].find((each) => typeof each !== 'string');
    if (passed) taken.push(userTextOf(passed));
    candidates.push({
      kind,
      entry,
      written,
      literal: typeof literal === 'string' ? literal : named(literal, plainer, brief),
    });
  }
  return candidates;
}

const writtenOf = (some: readonly Candidate[]): Draft[] =>
  some.flatMap(({ written }) => (typeof written === 'string' ? [] : written));

/** For each candidate its case, or why it is refused. Undefined where no review can be had. */
async function review(
  candidates: readonly Candidate[],
  spares: readonly Candidate[],
  brief: Brief,
  reviewer: Dispatcher,
  cachedAs?: number,
): Promise<(Findings & { outcomes: (Named | string)[] }) | undefined> {
  const drafts = writtenOf(candidates);
  const decoys = writtenOf(spares);
  // A twin is a poorer test than a decoy, but better than none.
  if (decoys.length === 0) decoys.push(...drafts.filter(({ expect }) => expect.length > 0).slice(0, 1));
  if (drafts.length === 0 || decoys.length === 0 || isDistrusted(reviewer)) return undefined;
  const {
    verdicts,
    ambiguities: others,
    reads,
    ...score
  } = await reviewDrafts(drafts, decoys, brief, reviewer, cachedAs);
  recordScore(reviewer, score);
  if (isDistrusted(reviewer)) return undefined;
  if (score.caught < score.planted)
    return { outcomes: candidates.map(() => 'its review missed a planted fault.'), ambiguities: [], votes: [] };

  const by = reviewer.model.id;
  const ambiguities = others.flatMap(
    (each) => ambiguityIn(each, asText(member(each, 'request') ?? ''), brief, by) ?? [],
  );
  const outcomes = candidates.map(async ({ kind, entry, written }) => {
    if (typeof written === 'string') return written;
    const verdict = verdicts[drafts.indexOf(written)];
    const ambiguity = ambiguityIn(member(verdict, 'ambiguity'), userTextOf(written), brief, by);
    if (ambiguity) {
      ambiguities.push(ambiguity);
      return `the definition has two readings: ${ambiguity.readings.join(' / ')} Write one that does not depend on this.`;
    }
    const draft = await caseOf(written, (each) => settled(each, verdict, brief), brief);
    return typeof draft === 'string' ? draft : named(draft, kind, brief, member(entry, 'aim'));
  });
  return { outcomes: await Promise.all(outcomes), ambiguities, votes: [reads] };
}

/** The cases of one request, as far as they are still to be drafted. */
interface Batch extends Pick<Brief, 'faults' | 'set'> {
  open: CaseKind[];
  wasCutOff?: boolean;
}

interface Attempt extends Findings {
  judged: { candidate: Candidate; outcome: Named | string }[];
  isReviewed: boolean;
  wasCutOff: boolean;
}

/** Drafts what is open of a batch, and has it reviewed. */
async function attempt(batch: Batch, brief: Brief, dispatcher: Dispatcher, cachedAs?: number): Promise<Attempt> {
  const { open, faults, set } = batch;
  const isUnreviewed = (): boolean => brief.isLiteral === true || isDistrusted(dispatcher);
  const isLiteral = isUnreviewed() || batch.wasCutOff === true;
  const wanted = isLiteral ? open.map((kind) => kind.unreviewed ?? kind) : open;
  const asked: Brief = { ...brief, slots: isUnreviewed() ? wanted : withDecoys(wanted), faults, set, isLiteral };
  const reply = await askForText(draftRequest(asked), dispatcher, cachedAs);
  // A provider's fault says nothing of the tool, so it must not leave a schema case in the user's file.
  if (reply instanceof ModelFault && reply.cause !== 'cut-off') throw reply;
  const wasCutOff = reply instanceof ModelFault;
  const candidates = await candidatesIn(wasCutOff ? '' : reply, asked);
  const spares = candidates.splice(wanted.length);
  const found = isUnreviewed() ? undefined : await review(candidates, spares, brief, dispatcher, cachedAs);
  const judged = candidates.map((candidate, index) => {
    const { written, literal } = candidate;
    const outcome = found?.outcomes[index] ?? (typeof written === 'string' && !isUnreviewed() ? written : literal);
    return { candidate, outcome };
  });
  const { ambiguities = [], votes = [] } = found ?? {};
  return { judged, isReviewed: found !== undefined, wasCutOff, ambiguities, votes };
}

const keptRequests = ({ kept }: ToolDrafts): string[] => kept.map(({ request }) => request);

/** Adds an attempt to `drafts`, and gives what is left for another. */
function takeIn({ judged, isReviewed, wasCutOff, ambiguities, votes }: Attempt, drafts: ToolDrafts): Batch {
  drafts.ambiguities.push(...ambiguities);
  drafts.votes.push(...votes);
  const open: CaseKind[] = [];
  const isEmpty = judged.every(({ candidate }) => candidate.entry === null);
  const faults = isEmpty ? ['The reply was not the JSON that was asked for.'] : [];
  // A batch beside this one may have got there first.
  const others = keptRequests(drafts);
  for (const each of judged) {
    const { candidate } = each;
    const outcome = typeof each.outcome !== 'string' && repeatsAny(each.outcome.draft, others) ? REPEATS : each.outcome;
    if (typeof outcome !== 'string') {
      drafts.kept.push({
        ...candidate,
        request: userTextOf(outcome.draft),
        reviewed: isReviewed ? outcome : undefined,
      });
      continue;
    }
    open.push(candidate.kind);
    if (candidate.entry === null) continue;
    drafts.refused.push({ tool: drafts.tool.name, draft: candidate.entry, reason: outcome });
    // A small model would only write a quoted request again.
    const quoted = isReviewed ? ` (${JSON.stringify(member(candidate.entry, 'request') ?? '')})` : '';
    faults.push(`${slotKeys(open).at(-1)}${quoted}: ${truncate(outcome, MAX_REASON_LENGTH)}`);
  }
  return { open, faults, wasCutOff };
}

/** The batches that are asked for at once. A model that answers one at a time loses nothing by seeing the earlier ones. */
function wavesOf({ slots }: Brief, { concurrency }: Dispatcher): Batch[][] {
  const batches = batchesOf(slots).map((open) => ({ open, faults: [] }));
  if (concurrency === 1 || batches.length === 1) return batches.map((batch) => [batch]);
  return [batches.map((batch, index) => ({ ...batch, set: { number: index + 1, of: batches.length } }))];
}

/** Where `cachedAs` gives a round a number, the same brief gets the same drafts again. A literal brief gets no review. */
export async function draftForTool(
  brief: Brief,
  dispatcher: Dispatcher,
  cachedAs: (round: number) => number | undefined,
  onRound?: (round: number) => void,
): Promise<ToolDrafts> {
  const drafts: ToolDrafts = { tool: brief.tool, kept: [], refused: [], ambiguities: [], votes: [] };
  for (let wave of wavesOf(brief, dispatcher)) {
    for (let round = 0; round < MAX_ROUNDS && wave.length > 0; round++) {
      onRound?.(round);
      const soFar = { ...brief, taken: [...brief.taken, ...keptRequests(drafts)] };
      const attempts: [Batch, Attempt][] = [];
      await dispatcher.forEach([...wave.entries()], async ([index, batch]) => {
        attempts[index] = [batch, await attempt(batch, soFar, dispatcher, cachedAs(round))];
      });
      // In the order of asking, so that a replay from the cache keeps the same drafts.
      wave = attempts
        .map(([{ set }, each]) => ({ ...takeIn(each, drafts), set }))
        .filter(({ open }) => open.length > 0);
    }
  }
  return drafts;
}
