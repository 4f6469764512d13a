import { expect, test } from 'vitest';
import { startSession } from './session';

const SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
const server = new McpServer({ name: 'shop', version: '1' });
`;

test('a quick fix that would change another tool is withheld, with the reason', async () => {
  const { at } = await startSession();
  const file = await at(
    'tools.yaml',
    `- {name: a, input_schema: {type: object, properties: {x: {$ref: '#/$defs/X'}}, $defs: &d {X: {}, Spare: {}}}}
- {name: b, input_schema: {type: object, properties: {y: {$ref: '#/$defs/Spare'}}, $defs: *d}}`,
  );
  const [action] = await file.ask('codeAction', { range: file.rangeOf('Spare: '), context: { diagnostics: [] } });
  expect(action.title).toMatch(/^Withheld: Remove 1 unused definition\. The edit would also change `b`/);
  expect(action.edit).toBeUndefined();
});

const TOOLS = `- {name: get, description: &d The order_id is needed., input_schema: {properties: &p {order_id: {}}}}\n`;

test.each([
  ['- {name: cancel, input_schema: {properties: *p}}', '', /tools\.yaml:2:.*`cancel`/],
  ['- {name: cancel, input_schema: {properties: {<<: *p, why: {}}}}', '', /tools\.yaml:2:.*`cancel`/],
  ['- {name: cancel, description: *d, input_schema: {properties: {order_id: {}}}}', '', /tools\.yaml:2:.*`cancel`/],
  [
    '- {name: cancel, input_schema: {properties: {order_id: {}}}}',
    '\n  - {id: a, user: A, expect: [{tool: get, args: &a {order_id: 1}}]}\n  - {id: b, user: B, expect: [{tool: cancel, args: *a}]}',
    /tools\.cases\.yaml:3:.*YAML alias/,
  ],
])('a rename is refused at the place that shares its text (%#)', async (sibling, cases, refusal) => {
  const { at } = await startSession({ 'tools.cases.yaml': `cases:${cases}` });
  const file = await at('tools.yaml', TOOLS.replace('{order_id', '{ord‸er_id') + sibling);
  await expect(file.here('rename', { newName: 'id' })).rejects.toThrow(refusal);
});

test('a rename is refused where the name is a constant that another tool has as a value', async () => {
  const { at } = await startSession();
  const text = `${SERVER}const NAME = 'get‸_order';
server.tool(NAME, 'Gets.', {}, run);
server.tool('audit', 'Audits.', { kind: z.enum([NAME, 'other']) }, run);`;
  await expect((await at('server.ts', text)).here('rename', { newName: 'x' })).rejects.toThrow(
    /server\.ts:6:.*`audit`/,
  );
});

async function renamed(files: Record<string, string>, name: string, text: string, newName: string) {
  const { at, applied, connection } = await startSession(files);
  const warning = new Promise((resolve) =>
    connection.onNotification('window/showMessage', (each) => resolve(each.message)),
  );
  return { files: applied(await (await at(name, text)).here('rename', { newName })), warning: await warning };
}

test("a renamed input is followed into a sibling's call, and prose about the output is left and flagged", async () => {
  const text = `- name: create_order
  description: Orders for «customer_id». Returns the customer_id and a total.
  input_schema: {properties: {«custo‸mer_id»: {}}}
- name: find_customer
  description: Gives a customer_id. Then call create_order(«customer_id»=…).
  input_schema: {}`;
  expect(await renamed({}, 'tools.yaml', text.replace(/[«»]/g, ''), 'buyer')).toEqual({
    files: { 'tools.yaml': text.replace(/«.*?»/g, 'buyer') },
    warning: expect.stringMatching(/^`customer_id` was left as it is at .*tools\.yaml:2, /),
  });
});

test('a handler in a file without tools follows a rename, and any other use there is flagged', async () => {
  const handler = "export function run(name) {\n  if (name === 'get_order') return 1;\n  log('get_order');\n}";
  const text = `${SERVER}server.tool('get‸_order', 'Gets.', {}, run);`;
  const { files, warning } = await renamed({ 'run.ts': handler }, 'server.ts', text, 'read_order');
  expect(files['run.ts']).toBe(handler.replace('get_order', 'read_order'));
  expect(warning).toContain('run.ts:3');
});

test('a conversion has the tools of every file of the toolset', async () => {
  const { request, uriOf } = await startSession({
    'a/one.json': [{ name: 'one', input_schema: {} }],
    'a/two.yaml': '- {name: two, input_schema: {}}',
    'toolgauge.json': { toolsets: { shop: { files: 'a' } } },
  });
  const { value } = await request('toolgauge/convert', { uri: uriOf('a/two.yaml'), as: 'anthropic' });
  expect(value.value.map(({ name }) => name)).toEqual(['one', 'two']);
});
