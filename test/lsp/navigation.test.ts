import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startSession } from './session';

const TOOLS = [
  {
    name: 'find_orders',
    description: 'Find [orders](command:x) <b>fast</b>.',
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: 'object',
      properties: {
        status: { enum: ['open', 'shipped'] },
        filter: { type: 'object', properties: { limit: { type: 'integer', maximum: 50, description: 'How many.' } } },
        near: { $ref: '#/$defs/Place' },
      },
      required: ['status'],
      $defs: { Place: { type: 'object', properties: { within: { $ref: '#/$defs/Place' } } } },
    },
  },
];

describe.each([
  ['tools.json', JSON.stringify(TOOLS, null, 2)],
  ['tools.yaml', stringify(TOOLS)],
])('%s', (name, text) => {
  const before = (word: string) => text.replace(word, (found) => `‸${found}`);

  test("a tool's hover has its signature, tokens and side effect, and its text stays text", async () => {
    const { at } = await startSession();
    const { value } = (await (await at(name, before('find_orders'))).here('hover')).contents;
    expect(value).toContain(
      'find_orders(\n  status: "open" | "shipped",\n  filter?: { limit?: integer },\n  near?: Place\n)',
    );
    expect(value).toContain(String.raw`Find \[orders\]\(command\:x\) \<b\>fast`);
    expect(value).toMatch(/About \d+ tokens · Side effect: \*\*read\*\*, from its annotations/);
  });

  test('a configured side effect is shown as such', async () => {
    const { at } = await startSession({
      'toolgauge.json': { toolsets: { shop: { files: name, risks: { find_orders: 'write' } } } },
    });
    expect((await (await at(name, before('find_orders'))).here('hover')).contents.value).toContain(
      '**write**, set in toolgauge.json',
    );
  });

  test('a nested parameter has a hover', async () => {
    const { at } = await startSession();
    expect((await (await at(name, before('limit'))).here('hover')).contents.value).toMatch(
      /limit\?: integer.*How many.*Optional · maximum 50/s,
    );
  });

  test('the outline nests parameters, and a $ref leads to its definition', async () => {
    const { at } = await startSession();
    const file = await at(name, before('#/$defs'));
    const names = (symbols) =>
      symbols.flatMap((each) => (each.children.length > 0 ? [each.name, names(each.children)] : each.name));
    expect(names(await file.ask('documentSymbol'))).toEqual([
      'find_orders',
      ['status', 'filter', ['limit'], 'near', 'Place', ['within']],
    ]);
    expect((await file.here('definition')).range).toEqual(
      name === 'tools.json' ? file.rangeOf('"Place"') : { start: file.rangeOf('Place:').start, end: expect.anything() },
    );
  });

  test('converts, with notes', async () => {
    const { at, request } = await startSession();
    const { uri } = await at(name, text);
    const { value } = await request('toolgauge/convert', { uri, as: 'anthropic' });
    expect(JSON.stringify(value.value)).toContain('"input_schema"');
    expect(value.notes.join()).toContain('annotations');
  });
});

test('a file without tools gets nothing', async () => {
  const { at, request } = await startSession();
  const file = await at('other.json', '{"name": "x", "properties": {"a": {"‸": 1}}}');
  const answers = [file.here('hover'), file.here('prepareRename'), file.ask('documentSymbol'), file.here('completion')];
  expect(await Promise.all(answers)).toEqual([null, null, null, []]);
  expect(await request('toolgauge/convert', { uri: file.uri, as: 'mcp' })).toMatchObject({
    refusal: { cause: 'input' },
  });
});
