import { expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { convertToolset } from '../../../server/src/tools/convert/convert';
import { toolsetOf } from '../../../server/src/tools/search/group';
import { ToolReader } from '../../../server/src/tools/readers/read';

const converted = (content, as) =>
  convertToolset(toolsetOf([new ToolReader().read(new SourceFile('/tools.json', JSON.stringify(content)))]), as);
const parameters = { type: 'object', properties: {} };
const PLAN = { type: 'function', name: 'plan', parameters, strict: false };
const SEARCH = { type: 'web_search_20250305', name: 'web_search' };

test.each([
  ['anthropic', [{ name: 'plan', input_schema: parameters }, SEARCH], SEARCH, 'web_search'],
  ['responses', { tools: [{ type: 'file_search' }, PLAN] }, { type: 'file_search' }, 'file_search'],
  ['gemini', [{ functionDeclarations: [{ name: 'plan' }], googleSearch: {} }], { googleSearch: {} }, 'googleSearch'],
])('a built-in tool stays for %s, and is named when it is left out', (as, content, entry, name) => {
  expect(converted(content, as)).toEqual({ value: [expect.anything(), entry], notes: [] });
  const { value, notes } = converted(content, 'mcp');
  expect(value.tools).toHaveLength(1);
  expect(notes).toEqual([expect.stringMatching(new RegExp(`^Left out .*built-in.*\`${name}\``))]);
});

test.each([
  ['a.ts', 'const all'],
  ['a.py', 'ALL'],
])('a built-in tool in a list of %s is named', async (name, variable) => {
  const list = [{ name: 'plan', description: 'Plan.', input_schema: parameters }, SEARCH, { googleSearch: {} }];
  const text = `${variable} = ${JSON.stringify(list)}\nblocks = [{"type": "text"}]\n`;
  const file = await new ToolReader().load(new SourceFile(`/none/${name}`, text));
  expect(convertToolset(toolsetOf([file]), 'mcp').notes).toEqual([
    'Left out a built-in tool that is declared in code: `web_search` and `googleSearch`.',
  ]);
});

test('a namespace that is opened is named', () => {
  expect(converted([{ type: 'namespace', name: 'trips', tools: [PLAN] }], 'responses')).toEqual({
    value: [PLAN],
    notes: ['Left out the namespace, and kept its tools: `trips`.'],
  });
});

test('a file without function tools is kept or named', () => {
  const files = [[{ name: 'plan', input_schema: parameters }], [SEARCH], [{ googleSearch: {} }]].map((content, index) =>
    new ToolReader().read(new SourceFile(`/${index}.json`, JSON.stringify(content))),
  );
  expect(convertToolset(toolsetOf(files), 'anthropic')).toEqual({
    value: [expect.anything(), SEARCH],
    notes: [expect.stringMatching(/^Left out a file.*2\.json/)],
  });
  expect(convertToolset(toolsetOf(files), 'mcp').notes.join()).toMatch(/built-in.*`web_search`/);
});
