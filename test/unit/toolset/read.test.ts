import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { locateParameter } from '../../../server/src/tools/locate';
import { definitionOf } from '../../../server/src/tools/portable';
import { ToolReader } from '../../../server/src/tools/readers/read';

const read = (value: unknown) => new ToolReader().read(new SourceFile('tools.json', JSON.stringify(value)));

const parameters = { type: 'object', properties: { city: { type: 'string' } } };
const tool = { name: 'weather', description: 'Get the weather.' };
const ENTRIES = {
  'openai-chat': { type: 'function', function: { ...tool, parameters } },
  'openai-responses': { type: 'function', ...tool, parameters },
  'openai-function': { ...tool, parameters },
  anthropic: { ...tool, input_schema: parameters },
  gemini: { ...tool, parameters: { type: 'OBJECT', properties: { city: { type: 'STRING' } } } },
  bedrock: { toolSpec: { ...tool, inputSchema: { json: parameters } } },
  mcp: { ...tool, inputSchema: parameters },
  vscode: { name: tool.name, modelDescription: tool.description, inputSchema: parameters },
};

test.each(Object.entries(ENTRIES))('%s is read alone, in a list, in a request and in a reply', (id, entry) => {
  for (const file of [
    entry,
    [entry],
    { model: 'm', messages: [], tools: [entry] },
    { jsonrpc: '2.0', result: { tools: [entry] } },
    { toolConfig: { tools: [entry] } },
  ]) {
    const { tools, source } = read(file);
    expect(tools.map(({ spec }) => spec.envelope.id)).toEqual([id]);
    expect(definitionOf(tools[0].spec)).toMatchObject({ ...tool, parameters });
    const { offset, length } = locateParameter(tools[0], '/city').span;
    expect(source.text.slice(offset, offset + length)).toBe('"city"');
  }
});

test.each([
  [
    'Gemini groups and built-in tools',
    {
      tools: [
        { googleSearch: {} },
        { functionDeclarations: [{ name: 'a' }] },
        { function_declarations: [{ name: 'b' }] },
      ],
    },
    ['a', 'b'],
  ],
  ['a package.json', { name: 'x', contributes: { languageModelTools: [{ name: 'a' }] } }, ['a']],
  [
    'built-in tools among others',
    [{ type: 'web_search_20250305', name: 'web_search' }, ENTRIES.anthropic, { name: 'bare' }],
    ['weather', 'bare'],
  ],
  ['a Responses namespace', [{ type: 'namespace', name: 'n', tools: [ENTRIES['openai-responses']] }], ['weather']],
  ['a contract ABI', [{ type: 'function', name: 'transfer', inputs: [], outputs: [] }], []],
  ['tool calls', [{ id: '1', type: 'function', function: { name: 'weather', arguments: '{}' } }], []],
  ['a tool choice', { type: 'function', function: { name: 'weather' } }, []],
  ['programs', { tools: [{ name: 'prettier', description: 'Formatter', parameters: { semi: true } }] }, []],
])('%s', (_, file, names) => {
  expect(read(file).tools.map(({ spec }) => spec.name)).toEqual(names);
});

test('an unchanged tool keeps its spec across edits', () => {
  const reader = new ToolReader();
  const specs = (name: string) =>
    reader
      .read(new SourceFile('t.json', JSON.stringify([{ ...ENTRIES.mcp, name }, ENTRIES.mcp])))
      .tools.map(({ spec }) => spec);
  const [before, after] = [specs('a'), specs('ab')];
  expect([after[0] === before[0], after[1] === before[1]]).toEqual([false, true]);
});

test('any schema is read as JSON.parse reads it', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.oneof(fc.string(), fc.constant('__proto__')), fc.jsonValue()), (schema) => {
      expect(JSON.stringify(read({ name: 'a', inputSchema: schema }).tools[0].spec.parameters)).toBe(
        JSON.stringify(schema),
      );
    }),
  );
});
