import { hash } from 'node:crypto';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { code } from '../../base/text';
import type { Transcript } from './read';
import type { Recording } from './recording';

/** Providers' ids are longer. A shorter one, such as `call_1`, may well be used in every conversation. */
const MIN_UNIQUE_ID = 20;

interface Placed {
  recording: Transcript['recordings'][number];
  place: string;
  /** A digest of the conversation so far, after each message and each result. */
  history: string[];
}

function historyOf({ messages }: Recording): string[] {
  const events = messages.flatMap(({ calls, ...said }) => [
    { ...said, calls: calls.map(({ id, tool, args }) => [id, tool, args]) },
    ...calls.flatMap(({ given }) => given ?? []),
  ]);
  let digest = '';
  return events.map((event) => (digest = hash('sha1', digest + JSON.stringify(event))));
}

const callsOf = ({ messages }: Recording): Recording['messages'][number]['calls'] =>
  messages.flatMap(({ calls }) => calls);

/**
 * A log of every request holds each conversation many times, a little longer each time. Only the longest is kept, so
 * that a call counts once. A benchmark's runs, and conversations that name a scenario, are whole attempts.
 */
export function withoutEarlierRequests(transcripts: readonly Transcript[]): Transcript['recordings'] {
  const all = transcripts.flatMap(({ path, recordings }) =>
    recordings.map((recording, index): Placed => {
      const place = `${displayPath(path)}: Conversation ${index + 1}`;
      return { recording, place, history: recording.isBenchmark ? [] : historyOf(recording) };
    }),
  );
  const keyOf = ({ recording }: Placed, digest = ''): string => `${digest} ${recording.scenario ?? ''}`;
  const continued = new Set(all.flatMap((each) => each.history.slice(0, -1).map((digest) => keyOf(each, digest))));
  const kept = all.filter((each) => {
    const { recording, place, history } = each;
    if (!continued.has(keyOf(each, history.at(-1)))) return true;
    if (recording.scenario === undefined) return false;
    // To drop it could hide an attempt that failed, and to keep it would fail a request that was only half way.
    if (recording.messages.at(-1)?.calls.length) {
      throw new InputError(
        `${place} names a scenario, and stops at a call from which another one goes on. Give each attempt once, and whole.`,
      );
    }
    return true;
  });
  checkNoOverlap(kept.filter(({ recording }) => !recording.isBenchmark));
  return kept.map(({ recording }) => recording);
}

/** Requests whose history was trimmed share calls, and none of them is the whole conversation. */
function checkNoOverlap(conversations: readonly Placed[]): void {
  const openings = new Map<string, string | undefined>();
  for (const { recording, place, history } of conversations) {
    for (const { id = '' } of callsOf(recording)) {
      if (id.length < MIN_UNIQUE_ID) continue;
      if (openings.has(id) && openings.get(id) !== history[0]) {
        throw new InputError(
          `${place} repeats the call ${code(id)} of a conversation that begins otherwise, so it would count twice. Give each conversation once, and whole.`,
        );
      }
      openings.set(id, history[0]);
    }
  }
}
