import { expect, test } from 'vitest';
import { runCommandsInProcess, serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { refundFiles, refundsRightly, SHOP_TOOLS } from '../support/shop';
import { startSession } from './session';

runCommandsInProcess();

test("a run without a probe leaves that probe's marks, and one with it replaces them", async () => {
  const files = refundFiles(8);
  const cases = [
    ...files['tools.cases.yaml'].cases,
    { id: 'odd', user: 'Odd 007', probe: 'parameters', expect: [{ tool: 'refund_order', args: { order_id: '007' } }] },
    { id: 'hello', user: 'Hello', expect: [] },
  ];
  const session = await startSession({ ...files, 'tools.cases.yaml': { cases } });
  let isMended = false;
  const model = await serveModel((asked) => {
    if (isMended) return asked.user === 'Hello' || asked.tools.length < 2 ? { text: 'Hi.' } : refundsRightly(asked);
    if (asked.user === 'Hello') return call('search_orders', { query: 'hello' });
    if (asked.user.startsWith('Odd')) return call('refund_order', { order_id: 7 });
    return JSON.stringify(asked.body.tools) === JSON.stringify(SHOP_TOOLS) ? refundsRightly(asked) : { text: 'No.' };
  });
  const file = await session.open('tools.json', session.project.read('tools.json'));
  const run = (...flags) => session.project.cli('run', 'tools.json', '--no-cache', ...model.flags, ...flags);
  const marks = async () =>
    (await file.diagnostics()).flatMap(({ code }) => /^measured\/(.*)/.exec(`${code}`)?.[1] ?? []).sort();

  await run();
  await run('--probes', 'baseline');
  await expect.poll(marks, { timeout: 20_000 }).toEqual(['format', 'type-coercion', 'unwanted-call']);

  isMended = true;
  await run();
  await expect.poll(marks, { timeout: 20_000 }).toEqual([]);
});
