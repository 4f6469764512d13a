import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { mayDefineScriptTools } from '../../../server/src/tools/readers/typescript/candidate';
import { extractScriptTools } from '../../../server/src/tools/readers/typescript/extract';
import { extract } from '../../support/code';

/** What the real libraries gave for each expression as a parameter: whether it is required, and its schema. */
const RECORDED: { library: string; head: string; rows: [string, boolean, object][] }[] = JSON.parse(
  readFileSync(new URL('../../fixtures/schema-libraries.json', import.meta.url), 'utf8'),
);

async function toolWith(head: string, parameter: string) {
  const maker = head.includes('valibot') ? 'v.object' : 'Type.Object';
  const code = `${head}\nx = { name: 'add', description: 'Adds.', parameters: ${maker}({ p: ${parameter} }) };`;
  expect(mayDefineScriptTools(code)).toBe(true);
  return (await extract(extractScriptTools, { 'main.ts': code }))[0];
}

describe.each(RECORDED)('$library', ({ head, rows }) => {
  test.each(rows)('%s', async (code, isRequired, p) => {
    const { fields, unknown } = await toolWith(head, code);
    const expected = { type: 'object', properties: { p }, ...(isRequired && { required: ['p'] }) };
    expect([fields.parameters, unknown]).toEqual([expected, []]);
  });
});

const [TYPEBOX, , VALIBOT] = RECORDED.map(({ head }) => head);

test.each([
  [TYPEBOX, 'Type.String(options)', { type: 'string' }],
  [TYPEBOX, "Type.Ref('Other')", {}],
  [TYPEBOX, 'Type.Record(Type.Number(), Type.Null())', { type: 'object' }],
  [VALIBOT, "v.pipe(v.string(), v.transform(Number), v.description('D.'))", { type: 'string' }],
  [VALIBOT, "v.pipe(v.string(), v.hexColor(), v.description('D.'))", { type: 'string', description: 'D.' }],
  [VALIBOT, 'v.pipe(v.string(), theirs)', { type: 'string' }],
])('is unknown in part: %#', async (head, code, known) => {
  const { fields, unknown } = await toolWith(head, code);
  expect(fields.parameters).toHaveProperty('properties.p', known);
  expect(unknown).toContain('/parameters/properties/p/*');
});
