import { hash } from 'node:crypto';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { canonical } from '../../base/json';
import { code } from '../../base/text';
import type { RecordedCall, RecordedMessage, Recording } from './recording';

/** Providers' ids are longer. A shorter one, such as `call_1`, may well be used in every conversation. */
const MIN_UNIQUE_ID = 20;

/** An id such as `functions.get_order:0` is long only by the tool's name. */
const hasUniqueId = ({ id = '', tool }: RecordedCall): boolean => id.replace(tool, '').length >= MIN_UNIQUE_ID;
const uniqueCallsIn = ({ recording }: Placed): RecordedCall[] =>
  recording.messages.flatMap(({ calls }) => calls.filter(hasUniqueId));

/** A conversation, and which of its file it is, counted from 1. */
export interface Placed {
  recording: Recording;
  path: string;
  number: number;
  trace?: string;
  /** It has an `id` and no response, so it may be an attempt at a task as well as a request. */
  mayBeAttempt?: boolean;
}

export const placeOf = ({ path, number, trace }: Placed): string =>
  `${displayPath(path)}: ${trace === undefined ? `Conversation ${number}` : `Trace ${code(trace)}`}`;

/**
 * For each message, digests of the conversation so far: after the message, and after each of its results. Agents are
 * left out by default, since a response lacks the name that a later request's history gives it.
 */
export function historyOf(messages: readonly RecordedMessage[], seed = '', withAgents = false): string[][] {
  let digest = seed;
  const next = (event: unknown): string => (digest = hash('sha1', digest + canonical(event), 'base64'));
  return messages.map(({ by, agent, text, consent, calls }) => [
    next([
      by,
      withAgents ? agent : undefined,
      text?.trim(),
      consent,
      calls.map(({ id, tool, args }) => [id, tool, args]),
    ]),
    ...calls.flatMap(({ given }) => (given ? next([given.result, given.error]) : [])),
  ]);
}

/** No request ends with the agent's answer. */
function isAttempt({ recording: { scenario, messages }, mayBeAttempt = false }: Placed): boolean {
  const last = messages.at(-1);
  return scenario !== undefined || (mayBeAttempt && last?.by === 'agent' && last.calls.length === 0);
}

/**
 * A log of every request holds each conversation many times, a little longer each time. Only the longest is kept, so
 * that a call counts once and the rest takes no memory. Whole attempts are never dropped.
 */
export class Longest {
  /** How many were part of a longer one. */
  dropped = 0;
  private readonly kept = new Set<Placed>();
  /** The digests from which some conversation goes on. */
  private readonly continued = new Set<string>();
  /** The kept ones by their last digest, and then by their trace if they have one. */
  private readonly byEnd = new Map<string, Map<string | Placed, Placed>>();

  add(
    placed: Placed,
    history = historyOf(placed.recording.messages, placed.recording.scenario, placed.mayBeAttempt),
  ): void {
    this.kept.add(placed);
    const digests = placed.recording.isBenchmark ? [] : history.flat();
    const end = digests.pop();
    if (end === undefined) return;
    for (const digest of digests) {
      this.continued.add(digest);
      for (const earlier of this.byEnd.get(digest)?.values() ?? []) this.drop(earlier);
      this.byEnd.delete(digest);
    }
    const same = this.byEnd.get(end);
    // A trace may record one request at several levels. Elsewhere, a conversation may well happen twice,
    // though not with the same ids from its provider.
    const isTwice =
      same &&
      ((placed.trace !== undefined && same.has(placed.trace)) ||
        (!isAttempt(placed) && uniqueCallsIn(placed).length > 0));
    if (this.continued.has(end) || isTwice) this.drop(placed);
    else this.byEnd.set(end, (same ?? new Map<string | Placed, Placed>()).set(placed.trace ?? placed, placed));
  }

  all(): Placed[] {
    const all = [...this.kept];
    checkNoOverlap(all.filter(({ recording }) => !recording.isBenchmark));
    return all;
  }

  private drop(placed: Placed): void {
    if (!isAttempt(placed)) {
      this.kept.delete(placed);
      this.dropped++;
    } else if (placed.recording.messages.at(-1)?.calls.length) {
      // To drop it could hide an attempt that failed, and to keep it would fail a request that was only half way.
      throw new InputError(
        `${placeOf(placed)} names a scenario, and stops at a call from which another one goes on. Give each attempt once, and whole.`,
      );
    }
  }
}

/** Requests that were regenerated, or whose history was trimmed or edited, share calls, and neither holds the other. */
function checkNoOverlap(conversations: readonly Placed[]): void {
  const holders = new Map<string, Placed>();
  for (const placed of conversations) {
    const own = new Set<string>();
    for (const { id = '', tool, args } of uniqueCallsIn(placed)) {
      const holder = holders.get(id) ?? placed;
      if (holder !== placed) {
        throw new InputError(
          `${placeOf(placed)} repeats the call ${code(id)}, so it would count twice. ${placeOf(holder)} has it too, as after a regenerated reply or a trimmed or edited history. Keep one of the two.`,
        );
      }
      const call = canonical([id, tool, args]);
      if (own.has(call))
        throw new InputError(`${placeOf(placed)} holds the call ${code(id)} twice. Remove the repeated lines.`);
      own.add(call);
      holders.set(id, placed);
    }
  }
}
