import { expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/syntax/source';
import { convertToolset } from '../../../server/src/toolset/convert';
import { toolsetOf } from '../../../server/src/toolset/load';
import { ToolReader } from '../../../server/src/toolset/read';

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

test('a namespace that is opened is named', () => {
  expect(converted([{ type: 'namespace', name: 'trips', tools: [PLAN] }], 'responses')).toEqual({
    value: [PLAN],
    notes: ['Left out the namespace, and kept its tools: `trips`.'],
  });
});
