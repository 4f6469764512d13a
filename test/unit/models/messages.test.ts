import Anthropic from '@anthropic-ai/sdk';
import { describe, expect, onTestFinished, test } from 'vitest';
import { assistantMessage } from '../../../server/src/models/content';
import { batchModel } from '../../../server/src/models/http/batch';
import type { ChatMessage, ModelChoice, ModelRequest } from '../../../server/src/models/model';
import { listModels, openModel } from '../../../server/src/models/open';
import { type Canned, mockServer, never, type Seen } from './mock-server';

const KEY = 'sk-ant-made-up-for-tests';
const schema = {
  type: 'object' as const,
  properties: { id: { $ref: '#/$defs/id' }, count: { type: ['integer', 'null'], minimum: 1 } },
  additionalProperties: false,
  $defs: { id: { type: 'string' } },
};
const find = { name: 'find', description: 'Finds an order.', parameters: schema };
const refund = { name: 'refund', parameters: schema };
const user: ChatMessage = { role: 'user', content: 'Hi' };
const cache_control = { type: 'ephemeral' as const };
const text = (words: string) => ({ type: 'text' as const, text: words });
const use = (id: string, input = {}) => ({ type: 'tool_use' as const, id, name: 'find', input });
const said = (content: object[], stop_reason = 'end_turn', more = {}) => ({
  headers: { 'content-type': 'application/json' },
  body: { type: 'message', role: 'assistant', content, stop_reason, ...more },
});
const hello = said([text('Hello')]);
const error = (status: number, type: string, message: string, more = {}, headers = {}) => ({
  status,
  headers,
  body: { type: 'error', error: { type, message, ...more } },
});

async function claude(
  answer: Canned | ((seen: Seen) => Canned),
  { path = '', ...choice }: Partial<ModelChoice> & { path?: string } = {},
  env: NodeJS.ProcessEnv = { ANTHROPIC_API_KEY: KEY },
) {
  const server = await mockServer(answer);
  const model = await openModel({ model: 'anthropic:m', baseUrl: server.origin + path, ...choice }, { env });
  onTestFinished(() => model.close());
  const ask = (request: Partial<ModelRequest> = {}) =>
    model.complete({ messages: [user], tools: [find, refund], ...request }, never);
  return { ...server, model, ask };
}

describe("a request equals that of Anthropic's SDK", () => {
  const asked = { model: 'm', max_tokens: 16_000, messages: [{ role: 'user' as const, content: [text('Hi')] }] };
  const sentFind = { name: 'find', description: 'Finds an order.', input_schema: schema };
  const sentRefund = { name: 'refund', input_schema: schema };
  const call = (id: string) => ({ id, type: 'function' as const, function: { name: 'find', arguments: '{"id":"7"}' } });

  test.each<[string, Partial<ModelRequest>, Partial<Anthropic.MessageCreateParamsNonStreaming>]>([
    [
      'tools and a system prompt, both cached',
      { system: 'Be brief.', tools: [{ ...find, strict: true }, refund] },
      {
        system: [{ ...text('Be brief.'), cache_control }],
        tools: [
          { ...sentFind, strict: true },
          { ...sentRefund, cache_control },
        ],
      },
    ],
    [
      'settings',
      {
        tools: [find],
        settings: {
          max_completion_tokens: 99,
          reasoning_effort: 'high',
          thinking: { type: 'adaptive' },
          stop: 'END',
          tool_choice: { type: 'function', function: { name: 'find' } },
          parallel_tool_calls: false,
        },
      },
      {
        max_tokens: 99,
        output_config: { effort: 'high' },
        thinking: { type: 'adaptive' },
        stop_sequences: ['END'],
        tool_choice: { type: 'tool', name: 'find', disable_parallel_tool_use: true },
        tools: [{ ...sentFind, cache_control }],
      },
    ],
    [
      'a budget for thinking',
      { tools: [], settings: { thinking: { type: 'enabled', budget_tokens: 2000 } } },
      { max_tokens: 18_000, thinking: { type: 'enabled', budget_tokens: 2000 } },
    ],
    [
      'deferred tools, with a search tool',
      { tools: [find, { ...refund, native: { defer_loading: true, input_examples: [{ id: '7' }] } }] },
      {
        tools: [
          sentFind,
          { ...sentRefund, defer_loading: true, input_examples: [{ id: '7' }] },
          { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25', cache_control },
        ],
      },
    ],
    [
      "the author's own mark for the cache",
      { system: 'S', tools: [{ ...find, native: { cache_control: { ...cache_control, ttl: '1h' } } }, refund] },
      { system: [text('S')], tools: [{ ...sentFind, cache_control: { ...cache_control, ttl: '1h' } }, sentRefund] },
    ],
    [
      'a history with a picture and two results',
      {
        tools: [],
        messages: [
          { role: 'user', content: [{ type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }] },
          { role: 'assistant', content: 'Looking.', tool_calls: [call('a'), call('b.1')] },
          { role: 'tool', tool_call_id: 'a', content: 'one' },
          { role: 'tool', tool_call_id: 'b.1', content: 'two' },
        ],
      },
      {
        messages: [
          {
            role: 'user',
            content: [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }],
          },
          { role: 'assistant', content: [text('Looking.'), use('a', { id: '7' }), use('b_1', { id: '7' })] },
          {
            role: 'user',
            content: [
              { type: 'tool_result', tool_use_id: 'a', content: 'one' },
              { type: 'tool_result', tool_use_id: 'b_1', content: 'two' },
            ],
          },
        ],
      },
    ],
    [
      'a reply schema, with its objects closed',
      { tools: [], replySchema: { type: 'array', items: { type: 'object', properties: { a: { type: 'string' } } } } },
      {
        output_config: {
          format: {
            type: 'json_schema',
            schema: {
              type: 'array',
              items: { type: 'object', properties: { a: { type: 'string' } }, additionalProperties: false },
            },
          },
        },
      },
    ],
  ])('%s', async (_, request, params) => {
    const { ask, origin, requests } = await claude(hello, { path: '/v1/team/claude' });
    expect((await ask(request)).forced).toBeUndefined();
    const sdk = new Anthropic({ baseURL: `${origin}/v1/team/claude`, apiKey: KEY, authToken: null, maxRetries: 0 });
    await sdk.messages.create({ ...asked, ...params });
    const [ours, theirs] = requests.map(({ path, body, headers }) => ({
      path,
      body,
      headers: ['authorization', 'x-api-key', 'anthropic-version', 'anthropic-beta'].map((name) => headers[name]),
    }));
    expect(ours).toEqual(theirs);
  });
});

describe('a request', () => {
  test.each([
    ['required', { type: 'any' }],
    ['none', { type: 'none' }],
    [{ type: 'any' }, { type: 'any' }],
  ])('has tool_choice %j as %j', async (tool_choice, sent) => {
    const { ask, requests } = await claude(hello);
    await ask({ settings: { tool_choice } });
    expect(requests[0].body!.tool_choice).toEqual(sent);
  });

  test('reports what the API cannot take', async () => {
    const { ask, requests } = await claude(hello);
    const { forced } = await ask({
      tools: [{ ...find, native: { output_schema: schema, allowed_callers: ['code_execution_20260120'] } }],
      messages: [user, { role: 'system', content: 'Late.' }],
      settings: { seed: 1, tool_choice: { type: 'allowed_tools' }, reasoning_effort: 'minimal', temperature: 0 },
    });
    expect(forced).toEqual(
      [
        'system message',
        '`seed`',
        '`temperature`',
        '`tool_choice`',
        '2023-06-01',
        '`minimal`',
        'output schemas',
        'code execution',
      ].map((words) => expect.stringContaining(words)),
    );
    expect(Object.keys(requests[0].body!).sort().join(' ')).toBe(
      'max_tokens messages model output_config system tools',
    );
  });

  test('has sampling values under the version that takes them', async () => {
    const { ask, requests } = await claude(hello, { headers: { 'Anthropic-Version': '2023-06-01' } });
    expect((await ask({ settings: { temperature: 0 } })).forced).toBeUndefined();
    expect(requests[0]).toMatchObject({ body: { temperature: 0 }, headers: { 'anthropic-version': '2023-06-01' } });
  });

  test('has an open reply schema in its prompt', async () => {
    const { ask, requests } = await claude(hello);
    const { forced } = await ask({ tools: [], replySchema: { type: 'object', properties: { a: { type: 'object' } } } });
    expect(forced).toEqual([expect.stringContaining('put in the prompt')]);
    expect(requests[0].body).toMatchObject({ system: [{ text: expect.stringContaining('"properties"') }] });
    expect(requests[0].body).not.toHaveProperty('output_config');
  });

  test.each([
    [
      { settings: { reasoning_effort: 'high' } },
      'This model does not support the effort parameter.',
      'refused:reasoning_effort',
    ],
    [{ replySchema: { type: 'string' } }, 'output_config.format: Extra inputs are not permitted', 'schema-in-prompt'],
  ])('is sent again without %j if the model refuses that', async (request, words, id) => {
    const { ask } = await claude(({ body }) =>
      body!.output_config ? error(400, 'invalid_request_error', words) : hello,
    );
    expect((await ask(request)).adaptations).toEqual([id]);
  });

  test('to Vertex names the model in its path', async () => {
    const path = '/v1/projects/p/locations/global';
    const { ask, requests } = await claude(hello, { path, model: 'anthropic:claude@2026' });
    await ask();
    expect(requests[0].path).toBe(`${path}/publishers/anthropic/models/claude@2026:rawPredict`);
    expect(requests[0].body).toMatchObject({ anthropic_version: '2026-10-21' });
    expect(requests[0].body).not.toHaveProperty('model');
  });

  test('carries ANTHROPIC_AUTH_TOKEN, which is hidden in an error', async () => {
    const refusal = error(401, 'authentication_error', `No such token: ${KEY}`);
    const { ask, requests } = await claude(refusal, { path: '/v1' }, { ANTHROPIC_AUTH_TOKEN: KEY });
    await expect(ask()).rejects.toThrow(/No such token: \[hidden\]/);
    expect(requests[0]).toMatchObject({ path: '/v1/messages', headers: { authorization: `Bearer ${KEY}` } });
  });
});

describe('a reply', () => {
  test('keeps the spelling of numbers, unless the arguments hold the key', async () => {
    const input = '{"id": 12345678901234567890, "count": 1.0}';
    const body = JSON.stringify(said([use('a'), use('b', { key: KEY })], 'tool_use').body).replace('{}', input);
    const { calls } = await (await claude({ body })).ask();
    expect(calls.map((call) => call.arguments)).toEqual([input, '{"key":"[hidden]"}']);
  });

  test('goes back whole, and its search for tools is no call', async () => {
    const blocks = [
      { type: 'thinking', thinking: 'Hm.', signature: 'c2ln' },
      { type: 'redacted_thinking', data: 'ZGF0YQ==' },
      { type: 'server_tool_use', id: 's', name: 'tool_search_tool_bm25', input: { query: 'order' } },
      { type: 'tool_search_tool_result', tool_use_id: 's', content: { tool_references: [{ tool_name: 'find' }] } },
      text('Found it.'),
      { ...use('a'), caller: { type: 'direct' } },
    ];
    const { ask, requests } = await claude(said(blocks, 'tool_use'));
    const reply = await ask();
    expect(reply).toMatchObject({ text: 'Found it.', calls: [{ id: 'a', name: 'find', arguments: '{}' }] });
    await ask({ messages: [user, assistantMessage(reply), { role: 'tool', tool_call_id: 'a', content: 'ok' }] });
    expect(requests[1].body!.messages![1]).toEqual({ role: 'assistant', content: blocks });
  });

  test('counts cached tokens as input', async () => {
    const usage = { input_tokens: 5, output_tokens: 7, cache_read_input_tokens: 900, cache_creation_input_tokens: 40 };
    const { ask } = await claude(said([text('Hello')], 'end_turn', { usage }));
    expect((await ask()).usage).toEqual({ input: 945, output: 7, cachedInput: 900, cacheWrite: 40 });
  });

  const ENDINGS: Record<Anthropic.StopReason, object> = {
    end_turn: { text: 'So', calls: [{ id: 'a' }] },
    tool_use: { text: 'So', calls: [{ id: 'a' }] },
    stop_sequence: { text: 'So', calls: [{ id: 'a' }] },
    schema_enforcement_failed: { calls: [], unparsable: expect.stringContaining('schema_enforcement_failed') },
    max_tokens: { cause: 'cut-off' },
    model_context_window_exceeded: { cause: 'cut-off' },
    refusal: { cause: 'rejected-request' },
    pause_turn: { cause: 'server' },
  };
  test.each(Object.entries(ENDINGS))('that ends with %s', async (reason, outcome) => {
    const { ask } = await claude(said([text('So'), use('a')], reason));
    expect(await ask().catch((fault: unknown) => fault)).toMatchObject(outcome);
  });
});

const invalid = (message: string) => error(400, 'invalid_request_error', message);

test.each([
  ['server', /Try again later/, error(529, 'overloaded_error', 'Overloaded')],
  ['server', /Try again later/, error(500, 'api_error', 'Internal error')],
  ['quota', /Add credit/, error(402, 'billing_error', 'Payment is due.')],
  ['quota', /Add credit/, invalid('Your credit balance is too low.')],
  ['quota', /Raise the limit/, invalid('You have reached your specified API usage limits.')],
  ['quota', /Raise the limit/, invalid('You have reached your specified workspace API usage limits.')],
  [
    'quota',
    /Raise the limit/,
    error(429, 'rate_limit_error', 'No more.', { details: { error_code: 'enforced_spend_limit_reached' } }),
  ],
  ['auth', /ANTHROPIC_API_KEY/, error(401, 'authentication_error', 'Bad key')],
  ['auth', /refused access/, error(403, 'permission_error', 'Not for you')],
  ['unknown-model', /no model "m"/, error(404, 'not_found_error', 'model: m')],
  ['unreachable', /--api chat/, { status: 404, body: { detail: 'Not Found' } }],
  ['rejected-request', /too long/, error(413, 'request_too_large', 'Too many bytes')],
  ['rejected-request', /too long/, invalid('prompt is too long: 300000 tokens')],
  ['rejected-definition', /"refund"/, invalid('tools.1.custom.input_examples.0: does not match the schema')],
  ['rejected-definition', /"find"/, invalid('tools.0: a tool with defer_loading cannot have cache_control')],
  ['rejected-definition', /definitions/, invalid('All tools have defer_loading set.')],
])('an error is %s: %s', async (cause, message, answer) => {
  await expect((await claude(answer)).ask()).rejects.toMatchObject({ cause, message: expect.stringMatching(message) });
});

test('a rate limit says how long to wait', async () => {
  const { ask } = await claude(error(429, 'rate_limit_error', 'Slow down', {}, { 'retry-after': '3' }));
  await expect(ask()).rejects.toMatchObject({ cause: 'rate-limit', retryAfterMs: 3000 });
});

test('models are listed', async () => {
  const { origin, requests } = await mockServer({ body: { data: [{ id: 'b' }, { id: 'a' }] } });
  expect(await listModels({ model: 'anthropic:', baseUrl: origin, apiKey: KEY }, {}, never)).toEqual(['a', 'b']);
  expect(requests[0].path).toBe('/v1/models?limit=1000');
});

test("the compatible API's cached replies do not answer for this one", async () => {
  const { model, baseUrl } = await claude(hello, { path: '/v1' });
  const compatible = await openModel({ model: 'anthropic:m', baseUrl, api: 'chat' }, { env: {} });
  expect(model.fingerprint).not.toBe(compatible.fingerprint);
});

test.each(['messages', 'gemini', 'converse'] as const)('a batch refuses --api %s', (api) => {
  expect(() => batchModel({ model: 'box:m', api }, {})).toThrow(/OpenAI's format/);
});
