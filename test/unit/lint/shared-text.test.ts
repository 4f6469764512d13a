import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { fixAll } from '../../../server/src/lint/fix-all';
import { DEFAULT_SETTINGS } from '../../../server/src/lint/settings';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { ToolReader } from '../../../server/src/tools/readers/read';

const fixed = async (text: string, path = '/tools.yaml', settings = {}) => {
  const original = await new ToolReader().load(new SourceFile(path, text));
  const { file, withheld } = fixAll(original, { ...DEFAULT_SETTINGS, ...settings });
  return { text: file.source.text, reasons: withheld.map(({ reason }) => reason) };
};

const REQUIRED = `- name: get_order
  parameters:
    type: object
    properties:
      order_id: &id
        type: string
        required: true
- name: cancel_order
  parameters:
    type: object
    properties:
      order_id: *id
`;

test('a fault in shared text is fixed for every tool that has it', async () => {
  const schema = { type: 'object', properties: { order_id: { type: 'string' } }, required: ['order_id'] };
  expect(parse((await fixed(REQUIRED)).text).map(({ parameters }) => parameters)).toEqual([schema, schema]);
});

test('it is left if one of those tools ignores it', async () => {
  const suppressions = [{ rule: 'invalid-schema', tool: 'cancel_order' }];
  expect(await fixed(REQUIRED, '/tools.yaml', { suppressions })).toEqual({
    text: REQUIRED,
    reasons: ['The edit would also change `cancel_order`, which shares its text.'],
  });
});

test.each(['*defs', '{<<: *defs}'])(
  'a definition that another tool uses stays, and the rest is fixed: %s',
  async (alias) => {
    const text = `- name: create
  input_schema:
    type: object
    properties: {address: {$ref: '#/$defs/Address'}, floor: {type: int}}
    $defs: &defs
      Address: {type: string}
      Money: {type: number}
- name: charge
  input_schema:
    type: object
    properties: {amount: {$ref: '#/$defs/Money'}}
    $defs: ${alias}
`;
    const result = await fixed(text);
    expect(result.text).toBe(text.replace('int}', 'integer}'));
    expect(result.reasons).toEqual([expect.stringMatching(/`create`|alias/), expect.stringContaining('`charge`')]);
  },
);

test('an anchor outside the tools is fixed, unless something other than a tool uses it', async () => {
  const text =
    'shared: &n {type: int}\ntools: &all\n  - {name: a, input_schema: {type: object, properties: {n: *n}}}\nagain: {tools: *all}\n';
  expect((await fixed(text)).text).toBe(text.replace('int}', 'integer}'));
  expect(await fixed(`${text}column: *n\n`)).toEqual({
    text: `${text}column: *n\n`,
    reasons: [expect.stringContaining('tools.yaml:5')],
  });
});

test.each([
  [
    '/tools.ts',
    "const N = { type: 'int' };\nexport const tools = [{ name: 'a', description: 'A.', input_schema: { type: 'object', properties: { n: N } } }];",
  ],
  [
    '/tools.py',
    'N = {"type": "int"}\ntools = [{"name": "a", "description": "A.", "input_schema": {"type": "object", "properties": {"n": N}}}]',
  ],
])('a constant in %s is left, with the reason', async (path, text) => {
  expect(await fixed(text, path)).toEqual({ text, reasons: [expect.stringContaining('constant outside the tool')] });
});
