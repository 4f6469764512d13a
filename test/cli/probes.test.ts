import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { refundFiles, refundsRightly } from '../support/shop';

runCommandsInProcess();

const outcomes = (result) =>
  Object.fromEntries(
    result.json().trials.map(({ probe, variant, status, kind }) => [variant ?? probe, kind ?? status]),
  );

test('a look-up passes, unless the case demands the right call at once', async () => {
  const model = await serveModel((asked) =>
    asked.body.messages.at(-1).role === 'tool' ? refundsRightly(asked) : call('search_orders', { query: 'order' }),
  );
  const files = refundFiles(1);
  const project = makeProject(files);
  const run = () => project.cli('run', 'tools.json', ...model.flags, '--probes', 'baseline', '--format', 'json');
  expect((await run()).json().trials).toMatchObject([{ status: 'passed', triedFirst: ['search_orders'], replies: 2 }]);

  const [only] = files['tools.cases.yaml'].cases;
  project.write('tools.cases.yaml', { cases: [{ ...only, via: [] }] });
  expect(outcomes(await run())).toEqual({ baseline: 'wrong-tool' });

  project.write('tools.cases.yaml', { cases: [{ ...only, via: ['search_order'] }] });
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean `search_orders`?') });
});

test('each probe finds the weakness that it asks about', async () => {
  // It grabs the first tool that is offered, and fills in none but the refund's arguments.
  const model = await serveModel((asked) =>
    asked.tools[0].name === 'refund_order' ? refundsRightly(asked) : call('search_orders', {}),
  );
  const flags = ['--probes', 'abstain,scale,format', '--format', 'json'];
  expect(outcomes(await makeProject(refundFiles(1)).cli('run', 'tools.json', ...model.flags, ...flags))).toMatchObject({
    baseline: 'missing-required',
    removed: 'unwanted-call',
    1: 'passed',
    all: 'missing-required',
    'reorder-tools': 'passed',
  });
});

test('a retry mends what the server would refuse, and strict sends strict tools', async () => {
  const model = await serveModel((asked) => {
    if (asked.tools.length === 0) return { text: 'yes' };
    const isHelped = asked.tools[0].strict || asked.body.messages.at(-1).content.startsWith('Error');
    return isHelped ? refundsRightly(asked) : call('refund_order', { order_id: 0 });
  });
  const flags = ['--probes', 'remedies', '--format', 'json'];
  const result = await makeProject(refundFiles(1)).cli('run', 'tools.json', ...model.flags, ...flags);
  expect(outcomes(result)).toEqual({
    baseline: 'type-coercion',
    retry: 'passed',
    precheck: 'type-coercion',
    strict: 'passed',
  });
  expect(result.json().notRun).toMatchObject([{ probe: 'remedies', variant: 'router' }]);
});
