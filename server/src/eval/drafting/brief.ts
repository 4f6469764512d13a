import { groupBy } from '../../base/collections';
import type { Case, Paraphrases } from '../cases/case';
import { textOf } from '../../models/content';
import type { ToolDefinition } from '../../tools/definition';
import { isDeprecated } from '../../tools/deprecation';
import type { CaseKind } from './kind';
import { ABSTAIN_KINDS, CONVERTED, HARD, PLAIN } from './kinds';
import { languageFor, type DraftLanguage } from './language';
import type { AgentSetting } from './shown';

/** For this many baseline cases a tool gets one case of each other probe. */
const BASELINE_PER_EXTRA = 3;

export interface DraftJob extends AgentSetting {
  /** The replies are cached only under such a number. */
  cachedAs?: number;
  /** The tools to draft for. */
  wanted: readonly ToolDefinition[];
  existing: readonly Case[];
  /** How many baseline cases each tool should have. */
  perTool: number;
  language?: string;
  /** The probes to draft material for. Default: the default probes. */
  probes?: readonly string[];
  /** Those that are kept already. */
  paraphrases?: Paraphrases;
  /** Picks a tool's further cases from the kinds that it allows, in place of a top-up to `perTool`. */
  choose?: (tool: ToolDefinition, offered: readonly CaseKind[]) => CaseKind[];
}

export interface Brief extends AgentSetting {
  tool: ToolDefinition;
  language: DraftLanguage;
  /** Asks for no more than code can check: values that stand literally in the request. */
  isLiteral?: boolean;
  slots: readonly CaseKind[];
  /** Requests that the tool already has. */
  taken: readonly string[];
  /** What was wrong with earlier drafts. */
  faults: readonly string[];
  /** Its place among requests that are sent at once, and so cannot see each other's drafts. */
  set?: { number: number; of: number };
}

export const draftsFor = ({ probes }: DraftJob, probe: string): boolean => probes?.includes(probe) ?? true;

export function draftLanguageOf({ language, tools }: Pick<DraftJob, 'language' | 'tools'>): DraftLanguage {
  return languageFor(language, tools.map((tool) => tool.description?.slice(0, 300) ?? '').join('\n'));
}

export function idStem(tool: string, kind: CaseKind): string {
  return kind.probe ? `${tool}-${kind.name}` : tool;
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

/** A brief for each tool that lacks cases. */
export function briefsOf(job: DraftJob): Brief[] {
  const { tools, wanted, agent, risks, guessedWrites, real, existing, perTool } = job;
  const language = draftLanguageOf(job);
  const extras = Math.round(perTool / BASELINE_PER_EXTRA);
  const byStem = groupBy(existing, ({ id }) => id.replace(/-\d+$/, ''));
  const drafted = ({ name }: ToolDefinition, kind: CaseKind): Case[] => byStem.get(idStem(name, kind)) ?? [];
  const uses = new Map(ABSTAIN_KINDS.map((kind) => [kind, tools.flatMap((tool) => drafted(tool, kind)).length]));

  return wanted.flatMap((tool) => {
    if (isDeprecated(tool)) return [];
    const suits = (kind: CaseKind): boolean => kind.suits?.(tool) ?? true;
    // A case that expects no call belongs to a tool by its id alone.
    const own = [
      ...existing.filter((each) => each.origin !== 'schema' && each.expect.some((call) => call.tool === tool.name)),
      ...ABSTAIN_KINDS.flatMap((kind) => drafted(tool, kind)),
    ];
    const lacking = (probe: Case['probe'], quota: number): number =>
      probe && !draftsFor(job, probe) ? 0 : Math.max(0, quota - own.filter((each) => each.probe === probe).length);
    const topUp = (): CaseKind[] => {
      const baseline = lacking(undefined, perTool);
      const abstain = ABSTAIN_KINDS.filter((kind) => suits(kind) && drafted(tool, kind).length === 0)
        .sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0))
        .slice(0, lacking('abstain', extras));
      for (const kind of abstain) uses.set(kind, (uses.get(kind) ?? 0) + 1);
      return [
        ...Array.from({ length: baseline }, (_, index) => (index === 0 && baseline === perTool ? PLAIN : HARD)),
        ...Array.from({ length: lacking('parameters', extras) }, () => CONVERTED).filter(suits),
        ...abstain,
      ];
    };
    const slots = job.choose?.(tool, [PLAIN, HARD, CONVERTED, ...ABSTAIN_KINDS].filter(suits)) ?? topUp();
    return slots.length > 0
      ? { tool, tools, agent, risks, guessedWrites, real, language, slots, taken: own.map(userTextOf), faults: [] }
      : [];
  });
}

/** Keys that tell the slots of one request apart. */
export function slotKeys(slots: readonly CaseKind[]): string[] {
  return slots.map((kind, index) => {
    const earlier = slots.slice(0, index).filter((slot) => slot === kind).length;
    return `${kind.name.replaceAll('-', '_')}${earlier > 0 ? `_${earlier + 1}` : ''}`;
  });
}
