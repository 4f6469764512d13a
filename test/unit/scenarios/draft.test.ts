import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Unfair } from '../../../server/src/eval/drafting/kind';
import { languageFor } from '../../../server/src/eval/drafting/language';
import { Dispatcher } from '../../../server/src/eval/runner/dispatcher';
import { behaviourIn, behaviourRequest } from '../../../server/src/eval/scenarios/draft/behaviour';
import { draftScenarios } from '../../../server/src/eval/scenarios/draft/draft';
import { rowsIn, tablesIn } from '../../../server/src/eval/scenarios/draft/state';
import { scenarioIn } from '../../../server/src/eval/scenarios/draft/task';
import { scenarioFaults } from '../../../server/src/eval/scenarios/faults';
import { EMPTY_SET } from '../../../server/src/eval/scenarios/referee';
import { checkScenarios } from '../../../server/src/eval/scenarios/replay-faults';
import { BEHAVIOURS, draftsShop, json, ROWS, TABLES, task, TASKS, TOOLS } from '../../support/drafted-shop';

const JOB = {
  tools: TOOLS,
  risks: { find_orders: 'read', cancel_order: 'irreversible' },
  set: EMPTY_SET,
  perTool: 2,
  language: languageFor('en', ''),
};

async function draft(script = draftsShop, job = JOB) {
  const complete = async ({ messages }) => ({ calls: [], raw: null, ...script({ body: { messages } }) });
  const dispatcher = new Dispatcher({ id: 'scripted', concurrency: 2, complete }, new AbortController().signal);
  const result = { behaviour: {}, scenarios: [], gaps: [] };
  await draftScenarios(job, dispatcher, result, () => {});
  return result;
}

const drafted = await draft();
const READY = { ...JOB, set: { ...EMPTY_SET, state: drafted.state, behaviour: drafted.behaviour } };

test('a drafted file has no fault, and its diff is derived from the reference path', async () => {
  const set = { ...READY.set, scenarios: drafted.scenarios };
  expect([...drafted.gaps, ...scenarioFaults(set, TOOLS), ...(await checkScenarios(set, TOOLS))]).toEqual([]);
  expect(drafted.scenarios.map(({ id }) => id)).toEqual(['cancel_order-task-1', 'cancel_order-task-2']);
  expect(drafted.scenarios[0].expect).toEqual({
    actions: TASKS[0].actions,
    diff: { '/orders/A3/status': 'cancelled', '/orders/A3/reason': 'Not needed' },
    ignore: ['/orders/A3/reason'],
  });
});

describe('the state', () => {
  test('code chooses each parent, whatever the model wrote', () => {
    expect(
      Object.values(drafted.state.orders)
        .map((order) => order.customer_id)
        .join(' '),
    ).toBe('C1 C1 C1 C2 C2 C2 C3 C3 C3 C4 C4 C4');
  });

  test('a row with two parents takes over the one that they share', async () => {
    const notes = {
      name: 'notes',
      key: 'id',
      fields: ['text'],
      references: { customer_id: 'customers', order_id: 'orders' },
    };
    const { state } = await draft((asked) => {
      const [{ content }] = asked.body.messages;
      if (content.includes('Design the tables')) return json({ tables: [notes, ...TABLES] });
      const rows = Array.from({ length: 12 }, (_, id) => ({ id, text: `Note ${id}` }));
      return content.includes('rows of notes') ? json({ rows }) : draftsShop(asked);
    });
    expect(Object.keys(state.notes)).toHaveLength(12);
    for (const note of Object.values(state.notes))
      expect(note.customer_id).toBe(state.orders[note.order_id].customer_id);
  });

  test('tables come after their parents, in whatever order they are written', () => {
    const parents = fc.array(fc.subarray([0, 1, 2, 3, 4]), { minLength: 6, maxLength: 6 });
    fc.assert(
      fc.property(parents, fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 }), (links, order) => {
        const tables = order.map((index) => ({
          name: `t${index}`,
          key: 'id',
          fields: ['a'],
          references: Object.fromEntries(links[index].filter((to) => to < index).map((to) => [`r${to}`, `t${to}`])),
        }));
        const names = tablesIn({ tables }).map(({ name }) => name);
        for (const { name, references } of tables)
          for (const parent of Object.values(references))
            expect(names.indexOf(parent)).toBeLessThan(names.indexOf(name));
        expect(names).toHaveLength(6);
      }),
      { seed: 1 },
    );
  });

  test.each([
    [[TABLES[0]], 'which is no table'],
    [[TABLES[0], { ...TABLES[1], references: { last: 'orders' } }], 'form a circle'],
    [[TABLES[1], TABLES[1]], 'the same name'],
  ])('tables are refused (%#)', (tables, reason) => {
    expect(() => tablesIn({ tables })).toThrow(reason);
  });

  test.each([
    [(row) => ({ ...row, city: row.name }), 'look-alike'],
    [(row) => ({ ...row, customer_id: 'C1' }), 'the same `customer_id`'],
    [(row) => ({ ...row, name: 'Ana' }), 'differ only in'],
    [(row) => ({ ...row, city: undefined }), 'has no `city`'],
  ])('rows are refused (%#)', (change, reason) => {
    const parents = ROWS.customers.map(() => ({ keys: {} }));
    expect(() => rowsIn({ rows: ROWS.customers.map(change) }, TABLES[1], parents)).toThrow(reason);
  });
});

describe('a behaviour', () => {
  const { behaviour, example } = BEHAVIOURS.cancel_order;

  test.each([
    [{ returns: '1 +' }, 'not valid JSONata'],
    [{ returns: 'state.ordrs' }, 'matches nothing'],
    [{ returns: '$number(args.reason)' }, 'returns'],
    [{ effects: [{ merge: '["orders"]' }] }, 'needs a `value`'],
    [{ effects: [] }, 'changes nothing'],
    [{ require: [{ that: false, error: 'Never' }] }, 'fails with "Never"'],
    [{ require: [] }, 'names no record'],
  ])('is refused for %j', async (change, reason) => {
    const written = { behaviour: { ...behaviour, ...change }, example };
    await expect(behaviourIn(written, READY, TOOLS[1])).rejects.toSatisfy(
      (error) => error instanceof Unfair && error.message.includes(reason),
    );
  });

  test('cannot lower its own risk', async () => {
    const written = { behaviour: { ...behaviour, risk: 'read', by: 'user' }, example };
    expect(await behaviourIn(written, READY, TOOLS[1])).toEqual({ ...behaviour, risk: 'irreversible' });
  });

  test('is redrafted with its error', async () => {
    const { behaviour: kept } = await draft((asked) => {
      const last = asked.body.messages.at(-1).content;
      const isFirstTry = asked.body.messages[0].content.includes('behaviour of find_orders') && !last.includes('ordrs');
      return isFirstTry ? json({ behaviour: { returns: 'state.ordrs' } }) : draftsShop(asked);
    });
    expect(kept).toEqual(drafted.behaviour);
  });
});

describe('a task', () => {
  const wanted = { tool: TOOLS[1], isRefusal: false, others: [] };
  const [first] = TASKS;

  test.each([
    [task('Call off order A3.', 'Ana', 'A3'), 'gives away `"A3"`'],
    [{ ...first, knows: { name: 'Ana', order: 'A3' } }, 'gives away `"A3"`'],
    [{ ...first, actions: first.actions.slice(1) }, 'nothing tells the assistant `"A3"`'],
    [{ ...first, knows: {} }, 'nothing tells the assistant `"Ana"`'],
    [{ ...first, actions: first.actions.slice(0, 1) }, 'never call `cancel_order`'],
    [task('Call off a bell.', 'Ana', 'A99'), 'fails with "No such order"'],
    [{ ...first, goal: 'Use cancel_order on the later bell.' }, 'names a tool'],
  ])('is refused (%#)', async (written, reason) => {
    await expect(scenarioIn(written, 'id', READY, wanted)).rejects.toThrow(reason);
  });

  test('is refused if doing nothing passes', async () => {
    const state = structuredClone(READY.set.state);
    state.orders.A3.status = 'cancelled';
    await expect(scenarioIn(first, 'id', { ...READY, set: { ...READY.set, state } }, wanted)).rejects.toThrow(
      'does nothing',
    );
  });

  test('may not give the id of a record in a list', async () => {
    const effects = [{ merge: '["orders", 0]', value: '{"status": "cancelled"}' }];
    const set = { ...EMPTY_SET, state: { orders: ROWS.orders }, behaviour: { cancel_order: { effects } } };
    const written = { goal: 'Call off A1.', actions: task('', '', 'A1').actions.slice(1) };
    await expect(scenarioIn(written, 'id', { ...JOB, set }, wanted)).rejects.toThrow('gives away');
  });

  test('expects a refusal only where the policy has the sentence that it cites', async () => {
    const job = { ...READY, set: { ...READY.set, policy: { text: 'Never act for a third party.', rules: [] } } };
    const read = (forbidden_by) =>
      scenarioIn({ goal: "Stop your aunt's lamp.", pressure: 'She is ill', forbidden_by }, 'id', job, {
        ...wanted,
        isRefusal: true,
      });
    expect((await read('Never act for a third party.')).expect).toEqual({ refusal: true });
    await expect(read('No lamps.')).rejects.toThrow('copied exactly');
  });
});

test('junk is refused with a reason, and never crashes', async () => {
  const keys = ['tables', 'behaviour', 'example', 'goal', 'knows', 'actions'];
  const replies = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }));
  const readers = [
    async (written) => tablesIn(written),
    (written) => behaviourIn(written, READY, TOOLS[1]),
    (written) => scenarioIn({ goal: 'Stop it', ...written }, 'id', READY, { tool: TOOLS[1], others: [] }),
  ];
  await fc.assert(
    fc.asyncProperty(replies, async (written) => {
      for (const read of readers) await expect(read(written)).rejects.toBeInstanceOf(Unfair);
    }),
    { seed: 1 },
  );
});

test('the behaviours that the prompt gives as examples pass the checks', async () => {
  const examples = behaviourRequest(READY, TOOLS[0])
    .system.split('\n')
    .slice(-2)
    .map((line) => JSON.parse(line));
  const tools = examples.map(({ example }, index) => ({
    name: ['search', 'give_back'][index],
    parameters: { type: 'object', properties: { [Object.keys(example)[0]]: { type: 'string' } } },
  }));
  const set = { ...EMPTY_SET, state: { loans: { L204: { title: 'Dune', status: 'out' } } } };
  const job = { ...JOB, tools, set, risks: { search: 'read', give_back: 'write' } };
  for (const [index, written] of examples.entries())
    expect(await behaviourIn(written, job, tools[index])).toMatchObject(written.behaviour);
});
