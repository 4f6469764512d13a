import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { parse } from 'yaml';
import { SHOP_TOOLS } from '../support/shop';
import { startSession } from './session';

const json = (schema: string, rest = '') =>
  `[\n  {"name": "a", "input_schema": {"type": "object", "$defs": {"Place": {}}, ${schema}}}${rest}\n]`;
const yaml = (lines: string) =>
  `- name: a\n  inputSchema:\n    type: object\n    properties:\n      city:\n        type: string\n      days:\n        type: integer\n${lines}`;
const cases = (lines: string) =>
  `cases:\n  - id: a\n    user: Hi\n${lines}\n  - id: b\n    user: Bye\n    expect: []\n`;
const args = (text: string) => cases(`    expect:\n      - tool: search_orders\n        args:${text}`);

const PLACES: [string, string, string[], string[]][] = [
  ['json', json('"properties": {"n": {"type": "integer", "‸"}}'), ['minimum', 'description'], ['type', 'pattern']],
  ['json', json('"properties": {"n": {\n"min‸\n"type": "string"}}'), ['minLength'], ['minimum']],
  ['json', json('"properties": {"n": {"type": "string"\n‸}}'), ['format'], ['items']],
  ['json', json('"properties": {"n": {"type": "‸}}'), ['integer'], ['minimum']],
  ['json', json('"properties": {"n": {"type": ‸}}'), ['integer'], ['minimum']],
  ['json', json('"properties": {"n": {"$ref": "#/‸"}}'), ['#/$defs/Place'], []],
  ['json', json('"properties": {"n": {}, "m": {}}, "required": ["n", "‸"]'), ['m'], ['n']],
  ['json', json('"properties": {‸}'), ['New parameter'], ['type']],
  ['json', json('"properties": {}', ',\n{"‸"}'), ['name', 'input_schema'], ['inputSchema']],
  ['json', '[{"name": "a", "inputSchema": {"type": "object"}, "annotations": {"read‸', ['readOnlyHint'], ['name']],
  [
    'json',
    '[{"type": "function", "function": {"name": "a", "description": "A", ‸}}]',
    ['strict', 'parameters'],
    ['name'],
  ],
  ['yaml', yaml('        ma‸\n    required: [city]\n'), ['maximum'], ['maxLength', 'type']],
  ['yaml', yaml('    ‸\n'), ['required', '$defs'], ['properties']],
  ['yaml', yaml('      n:\n        type: ‸\n'), ['boolean'], ['enum']],
  ['yaml', yaml('      n: {type: array, ‸}\n'), ['items'], ['minimum']],
  ['yaml', yaml('    required:\n      - city\n      - ‸\n'), ['days'], ['city']],
  ['yaml', yaml('    required: [city, d‸\n'), ['days'], ['city']],
  ['yaml', yaml('  desc‸\n- name: b\n'), ['description', 'annotations'], ['name']],
  ['yaml', yaml('- ‸\n'), ['New tool', 'name'], []],
  ['cases.yaml', cases('    ex‸'), ['expect', 'because'], ['id']],
  ['cases.yaml', cases('    because: ‸'), ['missing'], []],
  ['cases.yaml', cases('    expect:\n      - tool: ‸'), ['search_orders', 'refund_order'], []],
  ['cases.yaml', args(' {query: a, ‸}'), ['filter'], ['query', '$any']],
  ['cases.yaml', args('\n          filter:\n            ‸'), ['limit', '$absent'], []],
  ['cases.yaml', args(' {filter: {status: ‸}}'), ['open', '$oneOf'], []],
  ['cases.yaml', args(' {filter: {status: {$oneOf: [open, ‸]}}}'), ['shipped'], ['open']],
];

test('each place gets what can stand there, half typed or not', async () => {
  const { at, project } = await startSession();
  for (const [index, [extension, text, offered, withheld]] of PLACES.entries()) {
    if (extension === 'cases.yaml') project.write(`${index}.json`, SHOP_TOOLS);
    const labels = (await (await at(`${index}.${extension}`, text)).here('completion')).map(({ label }) => label);
    expect.soft(labels, text).toEqual(expect.arrayContaining(offered));
    expect
      .soft(
        labels.filter((label) => withheld.includes(label)),
        text,
      )
      .toEqual([]);
  }
});

test.each([
  json('"description": "Some ‸words"'),
  json('\n// ‸\n'),
  yaml('  description: |\n    Some\n    ‸words\n'),
  yaml('  # ‸'),
])('prose and comments get nothing: %j', async (text) => {
  const { at } = await startSession();
  expect(await (await at(text.startsWith('[') ? 'a.json' : 'a.yaml', text)).here('completion')).toEqual([]);
});

test.each([
  ['a.json', json('"properties": {}', ',\n  ‸'), 'input_schema'],
  ['a.yaml', yaml('- ne‸\n'), 'inputSchema'],
])("without snippets, a new tool in %s is plain text in the file's envelope", async (name, text, schemaKey) => {
  const { at } = await startSession({}, { textDocument: { diagnostic: {} } });
  const file = await at(name, text);
  const item = (await file.here('completion')).find(({ label }) => label === 'New tool');
  expect(item.insertTextFormat).toBeUndefined();
  expect(parse(TextDocument.applyEdits(file.document, [item.textEdit]))[1]).toMatchObject({
    name: 'tool_name',
    [schemaKey]: { properties: { parameter: { type: 'string' } }, required: ['parameter'] },
  });
});

test('a snippet escapes its dollar, opens the value and adds the missing comma', async () => {
  const { at } = await startSession();
  const file = await at('a.json', json('"properties": {"n": {"‸"\n"title": "N"}}'));
  expect((await file.here('completion')).find(({ label }) => label === '$ref').textEdit).toEqual({
    range: file.rangeOf('""'),
    newText: '"\\$ref": "${1}",',
  });
});
