import { hash } from 'node:crypto';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { canonical } from '../../base/json';
import { code } from '../../base/text';
import type { RecordedMessage, Recording } from './recording';

/** Providers' ids are longer. A shorter one, such as `call_1`, may well be used in every conversation. */
const MIN_UNIQUE_ID = 20;

/** A conversation, and which of its file it is, counted from 1. */
export interface Placed {
  recording: Recording;
  path: string;
  number: number;
  trace?: string;
  /** It has an `id` and no response, so it may be an attempt at a task as well as a request. */
  mayBeAttempt?: boolean;
}

export const placeOf = ({ path, number }: Placed): string => `${displayPath(path)}: Conversation ${number}`;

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
    // A trace may record one request at several levels. Elsewhere, a conversation may well happen twice.
    const isTwice = placed.trace !== undefined && same?.has(placed.trace);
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

/** Requests whose history was trimmed share calls, and none of them is the whole conversation. */
function checkNoOverlap(conversations: readonly Placed[]): void {
  const openings = new Map<string, string | undefined>();
  for (const placed of conversations) {
    const { messages } = placed.recording;
    const ids = messages.flatMap(({ calls }) => calls.flatMap(({ id = '' }) => (id.length < MIN_UNIQUE_ID ? [] : id)));
    const opening = ids.length > 0 ? historyOf(messages.slice(0, 1))[0]?.[0] : undefined;
    for (const id of ids) {
      if (openings.has(id) && openings.get(id) !== opening) {
        throw new InputError(
          `${placeOf(placed)} repeats the call ${code(id)} of a conversation that begins otherwise, so it would count twice. Give each conversation once, and whole.`,
        );
      }
      openings.set(id, opening);
    }
  }
}
