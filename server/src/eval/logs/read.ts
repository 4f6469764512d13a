import { basename, extname } from 'node:path';
import { groupBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { messagesOf, type LogEvent } from './events';
import { recordReader } from './formats';
import type { Found, Labels } from './formats/format';
import { Logged, Refusal } from './logged';
import { errorIn, piecesOf, type Piece } from './pieces';
import type { Recording } from './recording';
import { Longest, placeOf, type Placed } from './repeats';
import { Traces } from './traces';

export interface Logs {
  recordings: (Recording & { id: string })[];
  /** How many requests were part of a longer conversation. */
  earlierRequests: number;
  /** Each scenario that is named, with the first conversation that does. */
  scenarios: Map<string, string>;
}

/** A conversation that is spread over lines. */
interface Thread {
  labels: Labels;
  events: LogEvent[];
}

function placing<T>(piece: Piece, task: () => T): T {
  try {
    return task();
  } catch (error) {
    throw error instanceof Refusal ? errorIn(piece, error.message, error.path) : error;
  }
}

/** An event that is checked after its line has passed. Of a coding agent's long lines, only the number is kept. */
function keptFrom(piece: Piece, event: LogEvent, isHosted = false): LogEvent {
  const { at } = event;
  if (!isHosted) return { ...event, at: { refuse: (message) => placing(piece, () => at.refuse(message)) } };
  // Such an agent writes about code, and its host runs no text as a call.
  return { ...event, ...(event.kind === 'words' && { isProse: true }), at: lineOf({ ...piece, text: '' }) };
}

const lineOf = (line: Piece): LogEvent['at'] => ({
  refuse(message) {
    throw errorIn(line, message, []);
  },
});

/** Gives the number of conversations in the file, without those of its spans. */
function readFile(path: string, tools: readonly string[], longest: Longest, traces: Traces): number {
  const readRecord = recordReader(tools);
  const threads = new Map<string, Thread>();
  let [count, hasSpans, latest] = [0, false, ''];
  const add = (recording: Recording, mayBeAttempt?: boolean): void =>
    longest.add({ recording, path, number: ++count, mayBeAttempt });
  const addEvents = ({ labels, events }: Thread, mayBeAttempt?: boolean): void =>
    add({ ...labels, messages: messagesOf(events, { tools }), end: 'finished' }, mayBeAttempt);
  const take = (found: Found, piece: Piece): void => {
    if (found.kind === 'attempt') add(found.recording);
    if (found.kind === 'span') {
      hasSpans = true;
      traces.add(found, piece);
    }
    if (found.kind === 'exchange') {
      const events = [...found.input, ...found.output];
      if (events.length === 0) found.at.refuse('This conversation has no messages.');
      addEvents({ labels: found.labels, events }, found.mayBeAttempt);
    }
    if (found.kind === 'part') {
      latest = found.thread ?? latest;
      const thread = threads.get(latest) ?? { labels: {}, events: [] };
      threads.set(latest, thread);
      thread.labels = { ...thread.labels, ...found.labels, model: found.labels?.model ?? thread.labels.model };
      for (const event of found.events) thread.events.push(keptFrom(piece, event, thread.labels.isHosted));
    }
  };
  for (const [piece, value] of piecesOf(path))
    placing(piece, () => readRecord(new Logged(value)).forEach((found) => take(found, piece)));
  for (const thread of threads.values()) addEvents(thread);
  if (count === 0 && !hasSpans) throw new InputError(`${displayPath(path)} holds no conversation.`);
  return count;
}

/** `tools` are the names of the agent's tools, by which a call that was left in its text is known. */
export function readLogs(paths: readonly string[], tools: readonly string[] = []): Logs {
  const longest = new Longest();
  const traces = new Traces(longest, tools);
  const counts = new Map(paths.map((path) => [path, readFile(path, tools, longest, traces)]));
  traces.close();
  const all = longest.all();
  const byTrace = groupBy(
    all.filter(({ trace }) => trace !== undefined),
    ({ trace }) => trace,
  );
  const defaultId = (placed: Placed): string => {
    const { path, number, trace } = placed;
    const stem = trace ?? basename(path, extname(path));
    const siblings = byTrace.get(trace);
    if (siblings) return siblings.length > 1 ? `${stem}-${siblings.indexOf(placed) + 1}` : stem;
    return counts.get(path) === 1 ? stem : `${stem}-${number}`;
  };
  const scenarios = new Map<string, string>();
  const recordings = all.map((placed) => {
    traces.complete(placed);
    const { scenario, id } = placed.recording;
    if (scenario !== undefined && !scenarios.has(scenario)) scenarios.set(scenario, placeOf(placed));
    return { ...placed.recording, id: scenario ?? id ?? defaultId(placed) };
  });
  return { recordings, earlierRequests: longest.dropped, scenarios };
}
