import type OpenAI from 'openai';
import { describe, expect, onTestFinished, test } from 'vitest';
import { assistantMessage } from '../../../server/src/models/content';
import { editorModel } from '../../../server/src/models/editor-model';
import type { Api, ModelRequest } from '../../../server/src/models/model';
import { openModel } from '../../../server/src/models/open';
import type { NativeFields } from '../../../server/src/tools/definition';
import { mockServer, never } from './mock-server';

const parameters = { type: 'object', properties: {} };
const tool = (name: string, native?: NativeFields) => ({ name, parameters, native });
const crm = { name: 'crm', description: 'Customers.' };
const user = { role: 'user' as const, content: 'Hi' };
const EVERY = tool('find', {
  input_examples: [{}],
  defer_loading: true,
  cache_control: { type: 'ephemeral' },
  allowed_callers: ['direct'],
  output_schema: parameters,
  namespace: crm,
});
const FIELDS = ['input_examples', 'defer_loading', 'cache_control', 'allowed_callers', 'output schemas', 'namespaces'];
const naming = (fields: string[]) => fields.map((field) => expect.stringContaining(field));

async function provider(api: Api, body: object = {}) {
  const hello = { status: 'completed', output: [], choices: [{ message: { content: 'Hello' } }] };
  const { baseUrl, requests } = await mockServer({ body: { ...hello, ...body } });
  const model = await openModel({ model: 'box:m', baseUrl, api }, { env: {} });
  onTestFinished(() => model.close());
  const ask = (request: Partial<ModelRequest>) => model.complete({ messages: [user], tools: [], ...request }, never);
  return { ask, requests };
}

describe('Responses', () => {
  test('gets namespaces, output schemas, and a search for deferred tools', async () => {
    const { ask, requests } = await provider('responses');
    const { forced } = await ask({ tools: [EVERY, tool('ping'), tool('add', { namespace: crm })] });
    const plain = { type: 'function' as const, parameters, strict: false };
    const find = { ...plain, name: 'find', defer_loading: true, output_schema: parameters };
    expect(requests[0].body!.tools).toEqual([
      { type: 'namespace', ...crm, tools: [find, { ...plain, name: 'add' }] },
      { ...plain, name: 'ping' },
      { type: 'tool_search' },
    ] satisfies OpenAI.Responses.Tool[]);
    expect(forced).toEqual(naming(['input_examples', 'cache_control', 'allowed_callers']));
  });

  test('gets back its search, its phases and the namespace of each call, in order', async () => {
    const server = { call_id: null, execution: 'server', status: 'completed' };
    const search = { type: 'tool_search_call', ...server, arguments: { paths: ['find'] } };
    const found = { type: 'tool_search_output', ...server, tools: [{ type: 'function', name: 'find' }] };
    const said = { type: 'message', role: 'assistant', phase: 'commentary' };
    const call = { type: 'function_call', call_id: 'c1', name: 'find', arguments: '{}', namespace: 'find' };
    const output = [{ ...said, content: [{ type: 'output_text', text: 'Looking.' }] }, search, found, call];
    const { ask, requests } = await provider('responses', { output: output.map((item) => ({ id: 'x', ...item })) });
    const tools = [tool('find', { defer_loading: true })];
    const reply = await ask({ tools });
    expect(reply).toMatchObject({ text: 'Looking.', calls: [{ name: 'find' }] });
    await ask({ tools, messages: [user, assistantMessage(reply)] });
    expect(requests[1].body!.input).toEqual([user, { ...said, content: 'Looking.' }, search, found, call]);
  });

  test("a call that a case wrote gets its tool's namespace", async () => {
    const { ask, requests } = await provider('responses');
    const turn = assistantMessage({ text: '', calls: [{ id: 'c1', name: 'find', arguments: '{}' }], raw: null });
    await ask({ tools: [EVERY], messages: [turn] });
    expect(requests[0].body!.input).toMatchObject([{ name: 'find', namespace: 'crm' }]);
  });
});

test.each(['chat', 'prompt'] as const)('%s reports each field, and sends none', async (api) => {
  const { ask, requests } = await provider(api);
  expect((await ask({ tools: [EVERY] })).forced).toEqual(naming(FIELDS));
  await ask({ tools: [tool('find')] });
  expect(requests[0].body).toEqual(requests[1].body);
});

test('the editor reports each field', async () => {
  const model = editorModel('vscode:m', 'm', async () => ({ parts: [{ type: 'text', text: 'Hello' }] }));
  const { forced } = await model.complete({ messages: [user], tools: [EVERY] }, never);
  expect(forced?.slice(1)).toEqual(naming(FIELDS));
});

test.each(['chat', 'prompt', 'responses'] as const)("%s neither sends nor mentions MCP's outputSchema", async (api) => {
  const { ask, requests } = await provider(api);
  const reply = await ask({ tools: [tool('find', { output_schema: parameters, isMcpOutput: true })] });
  await ask({ tools: [tool('find')] });
  expect(reply.forced).toBeUndefined();
  expect(requests[0].body).toEqual(requests[1].body);
});

const details = { cached_tokens: 80, cache_write_tokens: 15 };
const chatCounts = { prompt_tokens: 100, completion_tokens: 5 };
test.each([
  ['responses', { input_tokens: 100, output_tokens: 5, input_tokens_details: details }],
  ['chat', { ...chatCounts, prompt_tokens_details: details }],
  ['chat', { ...chatCounts, prompt_cache_hit_tokens: 80, cache_creation_input_tokens: 15 }],
] as const)('%s: cached tokens are read from %j', async (api, usage) => {
  const { ask } = await provider(api, { usage });
  expect((await ask({})).usage).toEqual({ input: 100, output: 5, cachedInput: 80, cacheWrite: 15 });
});
