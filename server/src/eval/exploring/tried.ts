import { parseArguments } from '../../base/arguments';
import { asText, entriesOf, itemsOf, leavesOf, member, type Json } from '../../base/json';
import type { ChatMessage } from '../../models/model';
import { realResult } from '../cases/real-result';
import { userTextOf } from '../drafting/brief';
import type { Draft } from '../drafting/shown';
import { statesText } from '../drafting/stated';
import { refusalIn } from '../verdicts/served';
import { quoted, shownRead, type AnsweredRead, type Read, type Reads } from './reads';

/** An agent has eight replies, and the last is for the expected call. */
const MAX_LOOKUPS = 7;

function readIn(written: Json | undefined): Read[] {
  const [tool, args] = [member(written, 'tool'), parseArguments(asText(member(written, 'arguments') ?? {}))];
  return typeof tool === 'string' && args ? [{ tool, args }] : [];
}

/** A case has one result for each tool. One that is named with no call is asked with no argument, if it can be. */
function lookUpsOf({ before = [] }: Draft, entry: Json): Read[] {
  const bare = [...before, ...entriesOf(member(entry, 'results')).map(([tool]) => tool)];
  const named = [...bare.map((tool) => ({ tool, args: {} })), ...itemsOf(member(entry, 'lookups')).flatMap(readIn)];
  return [...new Map(named.map((read) => [read.tool, read])).values()].slice(0, MAX_LOOKUPS);
}

async function answered(wanted: readonly Read[], reads: Reads): Promise<AnsweredRead[]> {
  const made = await Promise.all(wanted.map(async (read) => ({ ...read, answer: await reads.make(read) })));
  return made.flatMap(({ answer, ...read }) => (answer ? { ...read, answer } : []));
}

/** The reads of the exploring that give an expected value which the drafter took from them and did not look up. */
function sourcesOf(draft: Draft, lookUps: readonly AnsweredRead[], explored: readonly AnsweredRead[]): AnsweredRead[] {
  const all = [...lookUps];
  const said = JSON.stringify(draft.messages ?? draft.user);
  for (const value of leavesOf(draft.expect.map(({ args = {} }) => args))) {
    if (typeof value !== 'string' || statesText(said, value)) continue;
    const gives = ({ answer }: AnsweredRead): boolean =>
      refusalIn(answer) === undefined && statesText(answer.text, value);
    if (all.some(gives)) continue;
    const isNew = ({ tool }: Read): boolean => ![...all, ...draft.expect].some((each) => each.tool === tool);
    all.push(...explored.filter((read) => isNew(read) && gives(read)).slice(0, 1));
  }
  return all;
}

/**
 * The draft with what the server says in place of all that the model made up, or why the server rules it out. A tool
 * that may not be called has no result.
 */
export async function triedDraft(
  draft: Draft,
  entry: Json,
  reads: Reads,
  explored: readonly AnsweredRead[],
): Promise<Draft | string> {
  const { results, ...rest } = draft;
  const calls = draft.expect.map(({ tool, args = {} }) => ({ tool, args }));
  const [[earlier], named, expected] = await Promise.all([
    answered(draft.messages ? readIn(member(entry, 'earlier')) : [], reads),
    answered(calls.length > 0 ? lookUpsOf(draft, entry) : [], reads),
    answered(calls, reads),
  ]);
  for (const read of [...expected, ...named, ...(earlier ? [earlier] : [])]) {
    const refusal = refusalIn(read.answer);
    if (refusal !== undefined) return `the server refused ${shownRead(read)}: ${quoted(refusal)}`;
  }
  for (const read of expected)
    if (await reads.foundNothing(read)) return `${shownRead(read)} finds nothing: ${quoted(read.answer.text)}`;

  const lookUps = sourcesOf(draft, named, explored);
  const needs = [...calls, ...lookUps].map(({ args }) => args);
  const resultOf = ({ answer }: AnsweredRead): Json => realResult(answer.text, { needs, request: userTextOf(draft) });
  const withRealResult = (message: ChatMessage): ChatMessage =>
    earlier && message.role === 'tool' ? { ...message, content: asText(resultOf(earlier)) } : message;
  return {
    ...rest,
    ...(draft.messages && { messages: draft.messages.map(withRealResult) }),
    ...(lookUps.length > 0 && { results: Object.fromEntries(lookUps.map((read) => [read.tool, resultOf(read)])) }),
    ...(expected.length > 0 && { returned: expected.map(resultOf) }),
  };
}

/** A tool gives its entry whatever the arguments, so only a lone call whose tool is no look-up gets one. */
export function withOwnResult({ returned = [], ...draft }: Draft): Draft {
  const [[call, other], [result]] = [draft.expect, returned];
  if (!call || other || result === undefined) return draft;
  return { ...draft, results: { [call.tool]: result, ...draft.results } };
}
