import { expect, test } from 'vitest';
import { startSession } from './session';

/** Renames at the cursor. «» marks the places that must change, and no other may. */
async function expectRename(files: Record<string, string>, newName: string, capabilities?: object) {
  const before = (text: string) => text.replace(/[«»]/g, '');
  const entries = Object.entries(files);
  const { at, applied } = await startSession(
    Object.fromEntries(entries.map(([name, text]) => [name, before(text)])),
    capabilities,
  );
  const [name, text] = entries.find(([, each]) => each.includes('‸'))!;
  const edit = await (await at(name, before(text))).here('rename', { newName });
  expect(applied(edit)).toEqual(
    Object.fromEntries(entries.map(([each, marked]) => [each, marked.replace(/«.*?»/g, newName)])),
  );
  return edit;
}

test('a tool is renamed in its siblings, its cases and the config, but an ordinary word is not', async () => {
  const edit = await expectRename(
    {
      'tools.json': `[ // kept
        {"name": "«sea‸rch»", "description": "Run a search. search(es) are free.", "input_schema": {}},
        {"name": "open", "description": "After \`«search»\` or the «search» tool.\\n«search»() comes first; research.", "input_schema": {}}]`,
      'tools.cases.yaml': `cases:
  - id: search # kept
    messages:
      - {role: assistant, tool_calls: [{id: a, function: {name: '«search»', arguments: '{}'}}]}
    expect: [{tool: "«search»"}]
    also: [[{tool: «search»}]]`,
      'toolgauge.json':
        '{"toolsets": {"a": {"files": "tools.json", "risks": {"«search»": "read"}}}, "ignore": [{"rule": "x", "tool": "«search»"}]}',
    },
    'find_pages',
  );
  expect(edit.documentChanges.map(({ textDocument }) => textDocument.version)).toEqual([1, null, null]);
});

test('a toolset of several files is renamed throughout, from its configured case file', async () => {
  await expectRename(
    {
      'a/one.yaml': '- {name: «get_order», input_schema: {}}',
      'a/two.json':
        '[{"name": "get_orders", "description": "Not «get_order». 先调用«get_order»。https://x.test/get_order", "input_schema": {}}]',
      'checks.yaml': 'cases: [{id: a, user: get_order, expect: [{tool: «get_‸order»}]}]',
      'toolgauge.json': '{"toolsets": {"a": {"files": "a", "cases": "checks.yaml", "risks": {"«get_order»": "read"}}}}',
    },
    'read_order',
  );
});

test('a nested parameter is renamed, and its namesake is not', async () => {
  await expectRename(
    {
      'tools.yaml': `- name: find
  description: Set \`filter.«limit»\` to limit the list; \`limit\` is for pages.
  input_schema:
    properties:
      limit: {type: integer}
      again: {$ref: '#/properties/filter/properties/«limit»'}
      filter:
        description: At most \`«limit»\` of them, a hard limit.
        properties:
          '«li‸mit»': {type: integer} # kept
        default: {«limit»: 5}
        anyOf: [{required: [«limit»]}]
        dependentRequired: {other: ["«limit»"]}
    required: [limit]`,
      'tools.cases.yaml': `cases:
  - messages:
      - tool_calls: [{function: {name: find, arguments: "{\\"limit\\": 1, \\"filter\\": {\\"«limit»\\": 2}}"}}]
    expect:
      - {tool: find, args: {limit: 1, filter: {$oneOf: [{«limit»: 2}]}}}
      - {tool: other, args: {filter: {limit: 2}}}`,
    },
    'most',
  );
});

test('a parameter is renamed in a list that has an alias, also in an editor without documentChanges', async () => {
  const edit = await expectRename(
    {
      'tools.yaml': `tools: &all
  - {name: a, description: Takes «order_id»., input_schema: {properties: {«order_id»: {}}, required: [«order_‸id»]}}
  - {name: c, description: Takes order_id., input_schema: {properties: {order_id: {}}}}
other: {tools: *all}`,
    },
    'id',
    {},
  );
  expect(edit.documentChanges).toBeUndefined();
});

const TWO =
  '- {name: a, input_schema: {properties: {x: {}, y: {}}, required: &r [x]}}\n- {name: b, input_schema: {properties: {x: {}}, required: *r}}';

test.each([
  [TWO.replace('a,', '‸a,'), 'b', 'Another tool is named `b`'],
  [TWO.replace('x:', '‸x:'), 'y', 'already has a parameter `y`'],
  [TWO.replace('x:', '‸x:'), 'z', 'through a YAML alias'],
  [TWO.replace('a,', '‸a,'), 'two "words"', 'A name takes'],
])('refuses %j as %s', async (text, newName, message) => {
  const { at } = await startSession();
  await expect((await at('tools.yaml', text)).here('rename', { newName })).rejects.toThrow(message);
});

test('the name is offered without its quotes, and gets quotes where YAML needs them', async () => {
  const { at, applied } = await startSession();
  const quoted = await at('a.json', '[{"name": "ri‸ng", "input_schema": {}}]');
  expect(await quoted.here('prepareRename')).toEqual({ range: quoted.rangeOf('ring'), placeholder: 'ring' });
  const plain = await at('b.yaml', '- {name: ri‸ng, input_schema: {}}');
  expect(applied(await plain.here('rename', { newName: '404' }))['b.yaml']).toContain('name: "404"');
});
