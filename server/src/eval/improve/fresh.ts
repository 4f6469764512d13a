import { seededRandom } from '../../base/random';
import { code, plural } from '../../base/text';
import type { Progress } from '../../models/model';
import type { Case } from '../cases/case';
import { caseFaults } from '../cases/faults';
import { userTextOf } from '../drafting/brief';
import { repeatsAny } from '../drafting/check';
import { draftCases, nothingDrafted, type DraftJob } from '../drafting/draft';
import type { CaseKind } from '../drafting/kind';
import { PLAIN } from '../drafting/kinds';
import type { Explorer } from '../exploring';
import { substitutesAmong } from '../probes/siblings';
import type { Dispatcher } from '../runner/dispatcher';
import { deprecatedTools } from '../../tools/deprecation';
import { partialTools } from '../../tools/toolset';
import type { ImproveTask } from './task';

/** No edit is called better on fewer. */
const MIN_CASES = 30;
/** No smaller part is tested for a loss. Allowing for the other parts, it takes about eight broken cases to show one. */
export const MIN_PART_CASES = 6;
const MAX_ROUNDS = 3;
const SEED = 1;

/** How many cases a look adds. */
const CASES = {
  tool: 24,
  /** For all siblings together, at least. */
  siblings: 20,
  rival: 8,
  /** For the siblings that are no rivals, together. */
  bystanders: 8,
  noCall: MIN_PART_CASES,
  /** When the tool was called where no call is right, since a gain must then show on these. */
  noCallAtFault: 16,
};

/** The cases that may be added for the parts that an edit takes calls from. */
const FOLLOW_UP = { cases: 48, perPart: 24, parts: 4 };

/** The cases of one tool, by its name. Those that expect no call are undefined. */
export type CaseSet = string | undefined;
/** How many cases to draft for each part. */
export type Quotas = ReadonlyMap<CaseSet, number>;

export const toolOf = ({ expect }: Case): CaseSet => expect[0]?.tool;

export const lookOf = ({ earlier }: ImproveTask): number => (earlier?.tried?.looks ?? 0) + 1;

/** The cases that earlier looks drafted, as far as they still fit the toolset. */
export function earlierCases({ earlier, subject: { tools, toolset } }: ImproveTask): Case[] {
  return (earlier?.tried?.cases ?? []).filter((each) => caseFaults([each], tools, partialTools(toolset)).length === 0);
}

/** A look's cases. The other parts get enough that a loss is noticed, and a follow-up then puts it to the test. */
export function quotasOf(task: ImproveTask): Quotas {
  const { subject, original, rivals, failures } = task;
  const isEager = failures.some(({ problems }) => problems.some(({ kind }) => kind === 'unwanted-call'));
  const alike = substitutesAmong(subject.tools, subject.risks)(original.name);
  const deprecated = deprecatedTools(subject.toolset);
  const bystanders = seededRandom(SEED, 'improve', String(lookOf(task)))
    .shuffle(
      subject.tools.filter((tool) => tool !== original && !rivals.includes(tool) && !deprecated.includes(tool.name)),
    )
    .sort((a, b) => Number(alike.includes(b.name)) - Number(alike.includes(a.name)))
    .slice(0, CASES.bystanders);
  const forRivals = rivals.length === 0 ? 0 : CASES.siblings - (bystanders.length > 0 ? CASES.bystanders : 0);
  const perRival = Math.max(CASES.rival, Math.ceil(forRivals / rivals.length));
  const perBystander = Math.ceil((CASES.siblings - forRivals) / bystanders.length);
  return new Map<CaseSet, number>([
    [original.name, CASES.tool + (subject.tools.length === 1 ? CASES.siblings : 0)],
    ...rivals.map(({ name }): [string, number] => [name, perRival]),
    ...bystanders.map(({ name }): [string, number] => [name, perBystander]),
    [undefined, isEager ? CASES.noCallAtFault : CASES.noCall],
  ]);
}

/** Shares the follow-up among the first of `parts`. */
export function followUpQuotas(parts: readonly CaseSet[]): Quotas {
  const chosen = [...new Set(parts)].slice(0, FOLLOW_UP.parts);
  return new Map(chosen.map((part) => [part, Math.min(FOLLOW_UP.perPart, FOLLOW_UP.cases / chosen.length)]));
}

function inTurn(slots: readonly CaseKind[], count: number): CaseKind[] {
  return Array.from({ length: count }, (_, index) => slots[index % slots.length] ?? []).flat();
}

/** Every other case is plain, and the rest go round the harder kinds. */
function callSlots(offered: readonly CaseKind[], count: number): CaseKind[] {
  const harder = offered.filter((kind) => kind !== PLAIN && kind.probe !== 'abstain');
  return inTurn(
    harder.flatMap((kind) => [PLAIN, kind]),
    count,
  );
}

/** Drafting for what `drafted` still lacks of the quotas, from the original definitions. */
export function draftJobOf(
  task: ImproveTask,
  quotas: Quotas,
  earlier: readonly Case[],
  drafted: readonly Case[] = [],
): DraftJob {
  const { subject, original, known } = task;
  const { tools, agent, risks } = subject;
  const lacking = (part: CaseSet): number =>
    Math.max(0, (quotas.get(part) ?? 0) - drafted.filter((each) => toolOf(each) === part).length);
  const names = new Set([...quotas.keys()].map((part) => part ?? original.name));
  const deprecated = deprecatedTools(subject.toolset);
  return {
    tools,
    wanted: [...names]
      .filter((name) => !deprecated.includes(name))
      .flatMap((name) => tools.find((tool) => tool.name === name) ?? []),
    agent,
    risks,
    existing: [...known, ...earlier, ...drafted],
    perTool: 0,
    probes: [],
    choose: ({ name }, offered) => [
      ...callSlots(offered, lacking(name)),
      ...inTurn(
        offered.filter(({ probe }) => probe === 'abstain'),
        name === original.name ? lacking(undefined) : 0,
      ),
    ],
  };
}

/** Why these cases could not bear out a verdict of better, if they could not. */
export function whyTooFewCases({ subject, original, rivals }: ImproveTask, cases: readonly Case[]): string | undefined {
  if (cases.length < MIN_CASES) return `${plural(cases.length, 'fresh case')} of the ${MIN_CASES} that it takes`;
  const deprecated = deprecatedTools(subject.toolset);
  for (const { name } of [original, ...rivals].filter((tool) => !deprecated.includes(tool.name))) {
    const { length } = cases.filter((each) => toolOf(each) === name);
    if (length < MIN_PART_CASES)
      return `${plural(length, 'fresh case')} for ${code(name)}, of the ${MIN_PART_CASES} that it takes`;
  }
  return undefined;
}

export interface Drafting {
  /** Proposes the edits, and drafts the cases. */
  drafter: Dispatcher;
  /** Its replies are cached only under such a number. */
  cachedAs?: number;
  /** With a live server, the cases are about its data. */
  explorer?: Explorer;
  guessedWrites?: readonly string[];
  onProgress: (progress: Progress) => void;
}

/** The `earlier` cases, and new ones until the quotas are met or `isEnough`. They reach no case file. */
export async function withFreshCases(
  task: ImproveTask,
  quotas: Quotas,
  earlier: readonly Case[],
  { drafter, cachedAs, explorer, guessedWrites, onProgress }: Drafting,
  isEnough: (cases: Case[]) => boolean = () => false,
): Promise<Case[]> {
  const fresh: Case[] = [];
  // The drafter's own check is by tool, and one request must not stand for two tools either.
  const taken = [...task.known, ...earlier].map(userTextOf);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const drafted = nothingDrafted();
    const job = { ...draftJobOf(task, quotas, earlier, fresh), guessedWrites, cachedAs };
    await (explorer ?? { draftCases }).draftCases(job, drafter, drafted, (progress) =>
      onProgress({ ...progress, message: 'Drafting fresh cases' }),
    );
    const before = fresh.length;
    for (const each of drafted.cases) {
      if (each.origin === 'schema' || repeatsAny(each, taken)) continue;
      fresh.push(each);
      taken.push(userTextOf(each));
    }
    if (fresh.length === before || isEnough([...earlier, ...fresh])) break;
  }
  return [...earlier, ...fresh];
}
