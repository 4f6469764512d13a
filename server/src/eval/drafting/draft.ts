import { normalize, plural } from '../../base/text';
import type { ModelRequest, Progress } from '../../models/model';
import type { Ambiguity, Case, Paraphrases } from '../cases/case';
import type { Dispatcher } from '../runner/dispatcher';
import { briefsOf, idStem, userTextOf, type Brief, type DraftJob } from './brief';
import { caseFromSchema } from './from-schema';
import type { CaseKind } from './kind';
import { reword, rewordingBatches, rewordingRequest } from './paraphrase';
import { draftRequest } from './prompt';
import { agreedReads, withLookUps } from './reads';
import { reviewRequest } from './review';
import { batchesOf, draftForTool, withDecoys, type RefusedDraft, type ToolDrafts } from './rounds';
import type { Draft } from './shown';
import { isDistrusted } from './trust';

export type { DraftJob };

export const DEFAULT_CASES_PER_TOOL = 3;
/** For the estimate, in place of a request that is not drafted yet. */
export const TYPICAL_REQUEST = 'x'.repeat(100);

export interface Drafted {
  cases: Case[];
  paraphrases: Paraphrases;
  /** The tools that got no usable draft, and so a case derived from their schema. */
  fromSchema: string[];
  refused: RefusedDraft[];
  ambiguities: Ambiguity[];
  /** The guessed writes that a trusted reviewer takes only to read. */
  reads: string[];
  isRealData?: boolean;
}

export const nothingDrafted = (): Drafted => ({
  cases: [],
  paraphrases: {},
  fromSchema: [],
  refused: [],
  ambiguities: [],
  reads: [],
});

const placeholderOf = ({ tool }: Brief, { probe }: CaseKind): Draft => ({
  user: TYPICAL_REQUEST,
  expect: probe === 'abstain' ? [] : [{ tool: tool.name }],
  ...(probe && { probe }),
});

/** The requests of the first round, reviews included, and a placeholder for each case that they ask for. */
export function draftingPlan(job: DraftJob): { requests: ModelRequest[]; placeholders: Case[] } {
  const briefs = briefsOf(job);
  const ids = new Set(job.existing.map((each) => each.id));
  const requestsOf = (brief: Brief, slots: CaseKind[]): ModelRequest[] => [
    draftRequest({ ...brief, slots }),
    reviewRequest(
      slots.map((kind) => placeholderOf(brief, kind)),
      brief,
    ),
  ];
  return {
    requests: [
      ...briefs.flatMap((brief) => batchesOf(brief.slots).flatMap((slots) => requestsOf(brief, withDecoys(slots)))),
      ...rewordingBatches(job).map((batch) => rewordingRequest(batch, job)),
    ],
    placeholders: briefs.flatMap((brief) =>
      brief.slots.map((kind) => ({ id: freeId(idStem(brief.tool.name, kind), ids), ...placeholderOf(brief, kind) })),
    ),
  };
}

/** What a reviewer passed before it lost its trust counts only as far as code can check it. */
function gathered(job: DraftJob, byTool: readonly ToolDrafts[], isTrusted: boolean): Omit<Drafted, 'paraphrases'> {
  const ids = new Set(job.existing.map((each) => each.id));
  const { cases, fromSchema, refused, ambiguities } = nothingDrafted();
  const reads = agreedReads(job, isTrusted ? byTool.flatMap(({ votes }) => votes) : []);
  for (const { tool, kept, ...drafts } of byTool) {
    const own: Case[] = [];
    refused.push(...drafts.refused);
    if (isTrusted) ambiguities.push(...drafts.ambiguities);
    for (const { entry, reviewed, literal } of kept) {
      const chosen = (isTrusted && reviewed) || literal;
      if (typeof chosen === 'string') refused.push({ tool: tool.name, draft: entry, reason: chosen });
      else
        own.push({
          id: freeId(chosen.stem, ids),
          ...withLookUps(chosen.draft, tool.name, reads, job),
          origin: 'drafted',
        });
    }
    if (![...job.existing, ...own].some((each) => !each.probe && each.expect.some((call) => call.tool === tool.name))) {
      own.unshift({ id: freeId(tool.name, ids), ...caseFromSchema(tool), origin: 'schema' });
      fromSchema.push(tool.name);
    }
    cases.push(...own);
  }
  return { cases: withoutTwins(cases), fromSchema, refused, ambiguities, reads };
}

/** Fills `result` even after a fault or a cancellation, so that the tools which were done can still be kept. */
export async function draftCases(
  job: DraftJob,
  dispatcher: Dispatcher,
  result: Drafted,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const briefs = briefsOf(job);
  const byBrief = new Map<Brief, ToolDrafts>();
  const roundByTool = new Map<string, number>();
  const report = (): void => {
    const [done, total] = [byBrief.size, briefs.length];
    const detail = describeUnderWay(roundByTool, done, total);
    if (detail !== undefined || done === total)
      onProgress({ phase: 'draft', message: 'Drafting cases', detail, done, total });
  };

  try {
    await dispatcher.forEach(briefs, async (brief) => {
      const onRound = (round: number): void => {
        roundByTool.set(brief.tool.name, round);
        report();
      };
      byBrief.set(brief, await draftForTool(brief, dispatcher, () => job.cachedAs, onRound));
      roundByTool.delete(brief.tool.name);
      report();
    });
  } finally {
    const done = briefs.flatMap((brief) => byBrief.get(brief) ?? []);
    Object.assign(result, gathered(job, done, !isDistrusted(dispatcher)));
  }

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

export function freeId(stem: string, ids: Set<string>): string {
  let number = 1;
  while (ids.has(`${stem}-${number}`)) number++;
  ids.add(`${stem}-${number}`);
  return `${stem}-${number}`;
}
