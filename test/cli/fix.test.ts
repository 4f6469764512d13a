import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess } from '../support/project';

runCommandsInProcess();

const BEFORE = `\uFEFF[
  // Keep this comment.
  {
    "name": "water_plants",
    "description": "Start the sprinklers in the garden.",
    "input_schema": {
      "type": "object",
      "properties": {
        "litres": { "type": "float", "description": "Water, in litres.", "required": true },
        "row": { "type": "int", "description": "The row of beds.", "default": "1", "maxLenght": 3, "required": false },
        "bed": { "type": "string", "description": "The code on the bed's sign.", "required": true },
      },
      "$defs": { "unused": { "type": "string" } }
    }
  }
]`.replaceAll('\n', '\r\n');

const AFTER = `\uFEFF[
  // Keep this comment.
  {
    "name": "water_plants",
    "description": "Start the sprinklers in the garden.",
    "input_schema": {
      "type": "object",
      "properties": {
        "litres": { "type": "number", "description": "Water, in litres." },
        "row": { "type": "integer", "description": "The row of beds.", "default": 1, "maxLenght": 3 },
        "bed": { "type": "string", "description": "The code on the bed's sign." },
      },
      "required": ["litres", "bed"]
    }
  }
]`.replaceAll('\n', '\r\n');

test('--fix applies what keeps the meaning, leaves suggestions, and keeps the rest of the text', async () => {
  const project = makeProject({ 'tools.json': BEFORE });
  const result = await project.cli('lint', 'tools.json', '--fix', '--format', 'json');
  expect(project.read('tools.json')).toBe(AFTER);
  expect(result.code).toBe(0);
  expect(result.json().files[0].findings.map(({ rule }) => rule)).toEqual(['unknown-keyword']);
});

test('--fix leaves a half-typed file alone', async () => {
  const broken = BEFORE.replace('"row":', '"row"');
  const project = makeProject({ 'tools.json': broken });
  expect((await project.cli('lint', 'tools.json', '--fix')).code).toBe(1);
  expect(project.read('tools.json')).toBe(broken);
});

test('toolgauge.json sets targets and levels, suppresses by parameter, ignores files and names toolsets', async () => {
  const array = { type: 'array', description: 'The codes on the signs.' };
  const tools = [
    {
      name: 'water',
      description: 'Start the sprinklers.',
      input_schema: { type: 'object', properties: { beds: array, rows: array } },
    },
  ];
  const config = {
    toolsets: { garden: { files: 'src/*.json' } },
    targets: ['openai'],
    rules: { 'provider-schema': 'info' },
    ignore: ['old', { rule: 'provider-schema', tool: 'water', parameter: 'rows' }],
  };
  const project = makeProject({ 'toolgauge.json': config, 'src/tools.json': tools, 'old/tools.json': tools });
  const lint = async (...args: string[]) => (await project.cli('lint', ...args, '--format', 'json')).json().files;
  const expected = [
    { path: 'src/tools.json', findings: [{ severity: 'info', pointer: '/0/input_schema/properties/beds' }] },
  ];
  expect(await lint('.')).toMatchObject(expected);
  expect(await lint('garden')).toMatchObject(expected);
  expect(await lint('garden', '--target', 'anthropic')).toMatchObject([{ findings: [] }]);

  project.write('toolgauge.json', { rules: { 'provider-shema': 'off' } });
  expect(await project.cli('lint', 'src')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/toolgauge\.json:3:5: .*Did you mean `provider-schema`/),
  });
});

test.each([
  [
    'a default whose spelling is not its value',
    'properties: {zip: {type: string, default: 01234}, id: {type: integer, default: "9007199254740993"}}',
  ],
  ['a definition behind a misspelt $ref', 'properties: {a: {ref: "#/$defs/A"}}\n  $defs: {A: {type: string}}'],
  ['a definition that holds an anchor', '$defs: {A: &a {type: string}}\n  properties: {a: *a}'],
])('--fix leaves %s, and still fixes the rest', async (_, schema) => {
  const text = `name: water\ninput_schema:\n  type: dict\n  ${schema}\n`;
  const project = makeProject({ 'tools.yaml': text });
  await project.cli('lint', 'tools.yaml', '--fix');
  expect(project.read('tools.yaml')).toBe(text.replace('dict', 'object'));
});

test('--fix loses no required name', async () => {
  const properties = { a: { type: 'string', required: true }, e: { type: 'string' } };
  const project = makeProject({
    'tools.json': { name: 'water', input_schema: { type: 'object', properties, required: 'e' } },
  });
  await project.cli('lint', 'tools.json', '--fix');
  expect(JSON.parse(project.read('tools.json')).input_schema.required).toEqual(['e', 'a']);
});
