import { isDeepStrictEqual } from 'node:util';
import { entriesOf, isObject, itemsOf, member, valueAt, type Json } from '../../base/json';
import { code, normalize } from '../../base/text';
import { askForText, jsonIn } from '../drafting/reply';
import { ModelFault } from '../../models/fault';
import type { Dispatcher } from '../runner/dispatcher';
import { definitionOf } from '../../tools/portable';
import { objectionTo } from './check';
import { editedSpec } from './edits';
import type { ImproveTask } from './task';
import { APPROACHES, MAX_CANDIDATES, proposalRequest, roomAfter, targetAt, targetsAtFault } from './prompt';
import type { Candidate, SetEdit } from '../results/improvement';

const MAX_ROUNDS = 2;

export type Proposal = Pick<Candidate, 'reason' | 'edits' | 'definition'>;

export interface Proposed {
  proposals: Proposal[];
  /** Why each other edit was not taken. */
  refusals: string[];
}

/** Models fill the fields that they have no use for with these. */
const isBlank = (value: Json): boolean => value === null || value === '' || isDeepStrictEqual(value, []);

const gist = (value: Json | undefined): string => normalize(JSON.stringify(value ?? null));

/** A text that fills its room has run on or been cut short, so only the sentences that ended in it are kept. */
function wholeSentences(text: string, room: number): string {
  return text.length < room ? text : (/^.*(?:[.!?](?=\s)|[。！？])/s.exec(text.slice(0, room))?.[0] ?? '');
}

/** Where a section of a Google, NumPy or Sphinx docstring starts. */
const SECTION =
  /^[ \t]*(?:(?:Args|Arguments|Parameters|Params|Keyword Args|Returns?|Yields|Raises)(?::|\n[ \t]*-{3})|:(?:param|type|returns?|rtype|raises?)\b[^:\n]*:)/gm;

/** Some frameworks send a whole docstring as the description. The sections that a new one leaves out are put back. */
function withSections(text: string, original = ''): string {
  const headings = [...original.matchAll(SECTION)];
  const dropped = headings
    .flatMap(({ 0: heading, index }, turn) =>
      text.includes(heading.trim()) ? [] : original.slice(index, headings[turn + 1]?.index),
    )
    .join('');
  return text && dropped ? `${text}\n\n${dropped.trimEnd()}` : text;
}

/** The edits that an entry of the reply asks for, or why they may not be made. */
function editsIn(entry: Json, task: ImproveTask): SetEdit[] | string {
  const { name, description, parameters } = task.original;
  if ((member(entry, 'name') ?? name) !== name) return 'it renames the tool.';
  const edits: SetEdit[] = [];
  const add = (set: SetEdit['set'], given: Json): boolean => {
    const current = valueAt({ description, parameters }, set);
    const kept = set.length === 1 ? description : undefined;
    const value =
      typeof given === 'string' ? withSections(wholeSentences(given, roomAfter(current)).trim(), kept) : given;
    const isChange = !isBlank(value) && gist(value) !== gist(current);
    if (isChange) edits.push({ set, value });
    return isChange;
  };
  add(['description'], member(entry, 'description') ?? null);
  for (const [parameter, change] of entriesOf(member(entry, 'parameters'))) {
    const target = targetsAtFault(task).find((each) => each.name === parameter) ?? targetAt(task, [parameter]);
    if (!target) return `the tool has no parameter ${code(parameter)}.`;
    for (const [keyword, value] of entriesOf(isObject(change) ? change : { description: change })) {
      if (add(['parameters', ...target.path, keyword], value) && !Object.hasOwn(target.keywords, keyword))
        return `it may not set ${code(keyword)} of ${code(parameter)}.`;
    }
  }
  const isText = ({ set, value }: SetEdit): boolean => set.at(-1) !== 'description' || typeof value === 'string';
  return edits.every(isText) ? edits : 'a description must be text.';
}

/** By their names, or by their places where the model wrote a list or a single edit. */
function entriesIn(reply: string): [string, Json][] {
  const parsed = jsonIn(reply);
  const body = member(parsed, 'edits') ?? parsed;
  const names = Object.keys(APPROACHES);
  const named = entriesOf(body).filter(([name]) => names.includes(name));
  if (named.length > 0) return named;
  const listed = (isObject(body) ? [body] : itemsOf(body)).slice(0, MAX_CANDIDATES);
  return listed.map((entry, index) => [names[index] ?? '', entry]);
}

export function checkProposals(reply: string, task: ImproveTask): Proposed {
  const entries = entriesIn(reply);
  const proposals: Proposal[] = [];
  const refusals = entries.length === 0 ? ['The reply was not the JSON that was asked for.'] : [];
  const seen = new Set<string>();
  for (const [name, entry] of entries) {
    const edits = editsIn(entry, task);
    const objection = typeof edits === 'string' ? edits : objectionTo(task, edits);
    if (objection !== undefined) refusals.push(`${name}: ${objection}`);
    if (objection !== undefined || typeof edits === 'string') continue;
    const definition = definitionOf(editedSpec(task.tool.spec, edits));
    const text = normalize(JSON.stringify(definition));
    const reason = member(entry, 'reason');
    if (!seen.has(text)) proposals.push({ reason: typeof reason === 'string' ? reason.trim() : '', edits, definition });
    seen.add(text);
  }
  return { proposals, refusals };
}

/** Asks again, with the reasons, only if no edit was usable: each candidate more makes the test stricter. */
export async function propose(task: ImproveTask, proposer: Dispatcher, cachedAs?: number): Promise<Proposed> {
  let proposed: Proposed = { proposals: [], refusals: [] };
  for (let round = 0; round < MAX_ROUNDS && proposed.proposals.length === 0; round++) {
    const reply = await askForText(proposalRequest(task, proposed.refusals), proposer, cachedAs);
    if (reply instanceof ModelFault && reply.cause !== 'cut-off') throw reply;
    proposed =
      reply instanceof ModelFault
        ? { proposals: [], refusals: ['The reply was too long, and was cut off.'] }
        : checkProposals(reply, task);
  }
  return proposed;
}
