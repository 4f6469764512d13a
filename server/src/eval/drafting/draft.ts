import { normalize, plural } from '../../base/text';
import type { Case, Paraphrases } from '../cases/case';
import { ModelFault } from '../../models/fault';
import type { ModelRequest, Progress } from '../../models/model';
import type { Dispatcher } from '../runner/dispatcher';
import { briefsOf, idStem, userTextOf, type Brief, type DraftJob, type WantedCase } from './brief';
import { checkDrafts, repeatsAny } from './check';
import { asksToConfirm } from './confirmation';
import { caseFromSchema } from './from-schema';
import type { Draft, CaseKind } from './kind';
import { PLAIN } from './kinds';
import { reword, rewordingBatches, rewordingRequest } from './paraphrase';
import { draftRequest } from './prompt';
import { askForText } from './reply';

export type { DraftJob };

export const DEFAULT_CASES_PER_TOOL = 3;
const MAX_ROUNDS = 2;
/** More than this in one reply may pass the model's token limit. */
const MAX_CASES_PER_REQUEST = 8;
/** For the estimate, in place of a request that is not drafted yet. */
export const TYPICAL_REQUEST = 'x'.repeat(100);

export interface Drafted {
  cases: Case[];
  paraphrases: Paraphrases;
  /** The tools that got no usable draft, and so a case derived from their schema. */
  fromSchema: string[];
}

function batchesOf(slots: readonly WantedCase[]): WantedCase[][] {
  return Array.from({ length: Math.ceil(slots.length / MAX_CASES_PER_REQUEST) }, (_, index) =>
    slots.slice(index * MAX_CASES_PER_REQUEST, (index + 1) * MAX_CASES_PER_REQUEST),
  );
}

/** The requests of the first round, and a placeholder for each case that they ask for. */
export function draftingPlan(job: DraftJob): { requests: ModelRequest[]; placeholders: Case[] } {
  const briefs = briefsOf(job);
  const ids = new Set(job.existing.map((each) => each.id));
  return {
    requests: [
      ...briefs.flatMap((brief) => batchesOf(brief.slots).map((slots) => draftRequest({ ...brief, slots }))),
      ...rewordingBatches(job).map((batch) => rewordingRequest(batch, job)),
    ],
    placeholders: briefs.flatMap(({ tool, slots }) =>
      slots.map(({ kind }): Case => ({
        id: freeId(idStem(tool.name, kind), ids),
        user: TYPICAL_REQUEST,
        expect: kind.probe === 'abstain' ? [] : [{ tool: tool.name }],
        ...(kind.probe && { probe: kind.probe }),
      })),
    ),
  };
}

/** Fills `result` tool by tool, so that what was drafted before a fault or a cancellation can still be kept. */
export async function draftCases(
  job: DraftJob,
  dispatcher: Dispatcher,
  result: Drafted,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const ids = new Set(job.existing.map((each) => each.id));
  const confirms = asksToConfirm(job.agent.system);
  const briefs = briefsOf(job);
  const byBrief = briefs.map((): Case[] => []);
  const roundByTool = new Map<string, number>();
  let done = 0;
  const report = (): void => {
    const total = briefs.length;
    const detail = describeUnderWay(roundByTool, done, total);
    if (detail !== undefined || done === total)
      onProgress({ phase: 'draft', message: 'Drafting cases', detail, done, total });
  };

  await dispatcher.forEach([...briefs.entries()], async ([index, brief]) => {
    const { name } = brief.tool;
    const mayAsk = confirms && job.risks?.[name] !== 'read';
    const drafts = await draftForTool(
      brief,
      dispatcher,
      () => job.cachedAs,
      (round) => {
        roundByTool.set(name, round);
        report();
      },
    );
    const cases = drafts.map(({ kind, draft }): Case => ({
      id: freeId(idStem(name, kind), ids),
      ...draft,
      ...(mayAsk && draft.expect.length > 0 && { also: [[]] }),
      ...(kind.probe && { probe: kind.probe }),
      origin: 'drafted',
    }));
    if (![...job.existing, ...cases].some((each) => !each.probe && each.expect.some((call) => call.tool === name))) {
      cases.unshift({ id: freeId(name, ids), ...caseFromSchema(brief.tool), origin: 'schema' });
      result.fromSchema.push(name);
    }
    byBrief[index] = cases;
    result.cases = withoutTwins(byBrief.flat());
    roundByTool.delete(name);
    done++;
    report();
  });

  const batches = rewordingBatches(job);
  const byBatch = batches.map((): Paraphrases => ({}));
  const rewording = { phase: 'draft', message: 'Rewording descriptions' } as const;
  await dispatcher.forEachCounted([...batches.entries()], rewording, onProgress, async ([index, batch]) => {
    byBatch[index] = await reword(batch, job, dispatcher);
    result.paraphrases = Object.fromEntries(byBatch.flatMap((each) => Object.entries(each)));
  });
}

/** Of the tools that are being drafted for, names the one that was begun first. */
function describeUnderWay(roundByTool: ReadonlyMap<string, number>, done: number, total: number): string | undefined {
  const [first] = roundByTool;
  if (!first) return undefined;
  const [name, round] = first;
  return `for ${name} (${done + 1} of ${plural(total, 'tool')})${round > 0 ? ', second try' : ''}`;
}

/** Tools are drafted for side by side, so two may get the same request that needs no call. It counts once. */
function withoutTwins(cases: readonly Case[]): Case[] {
  const seen = new Set<string>();
  return cases.filter((each) => {
    const text = normalize(userTextOf(each));
    const isTwin = each.expect.length === 0 && seen.has(text);
    seen.add(text);
    return !isTwin;
  });
}

/** Where `cachedAs` gives a round a number, the same brief gets the same drafts again. */
export async function draftForTool(
  brief: Brief,
  dispatcher: Dispatcher,
  cachedAs: (round: number) => number | undefined,
  onRound?: (round: number) => void,
): Promise<{ kind: CaseKind; draft: Draft }[]> {
  const kept: { kind: CaseKind; draft: Draft }[] = [];
  const spares: Draft[] = [];
  const taken = (): string[] => [...brief.taken, ...kept.map(({ draft }) => userTextOf(draft))];
  let lacking = 0;
  for (let slots of batchesOf(brief.slots)) {
    let faults: string[] = [];
    for (let round = 0; round < MAX_ROUNDS && slots.length > 0; round++) {
      onRound?.(round);
      const asked = { ...brief, slots, taken: taken(), faults };
      const reply = await askForText(draftRequest(asked), dispatcher, cachedAs(round));
      // A provider's fault says nothing of the tool, so it must not leave a schema case in the user's file.
      if (reply instanceof ModelFault && reply.cause !== 'cut-off') throw reply;
      const checked = checkDrafts(reply instanceof ModelFault ? '' : reply, asked);
      kept.push(...checked.filled.map(({ slot, draft }) => ({ kind: slot.kind, draft })));
      spares.push(...checked.spares);
      ({ open: slots, faults } = checked);
    }
    lacking += slots.filter(({ kind }) => !kind.probe).length;
  }
  for (const draft of spares) {
    if (!repeatsAny(draft, taken()) && lacking-- > 0) kept.push({ kind: PLAIN, draft });
  }
  return kept;
}

export function freeId(stem: string, ids: Set<string>): string {
  let number = 1;
  while (ids.has(`${stem}-${number}`)) number++;
  ids.add(`${stem}-${number}`);
  return `${stem}-${number}`;
}
