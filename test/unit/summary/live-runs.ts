import type { TrialRecord } from '../../../server/src/eval/results/record';
import type { ServedCall } from '../../../server/src/eval/verdicts/served';
import { runOf, trial } from './runs';

/** A trial with one reply for each of these calls, which all went to the server. */
export function liveTrial(id: string, calls: Partial<ServedCall>[], rest: Partial<TrialRecord> = {}): TrialRecord {
  const served = calls.map((each, reply) => ({
    ...{ reply, call: 0, tool: 'find', args: {}, tokens: 10, latencyMs: 5 },
    text: each.error ?? each.hiddenError ?? '{"orders":[]}',
    ...each,
  }));
  const written = served.map(({ tool, args }) => ({ name: tool, arguments: JSON.stringify(args) }));
  return trial(id, {
    messages: [
      { role: 'user', content: `Request ${id}` },
      ...served.slice(0, -1).flatMap(({ text }, index) => [
        { role: 'assistant', tool_calls: [{ id: '1', type: 'function', function: written[index] }] },
        { role: 'tool', content: text },
      ]),
    ],
    reply: { text: '', calls: [{ id: '1', ...written.at(-1) }], raw: null },
    served,
    ...(served.length > 1 && { replies: served.length }),
    ...rest,
  });
}

export const liveRunOf = (trials: TrialRecord[]) =>
  runOf(trials, { version: 2, live: { mode: 'read', tools: ['find'] } });

export const tooMany = (limit: number) => ({ args: { limit }, error: `limit must be at most 50, got ${limit}` });

/** A run with something for every section on the server. */
export const liveRun = () =>
  liveRunOf([
    liveTrial('a', [tooMany(100), { args: { limit: 50 }, tokens: 31_000, latencyMs: 840 }]),
    liveTrial('b', [tooMany(200)], { expected: [{ tool: 'find', args: { limit: 200 } }] }),
    liveTrial('c', [{ args: { id: 'A-7' }, hiddenError: 'Error: no order A-7' }]),
    liveTrial('d', [{ args: { id: 'B-2' }, breach: '`total` must be a number.', tokens: 120 }]),
    liveTrial('e', [{ args: { id: 'b-2' }, tokens: 80 }], { byEffect: true }),
  ]);
