import { groupBy } from '../../base/collections';
import type { Agent, Case, Paraphrases } from '../cases/case';
import type { Risk } from '../../config/names';
import { textOf } from '../../models/content';
import type { ToolDefinition } from '../../tools/definition';
import type { CaseKind, DraftContext, Task } from './kind';
import { KINDS, PLAIN } from './kinds';
import { languageFor, type DraftLanguage } from './language';

/** For this many baseline cases a tool gets one conversation at most, and one case of each other probe. */
const BASELINE_PER_EXTRA = 3;

export interface DraftJob {
  /** The replies are cached only under such a number. */
  cachedAs?: number;
  tools: readonly ToolDefinition[];
  /** The tools to draft for. */
  wanted: readonly ToolDefinition[];
  agent: Agent;
  existing: readonly Case[];
  /** How many baseline cases each tool should have. */
  perTool: number;
  language?: string;
  /** The probes to draft material for. Default: the default probes. */
  probes?: readonly string[];
  /** Those that are kept already. */
  paraphrases?: Paraphrases;
  risks?: Record<string, Risk>;
  /** Picks a tool's further cases from the kinds that it allows, in place of a top-up to `perTool`. */
  choose?: (tool: ToolDefinition, offered: readonly WantedCase[]) => WantedCase[];
}

/** A case that is yet to be written. */
export interface WantedCase {
  kind: CaseKind;
  task: Task;
}

export interface Brief extends DraftContext {
  slots: readonly WantedCase[];
  /** Requests that the tool already has. */
  taken: readonly string[];
  /** What was wrong with earlier drafts. */
  faults: readonly string[];
}

export const draftsFor = ({ probes }: DraftJob, probe: string): boolean => probes?.includes(probe) ?? true;

export function draftLanguageOf({ language, tools }: Pick<DraftJob, 'language' | 'tools'>): DraftLanguage {
  return languageFor(language, tools.map((tool) => tool.description?.slice(0, 300) ?? '').join('\n'));
}

export function idStem(tool: string, kind: CaseKind): string {
  return kind === PLAIN ? tool : `${tool}-${kind.name}`;
}

/** All that the user types, which tells one case from another. */
export function userTextOf({ user, messages }: Pick<Case, 'user' | 'messages'>): string {
  return user ?? (messages ?? []).flatMap(({ role, content }) => (role === 'user' ? textOf(content) : [])).join(' … ');
}

/** The baseline cases of a tool, but for one derived from its schema. */
export function baselineOf(tool: string, cases: readonly Case[]): Case[] {
  return cases.filter(
    ({ origin, probe, expect }) => origin !== 'schema' && !probe && expect.some((call) => call.tool === tool),
  );
}

/** A brief for each tool that lacks cases. Each takes the kinds that the toolset has had least of. */
export function briefsOf(job: DraftJob): Brief[] {
  const { tools, wanted, agent, existing, perTool } = job;
  const language = draftLanguageOf(job);
  const extras = Math.round(perTool / BASELINE_PER_EXTRA);
  const byStem = groupBy(existing, ({ id }) => id.replace(/-\d+$/, ''));
  const drafted = (tool: ToolDefinition, kind: CaseKind): Case[] => byStem.get(idStem(tool.name, kind)) ?? [];
  const uses = new Map(
    KINDS.map((kind) => [kind, kind === PLAIN ? 0 : tools.flatMap((tool) => drafted(tool, kind)).length]),
  );

  return wanted.flatMap((tool) => {
    const setting = { tool, tools, agent, language };
    const offered = KINDS.flatMap((kind): WantedCase[] => {
      const task = kind.taskFor(setting);
      return task ? [{ kind, task }] : [];
    });
    // A case that expects no call belongs to a tool by its id alone.
    const own = new Set([
      ...existing.filter((each) => each.origin !== 'schema' && each.expect.some((call) => call.tool === tool.name)),
      ...KINDS.flatMap((kind) => (kind.probe ? drafted(tool, kind) : [])),
    ]);
    const briefFor = (slots: WantedCase[]): Brief[] =>
      slots.length > 0 ? [{ ...setting, slots, taken: [...own].map(userTextOf), faults: [] }] : [];
    if (job.choose) return briefFor(job.choose(tool, offered));
    const had = KINDS.flatMap((kind) => drafted(tool, kind).flatMap((each) => (own.has(each) ? [kind] : [])));
    const slots: WantedCase[] = [];

    const fill = (probe: Case['probe'], quota: number): void => {
      for (let count = [...own].filter((each) => each.probe === probe).length; count < quota; count++) {
        const conversations = had.filter((kind) => kind.isConversation).length;
        const isOpen = (kind: CaseKind): boolean =>
          !probe && count === 0
            ? kind === PLAIN
            : kind === PLAIN || (!had.includes(kind) && !(kind.isConversation && conversations >= extras));
        const load = ({ kind }: WantedCase): number => (kind === PLAIN ? Infinity : (uses.get(kind) ?? 0));
        const [slot] = offered
          .filter(({ kind }) => kind.probe === probe && isOpen(kind))
          .sort((a, b) => load(a) - load(b));
        if (!slot) return;
        slots.push(slot);
        had.push(slot.kind);
        uses.set(slot.kind, (uses.get(slot.kind) ?? 0) + 1);
      }
    };
    fill(undefined, perTool);
    for (const probe of ['parameters', 'abstain'] as const) if (draftsFor(job, probe)) fill(probe, extras);
    return briefFor(slots);
  });
}

/** Keys that tell the slots of one request apart. */
export function slotKeys(slots: readonly WantedCase[]): string[] {
  return slots.map(({ kind }, index) => {
    const earlier = slots.slice(0, index).filter((slot) => slot.kind === kind).length;
    return `${kind.name.replaceAll('-', '_')}${earlier > 0 ? `_${earlier + 1}` : ''}`;
  });
}
