import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import type { Project } from '../../../server/src/config/project';
import { scenarioFaults } from '../../../server/src/eval/scenarios/faults';
import { readScenarioFile } from '../../../server/src/eval/scenarios/file';
import { stateMismatches } from '../../../server/src/eval/scenarios/outcome';
import { checkScenarios } from '../../../server/src/eval/scenarios/replay-faults';
import { World } from '../../../server/src/eval/scenarios/world';
import { DUAL_CONTROL as SHOP } from '../../support/refund-scenarios';

const parameters = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
const TOOLS = ['get_order', 'refund'].map((name) => ({ name, parameters }));

const outer = mkdtempSync(join(tmpdir(), 'toolgauge-'));
const root = join(outer, 'project');
mkdirSync(root);
writeFileSync(join(outer, 'outside.json'), '{}');
writeFileSync(join(root, 'policy.md'), '\uFEFFVerify\r\nfirst.');
writeFileSync(join(root, 'state.json'), '\uFEFF{"n": 1}');
writeFileSync(join(root, 'broken.json'), '{\n"n": }');
afterAll(() => rmSync(outer, { recursive: true }));

function read(text, name = 'shop.scenarios.yaml') {
  writeFileSync(join(root, name), text);
  return readScenarioFile(join(root, name), { root, config: {} } as Project);
}

describe('the scenario file', () => {
  it('runs a refund from its text to its outcome', async () => {
    const { set } = read(`\uFEFF${SHOP.replaceAll('\n', '\r\n')}`);
    expect(set).toMatchObject({ steps: 30, policy: { text: 'Verify\nfirst.' } });
    expect([...scenarioFaults(set, TOOLS), ...(await checkScenarios(set, TOOLS))]).toEqual([]);
    const world = new World(set);
    await world.call('approve_login', {});
    expect((await world.call('refund', { id: 'A1' })).result).toEqual({ refunded: 80 });
    expect((await world.call('refund', { id: 'A1' })).error).toBe('Not refundable');
    expect(await stateMismatches(set, set.scenarios[0]!.expect!, world.state)).toEqual([]);
  });

  it('reads JSON, a state file and a policy in place', () => {
    const { set } = read('{"state": "state.json", "policy": {"text": "Be kind. See faq.md"}}', 'a.scenarios.json');
    expect(set).toMatchObject({ state: { n: 1 }, policy: { text: 'Be kind. See faq.md' } });
  });

  it('has a digest of its meaning', () => {
    expect(read(`# Shop\n${SHOP}`).digest).toBe(read(SHOP).digest);
    expect(read(SHOP.replace('80', '81')).digest).not.toBe(read(SHOP).digest);
  });

  it.each([
    ['version: 2\nnovel: 1', '1:10: This scenario file has version 2'],
    ['state: ../outside.json', '1:8: The state must be a file inside the project'],
    ['state: broken.json', 'broken.json:2:'],
    ['policy: {text: gone.md}', '1:16: Cannot read'],
    ['behaviour: {a: {returns: {b: 1}}}', 'single quotes'],
    ['behaviour: {a: {effects: [{merge: x}]}}', '`merge` needs a `value`'],
    ['scenarios: [{id: a, user: {gaol: x}}]', 'Did you mean `goal`?'],
    ['scenarios: [{id: a, user: {goal: x}, expect: {diff: {a.b: 1}}}]', 'no JSON Pointer'],
    ['scenarios: [{id: a, user: {goal: x}}, {id: a, user: {goal: x}}]', 'Another scenario'],
  ])('refuses %s', (text, message) => {
    expect(() => read(text)).toThrow(message);
  });
});

describe('faults', () => {
  it.each([
    ['must: state.phone.approved', 'must: state.phone.', 'error', 'not valid JSONata'],
    ['must: state.phone.approved', 'must: state.phon.approved', 'error', 'Did you mean `phone`?'],
    ['must: state.phone.approved', 'must: state.phone.aproved', 'warning', 'unless an effect creates it'],
    ['$o.total', '$o.totl', 'warning', 'Did you mean `total`?'],
    ['$o.total', '$p.total', 'error', '`$p` is not defined'],
    ['$o.total', 'o.total', 'error', 'Did you mean `$o`?'],
    ['$o.total', 'state.orders.*[statos = "paid"].total', 'warning', 'Did you mean `status`?'],
    ['$o.total', 'args.idd', 'error', 'no parameter `idd`'],
    ['tool: refund', 'tool: refnud', 'error', 'Did you mean `refund`?'],
    ['get_order:', 'get_orders:', 'error', 'no tool `get_orders`'],
    ['/orders/A1/status', '/order/A1/status', 'error', 'Did you mean `orders`?'],
    ['/orders/A1/status', '/orders/A1/status/x', 'error', 'is a string'],
    ["says: ['80']", 'actions: [{tool: refund, args: {idd: A1}}]', 'error', 'no parameter `idd`'],
  ])('finds %s written as %s', (right, wrong, severity, message) => {
    const { set } = read(SHOP.replace(right, () => wrong));
    expect(scenarioFaults(set, TOOLS)).toMatchObject([{ severity, message: expect.stringContaining(message) }]);
  });

  it.each([
    'state.orders.*[status = "paid"].{"t": total}',
    'state.orders.*@$a.$a.total',
    'state.orders.*#$i[$i = 0]^(>total){status: $sum(total)}',
    '($x := 1; $map([1], function($v) { $v + $x }))',
    'state.orders.A1.%.A1.total',
    '$o ~> |$|{"total": total + 1}|',
    'args.id ~> $lookup("x")',
    'state.orders.*.$lookup("total")',
    'args.id ?? "none"',
  ])('accepts %s', (expression) => {
    expect(scenarioFaults(read(SHOP.replace('$o.total', () => expression)).set, TOOLS)).toEqual([]);
  });

  it('finds a reference path that misses the diff, and a scenario that doing nothing passes', async () => {
    const short = read(SHOP.replace("says: ['80']", 'actions: [{tool: refund, args: {id: A1}}]')).set;
    expect(await checkScenarios(short, TOOLS)).toMatchObject([
      { severity: 'error', message: expect.stringContaining('/phone/approved') },
    ]);
    const idle = read(SHOP.replace(/diff: .*\n.*/, 'diff: {/phone/approved: false}')).set;
    expect(await checkScenarios(idle, TOOLS)).toMatchObject([{ message: expect.stringContaining('does nothing') }]);
  });
});
