import { parse } from 'jsonc-parser';
import { isObject, itemsOf, member, type Json } from '../base/json';
import { normalize, truncate } from '../base/text';
import type { Case } from '../cases/case';
import { argumentProblems, parseArguments } from '../score/arguments';
import { groundArguments, Ungrounded } from './grounding';
import type { Brief } from './prompt';

export type Draft = Required<Pick<Case, 'user' | 'expect'>>;

/** The entries of a reply, read past the reasoning, fences and prose that models put around JSON. */
function entriesIn(reply: string): Json[] {
  const answer = reply.split('</think>').at(-1) ?? '';
  const start = answer.search(/\{\s*"|\[\s*\{/);
  const parsed = start < 0 ? undefined : (parse(answer.slice(start)) as Json | undefined);
  return isObject(parsed) && 'request' in parsed ? [parsed] : itemsOf(member(parsed, 'cases') ?? parsed);
}

/** A request that shares this many words in a row with the description gives the tool away. */
const ECHO_WORDS = 7;

function echoes(request: string, description: string): boolean {
  const [asked = [], told = []] = [request, description].map(
    (text) => normalize(text).match(/\p{Script=Han}{1,2}|[\p{L}\p{N}]+/gu) ?? [],
  );
  const length = Math.min(ECHO_WORDS, asked.length);
  const text = ` ${told.join(' ')} `;
  return asked.some(
    (_, start) => start + length <= asked.length && text.includes(` ${asked.slice(start, start + length).join(' ')} `),
  );
}

/** The draft, or why it is no fair test. */
function checkEntry(entry: Json, { tool, agent }: Brief, taken: ReadonlySet<string>): Draft | string {
  const [request, written] = [member(entry, 'request'), member(entry, 'arguments')];
  if (typeof request !== 'string' || request.trim() === '') return 'An entry had no "request".';
  const refuse = (reason: string): string => `"${truncate(request, 120)}": ${reason}`;
  const user = request.trim();
  if (taken.has(normalize(user))) return refuse('it exists already.');
  // A name that is one plain word, such as "search", is also the natural way to ask.
  if (/[_.-]|[a-z][A-Z]/.test(tool.name) && normalize(user).includes(tool.name.toLowerCase()))
    return refuse('it names the tool.');
  if (echoes(user, tool.description ?? '')) return refuse('it copies the description.');

  const args = parseArguments(typeof written === 'string' ? written : JSON.stringify(written ?? {}));
  if (!args) return refuse('its arguments are not an object.');
  const [problem] = argumentProblems(tool.parameters, args);
  if (problem) return refuse(problem.message);
  try {
    const expected = groundArguments(tool.parameters, args, user, agent.system);
    return { user, expect: [{ tool: tool.name, ...(Object.keys(expected).length > 0 && { args: expected }) }] };
  } catch (error) {
    if (error instanceof Ungrounded) return refuse(`${error.message}.`);
    throw error;
  }
}

export function checkDrafts(reply: string, brief: Brief): { drafts: Draft[]; faults: string[] } {
  const taken = new Set(brief.taken.map(normalize));
  const entries = entriesIn(reply);
  const drafts: Draft[] = [];
  const faults = entries.length === 0 ? ['The reply was not the JSON that was asked for.'] : [];
  for (const entry of entries) {
    const result = checkEntry(entry, brief, taken);
    if (typeof result === 'string') faults.push(result);
    else {
      drafts.push(result);
      taken.add(normalize(result.user));
    }
  }
  return { drafts: drafts.slice(0, brief.count), faults };
}
