import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { editedSpec } from '../../../server/src/eval/improve/edits';
import { definitionOf } from '../../../server/src/tools/portable';
import { ToolReader } from '../../../server/src/tools/readers/read';

const schema = { type: 'object', properties: { id: { type: 'string' } } };
const find = { name: 'find', description: 'Find an order.' };
const cache_control = { type: 'ephemeral' };

async function specsIn(name: string, content: unknown) {
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  const { tools } = await new ToolReader().load(new SourceFile(resolve('/none', name), text));
  return tools.map(({ spec }) => spec);
}
const nativeIn = async (name: string, content: unknown) =>
  (await specsIn(name, content)).map((spec) => definitionOf(spec).native);

describe('in a file', () => {
  const anthropic = { input_examples: [{ id: '1' }], defer_loading: true, cache_control, allowed_callers: ['direct'] };
  test.each([
    ['Anthropic', { ...find, input_schema: schema, ...anthropic }, anthropic],
    ['what says nothing', { ...find, input_schema: schema, input_examples: [], defer_loading: false }, undefined],
    ['Chat', { type: 'function', function: { ...find, parameters: schema }, cache_control }, { cache_control }],
    ['Responses', { type: 'function', ...find, parameters: schema, output_schema: schema }, { output_schema: schema }],
    ['MCP', { ...find, inputSchema: schema, outputSchema: schema }, { output_schema: schema, isMcpOutput: true }],
    ['Gemini', { ...find, parametersJsonSchema: schema, responseJsonSchema: schema }, { output_schema: schema }],
    [
      "Gemini's subset",
      { ...find, parameters: { type: 'OBJECT' }, response: { type: 'STRING', nullable: true } },
      { output_schema: { type: ['string', 'null'] }, geminiKey: 'parameters' },
    ],
  ])('%s', async (_, tool, native) => {
    expect(await nativeIn('tools.json', [tool])).toEqual([native]);
  });

  test('each of two like entries has its own namespace, and keeps it through an edit', async () => {
    const tools = [{ type: 'function', ...find, parameters: schema }];
    const namespaces = [{ name: 'crm', description: 'Customers.' }, { name: 'shop' }];
    const specs = await specsIn('tools.json', [
      ...namespaces.map((each) => ({ type: 'namespace', ...each, tools })),
      ...tools,
    ]);
    const edited = specs.map((spec) => definitionOf(editedSpec(spec, [{ set: ['description'], value: 'New.' }])));
    expect(edited.map(({ native }) => native?.namespace)).toEqual([...namespaces, undefined]);
  });
});

describe('in code', () => {
  const literal = `"name": "find", "description": "Find an order.", "input_schema": ${JSON.stringify(schema)}`;
  const examples = { input_examples: [{ id: '1' }], defer_loading: true };

  test.each([
    ['tools.ts', `export const tools = [{ ${literal}, input_examples: [{ id: '1' }], defer_loading: true }];`],
    ['tools.py', `tools = [{${literal}, "input_examples": [{"id": "1"}], "defer_loading": True}]`],
    [
      'sdk.ts',
      `import { tool } from 'ai'; import { z } from 'zod';
       export const tools = { find: tool({ description: 'Find an order.', inputSchema: z.object({ id: z.string() }),
         inputExamples: [{ input: { id: '1' } }], deferLoading: true, execute: async () => 1 }) };`,
    ],
  ])('%s', async (name, text) => {
    expect(await nativeIn(name, text)).toEqual([examples]);
  });

  test("a decorator's option", async () => {
    const text =
      'from agents import function_tool\n@function_tool(defer_loading=True)\ndef find(id: str):\n    """Find."""\n';
    expect(await nativeIn('tools.py', text)).toEqual([{ defer_loading: true }]);
  });

  test('examples that are half known are not sent, and the tool counts as read in part', async () => {
    const [spec] = await specsIn(
      'tools.ts',
      `export const tools = [{ ${literal}, input_examples: [{ id: next() }] }];`,
    );
    expect(definitionOf(spec).native).toBeUndefined();
    expect(spec.unknown?.map((path) => path.join('.'))).toEqual(['input_examples.0.id']);
  });

  test.each([
    ['parameters', { geminiKey: 'parameters' }],
    ['parameters_json_schema', undefined],
  ])("Gemini's key %s", async (key, native) => {
    const text = `from google.genai import types\nfind = types.FunctionDeclaration(name="find", description="Find.", ${key}=${JSON.stringify(schema)})`;
    expect(await nativeIn('tools.py', text)).toEqual([native]);
  });
});
