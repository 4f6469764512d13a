import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ModelFault } from '../../../server/src/models/fault';
import { Dispatcher } from '../../../server/src/eval/runner/dispatcher';

const REPLY = { text: 'ok', calls: [], raw: null };

/** Sends `count` requests, and gives what came of each. */
async function dispatch(count: number, concurrency: number, complete: () => Promise<typeof REPLY>) {
  const model = { id: 'test:model', fingerprint: '', concurrency, complete, close: async () => {} };
  const dispatcher = new Dispatcher(model, new AbortController().signal);
  const answers: unknown[] = [];
  await dispatcher.forEach(Array.from({ length: count }), async () => {
    answers.push(await dispatcher.ask({ messages: [], tools: [] }));
  });
  return answers;
}

test('concurrency settles near what the provider takes, and no request is lost', async () => {
  let [active, refused] = [0, 0];
  const answers = await dispatch(200, 16, async () => {
    if (active >= 4) {
      refused++;
      throw new ModelFault('rate-limit', 'Slow down.', 0);
    }
    active++;
    await sleep(2);
    active--;
    return REPLY;
  });
  expect(answers.filter((answer) => answer instanceof ModelFault)).toEqual([]);
  expect(refused).toBeLessThan(60);
});

test('no request at all is sent before Retry-After has passed', async () => {
  const sent: number[] = [];
  await dispatch(8, 2, async () => {
    sent.push(performance.now());
    if (sent.length === 3) throw new ModelFault('rate-limit', 'Slow down.', 300);
    await sleep(5);
    return REPLY;
  });
  expect(sent[3] - sent[2]).toBeGreaterThanOrEqual(300);
});

test('a wait of an hour stops the run, and says so', async () => {
  const hour = () => Promise.reject(new ModelFault('rate-limit', 'Slow down.', 3_600_000));
  await expect(dispatch(5, 2, hour)).rejects.toThrow('wait of 60 minutes');
});

test('an endpoint that goes down for good stops the run', async () => {
  let sent = 0;
  const downAfterOne = async () => (sent++ === 0 ? REPLY : Promise.reject(new ModelFault('server', 'Down.', 0)));
  await expect(dispatch(1000, 60, downAfterOne)).rejects.toThrow('Down.');
  expect(sent).toBeLessThan(500);
});
