import { getEventListeners } from 'node:events';
import { describe, expect, test, vi, onTestFinished } from 'vitest';
import { InputError } from '../../../server/src/base/errors';
import { connect } from '../../../server/src/models/http/client';
import type { ModelChoice, ModelRequest } from '../../../server/src/models/model';
import { listModels, openModel } from '../../../server/src/models/open';
import { resolveEndpoint, routeFor } from '../../../server/src/models/endpoint';
import { type Canned, mockServer, never } from './mock-server';

const parameters = { type: 'object', properties: {} };
const tools = [
  { name: 'search', description: 'Search.', parameters },
  { name: 'refund', parameters, strict: true },
];
const messages = [{ role: 'user' as const, content: 'Hi' }];
const said = (message: object, finish_reason = 'stop') => ({ body: { choices: [{ message, finish_reason }] } });
const hello = said({ content: 'Hello' });
const error = (status: number, message: string, more = {}) => ({ status, body: { error: { message, ...more } } });

async function ask(choice: Partial<ModelChoice>, request: Partial<ModelRequest> = {}, env = {}, signal = never) {
  const model = await openModel({ model: 'openai:m', ...choice }, { env });
  return model.complete({ messages, tools, ...request }, signal);
}

describe('choosing an endpoint', () => {
  test.each([
    ['openai:m', {}, 'https://api.openai.com/v1', 'responses'],
    ['openai:m', { OPENAI_BASE_URL: 'https://api.openai.com/v1' }, 'https://api.openai.com/v1', 'responses'],
    ['openai:m', { OPENAI_BASE_URL: 'http://box.test/v1' }, 'http://box.test/v1', 'chat'],
    ['ollama:m', { OLLAMA_HOST: '' }, 'http://127.0.0.1:11434/v1', 'chat'],
    ['ollama:m', { OLLAMA_HOST: 'box.test' }, 'http://box.test:11434/v1', 'chat'],
    ['ollama:m', { OLLAMA_HOST: '[::1]:81' }, 'http://[::1]:81/v1', 'chat'],
    ['ollama:m', { OLLAMA_HOST: 'https://box.test/' }, 'https://box.test/v1', 'chat'],
    ['azure:m', { AZURE_OPENAI_ENDPOINT: 'https://box.test/' }, 'https://box.test/openai/v1', 'responses'],
    ['azure:m', { AZURE_OPENAI_ENDPOINT: 'https://box.test/openai' }, 'https://box.test/openai/v1', 'responses'],
    ['azure:m', { AZURE_OPENAI_ENDPOINT: 'https://box.test/openai/v1' }, 'https://box.test/openai/v1', 'responses'],
    ['anthropic:m', {}, 'https://api.anthropic.com/v1', 'messages'],
    ['anthropic:m', { ANTHROPIC_BASE_URL: 'https://box.test/claude' }, 'https://box.test/claude', 'messages'],
    ['gemini:m', {}, 'https://generativelanguage.googleapis.com/', 'gemini'],
    ['gemini:m', { GOOGLE_GEMINI_BASE_URL: 'https://box.test' }, 'https://box.test/', 'gemini'],
    ['openrouter:a/b:free', {}, 'https://openrouter.ai/api/v1', 'chat'],
  ])('%s with %j', (model, env, href, api) => {
    const endpoint = resolveEndpoint({ model }, env);
    expect([endpoint.url.href, endpoint.api]).toEqual([href, api]);
  });

  test.each([
    [{ model: 'ollama:m' }, 1],
    [{ model: 'ollama:m', concurrency: 3 }, 3],
    [{ model: 'mine:m', baseUrl: 'http://localhost:1/v1' }, 4],
    [{ model: 'mine:m', baseUrl: 'http://localhost:1/v1', concurrency: 1 }, 1],
  ])('%j takes %i at once', (choice, concurrency) => {
    expect(resolveEndpoint(choice, {})).toMatchObject({ concurrency });
  });

  test.each([
    [{ model: 'gpt-4o' }, /provider:name/],
    [{ model: 'openai:' }, /does not name a model/],
    [{ model: 'constructor:m' }, /Unknown provider "constructor"/],
    [{ model: 'openai:m', baseUrl: 'localhost:8080' }, /http:\/\//],
    [{ model: 'openai:m', baseUrl: 'http://me:hunter2@box.test' }, /Authorization header/],
    [{ model: 'openai:m', apiKey: 'hunter2\nx' }, /API key/],
    [{ model: 'azure:m' }, /AZURE_OPENAI_ENDPOINT/],
    [{ model: 'openai:m', timeoutSeconds: 0 }, /time-out/],
    [{ model: 'ollama:m', concurrency: 0 }, /concurrency/],
    [{ model: 'local:missing.gguf' }, /no file/],
  ])('refuses %j', async (choice, message) => {
    const failure = await openModel(choice, { env: {} }).catch((thrown) => thrown);
    expect(failure).toBeInstanceOf(InputError);
    expect(failure.message).toMatch(message);
    expect(failure.message).not.toContain('hunter2');
  });

  test('a provider that needs a key is not asked without one', async () => {
    const { baseUrl, requests } = await mockServer(hello);
    const client = connect({ ...resolveEndpoint({ model: 'openai:m' }, {}), url: new URL(baseUrl) });
    await expect(client.listModels(never)).rejects.toMatchObject({
      cause: 'auth',
      message: expect.stringContaining('OPENAI_API_KEY'),
    });
    expect(requests).toEqual([]);
  });

  test('only openai gets the key from the environment, and nobody gets the SDK’s other defaults', async () => {
    const env = { OPENAI_API_KEY: 'leak-key', OPENAI_ORG_ID: 'leak-org', OPENAI_CUSTOM_HEADERS: 'x-a: leak' };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { baseUrl, origin, requests } = await mockServer(hello);
    await ask({ model: 'work:m', baseUrl: `${baseUrl}/?v=2`, headers: { 'X-Team': 'a' } }, {}, env);
    await ask({ model: 'ollama:qwen3:8b' }, {}, { ...env, OLLAMA_HOST: origin });
    await ask({ baseUrl });
    await ask({ baseUrl }, {}, env);
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      undefined,
      undefined,
      'Bearer leak-key',
    ]);
    expect(JSON.stringify(requests.slice(0, 3))).not.toContain('leak');
    expect(requests[0]).toMatchObject({ path: '/v1/chat/completions?v=2', headers: { 'x-team': 'a' } });
    expect(requests[1].body!.model).toBe('qwen3:8b');
  });

  test.each([
    ['azure', 'AZURE_OPENAI_API_KEY'],
    ['anthropic', 'ANTHROPIC_API_KEY'],
    ['gemini', 'GEMINI_API_KEY'],
    ['openrouter', 'OPENROUTER_API_KEY'],
  ])('%s sends %s and no other key', async (provider, variable) => {
    const { baseUrl, requests } = await mockServer(hello);
    await ask({ model: `${provider}:m`, baseUrl, api: 'chat' }, {}, { OPENAI_API_KEY: 'other', [variable]: 'own' });
    expect(requests[0].headers.authorization).toBe('Bearer own');
  });

  const given = { baseUrl: 'http://box.test/v1', headers: { 'x-team': 'a' } };

  test.each([
    [
      ['openai:a', 'openai:b', 'local'],
      ['openai:a', 'openai:b', 'local'],
    ],
    [['anthropic:a', 'box:b', 'openai:c'], ['box:b']],
    [['openai:a', 'azure:b'], ['azure:b']],
    [
      ['one:a', 'two:b', 'gemini:c'],
      ['one:a', 'two:b'],
    ],
  ])('of %j, the base URL and headers go to %j', (models, routed) => {
    const routes = models.map((model) => routeFor(model, models, given, {}));
    expect(routes).toEqual(models.map((model) => (routed.includes(model) ? given : {})));
  });

  test.each([[['openai:a', 'ollama:b']], [['azure:a', 'box:b']]])('a base URL for %j is ambiguous', (models) => {
    expect(() => routeFor(models[0], models, given, {})).toThrow(/one server/);
    expect(routeFor(models[0], models, { headers: {} }, {})).toEqual({ headers: {} });
  });

  test('the fingerprint follows all that may decide a reply, and no credential', async () => {
    const base = { model: 'box:m', baseUrl: 'http://box.test/v1?v=1', headers: { 'X-Route': 'blue-lane' } };
    const print = async (change: Partial<ModelChoice>) =>
      (await openModel({ ...base, ...change }, { env: {} })).fingerprint;
    const different = [
      {},
      { model: 'box:n' },
      { api: 'responses' as const },
      { baseUrl: 'http://other.test/v1?v=1' },
      { baseUrl: 'http://box.test/v1?v=2' },
      { headers: { 'X-Route': 'red-lane' } },
    ];
    const same = [
      { apiKey: 'k' },
      { baseUrl: `${base.baseUrl}&key=k` },
      { headers: { 'x-route': 'blue-lane', Authorization: 'k' } },
    ];
    expect(new Set(await Promise.all([...different, ...same].map(print))).size).toBe(different.length);
    for (const change of same) expect(await print(change)).toBe(await print({}));
    expect(await print({})).not.toContain('blue-lane');
  });

  test('lists models, or says why not', async () => {
    const { baseUrl } = await mockServer(({ headers }) =>
      headers.authorization ? { body: { data: [{ id: 'b' }, { id: 'a' }] } } : error(401, 'No'),
    );
    expect(await listModels({ model: 'work:', baseUrl, apiKey: 'k' }, {}, never)).toEqual(['a', 'b']);
    await expect(listModels({ model: 'work:', baseUrl }, {}, never)).rejects.toMatchObject({ cause: 'auth' });
  });
});

describe('Chat Completions', () => {
  test('sends only what the author gave', async () => {
    const { baseUrl, requests } = await mockServer(hello);
    await ask({ baseUrl }, { system: 'Be brief.' });
    await ask(
      { baseUrl },
      { tools: [], settings: { tool_choice: 'required', seed: 1, n: 2 }, replySchema: parameters },
    );
    expect(requests.map(({ body }) => body)).toEqual([
      {
        model: 'm',
        messages: [{ role: 'system', content: 'Be brief.' }, ...messages],
        tools: tools.map((tool) => ({ type: 'function', function: tool })),
      },
      {
        model: 'm',
        messages,
        seed: 1,
        response_format: { type: 'json_schema', json_schema: { name: 'reply', schema: parameters, strict: false } },
      },
    ]);
  });

  test.each(['chat', 'responses', 'prompt'])('%s sends no field that routes or stores, whoever set it', async (api) => {
    const { baseUrl, requests } = await mockServer({ status: 500, body: '' });
    const settings = {
      top_k: 3,
      api_base: 'planted',
      store: 'planted',
      input: 'planted',
      extra_body: { a: 'planted' },
    };
    await ask({ baseUrl, api }, { settings }).catch(() => undefined);
    expect(requests[0].body.top_k).toBe(3);
    expect(JSON.stringify(requests[0].body)).not.toContain('planted');
  });

  test('keeps arguments as text and invents missing ids', async () => {
    const tool_calls = ['{"a":', { a: '1' }, null].map((args, i) => ({
      id: i ? '' : 'x',
      function: { name: 'search', arguments: args },
    }));
    const body = { ...said({ content: null, tool_calls }).body, usage: { prompt_tokens: 7, completion_tokens: 2 } };
    expect(await ask({ baseUrl: (await mockServer({ body })).baseUrl })).toEqual({
      text: '',
      calls: [
        { id: 'x', name: 'search', arguments: '{"a":' },
        { id: 'call_2', name: 'search', arguments: '{"a":"1"}' },
        { id: 'call_3', name: 'search', arguments: '{}' },
      ],
      usage: { input: 7, output: 2 },
      raw: body,
    });
  });
});

describe('Responses', () => {
  test('translates tools, settings, history and the reply', async () => {
    const output = [
      { type: 'reasoning' },
      { type: 'message', content: [{ type: 'output_text', text: 'On it.' }] },
      { type: 'function_call', call_id: 'c2', name: 'refund', arguments: '{}' },
    ];
    const { baseUrl, requests } = await mockServer({
      body: { status: 'completed', error: null, output, usage: { input_tokens: 9, output_tokens: 3 } },
    });
    const reply = await ask(
      { baseUrl, api: 'responses' },
      {
        system: 'Be brief.',
        tools: [...tools, { name: 'own', parameters, strictByDefault: true }],
        settings: {
          max_tokens: 50,
          reasoning_effort: 'low',
          temperature: 0,
          tool_choice: { type: 'function', function: { name: 'refund' } },
        },
        messages: [
          { role: 'user', content: [{ type: 'text', text: 'Hi' }] },
          {
            role: 'assistant',
            content: null,
            tool_calls: [{ id: 'c1', type: 'function', function: { name: 'search', arguments: '{}' } }],
          },
          { role: 'tool', tool_call_id: 'c1', content: 'none' },
        ],
      },
    );
    expect(requests[0].path).toBe('/v1/responses');
    expect(requests[0].body).toEqual({
      model: 'm',
      instructions: 'Be brief.',
      input: [
        { role: 'user', content: [{ type: 'input_text', text: 'Hi' }] },
        { type: 'function_call', call_id: 'c1', name: 'search', arguments: '{}' },
        { type: 'function_call_output', call_id: 'c1', output: 'none' },
      ],
      tools: [
        { type: 'function', name: 'search', description: 'Search.', parameters, strict: false },
        { type: 'function', name: 'refund', parameters, strict: true },
        { type: 'function', name: 'own', parameters },
      ],
      tool_choice: { type: 'function', name: 'refund' },
      max_output_tokens: 50,
      reasoning: { effort: 'low' },
      temperature: 0,
      store: false,
    });
    expect(reply).toMatchObject({
      text: 'On it.',
      calls: [{ id: 'c2', name: 'refund', arguments: '{}' }],
      usage: { input: 9, output: 3 },
    });
  });

  test('an incomplete reply is cut off', async () => {
    const { baseUrl } = await mockServer({
      body: { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' }, output: [] },
    });
    await expect(ask({ baseUrl, api: 'responses' })).rejects.toMatchObject({ cause: 'cut-off' });
  });
});

describe('faults', () => {
  test.each<[string, RegExp, Canned]>([
    ['auth', /No API key was sent.*header/, error(401, 'Missing credentials')],
    ['auth', /x-team is required/, { status: 403, body: { detail: 'x-team is required' } }],
    ['auth', /refused access/, { status: 400, body: [{ error: { code: 400, message: 'API key not valid.' } }] }],
    ['unknown-model', /no model "m"/, error(404, 'The model `m` does not exist', { code: 'model_not_found' })],
    ['unknown-model', /no model "m"/, { status: 404, body: { error: "model 'm' not found" } }],
    ['unknown-model', /no model "m"/, error(400, 'm is not a valid model ID')],
    ['unreachable', /base URL/, { status: 404, body: '404 page not found' }],
    ['unreachable', /web page/, { status: 404, body: '<html>Not here</html>' }],
    ['bad-reply', /web page/, { status: 400, body: '<html>Oops</html>' }],
    ['bad-reply', /web page/, { body: '<!DOCTYPE html><html></html>' }],
    ['rejected-definition', /"refund"/, error(400, 'Bad pattern', { param: 'tools[1].function.name' })],
    ['rejected-definition', /"refund"/, error(400, "Invalid schema for function 'refund': 'search' is missing")],
    ['rejected-definition', /"refund"/, error(400, 'Unknown name at tools[0].function_declarations[1].parameters')],
    [
      'rejected-definition',
      /"refund"/,
      error(400, 'Provider error', { metadata: { raw: '{"error":{"message":"tools.1.input_schema: bad"}}' } }),
    ],
    ['rejected-definition', /"refund"/, error(400, "Invalid schema for function 'refund': property 'model' not found")],
    ['rejected-definition', /the tool definitions/, error(400, "Invalid 'tools': array too long")],
    ['no-tool-calling', /takes no tools.*--api prompt/, error(400, 'library/m does not support tools')],
    ['rejected-request', /too long/, error(400, 'Maximum context length exceeded by messages and tools')],
    ['rejected-request', /`request`/, error(400, "Unsupported value: 'temperature'")],
    ['rejected-request', /content filter/, said({ content: '' }, 'content_filter')],
    ['quota', /credit/, error(429, 'Spent', { type: 'insufficient_quota' })],
    ['quota', /credit/, error(200, 'Pay up', { code: 402 })],
    ['rate-limit', /concurrency/, error(429, 'Slow down')],
    ['server', /HTTP 502/, { status: 502, body: '<html>Bad gateway</html>' }],
    ['server', /is loading/, error(503, 'The model is loading')],
    ['server', /Upstream died/, error(200, 'Upstream died')],
    ['bad-reply', /base URL/, { body: '{"choices": [' }],
    ['bad-reply', /base URL/, { body: { choices: [] } }],
    ['bad-reply', /empty answer/, { body: '' }],
    ['bad-reply', /base URL/, { body: { choices: [{ message: {} }] } }],
    ['bad-reply', /base URL/, { body: '{"choices": [{"finish_reason": "MALFORMED_FUNCTION_CALL' }],
    ['bad-reply', /base URL/, { body: new Uint8Array([0xff, 0, 0xfe]) }],
    ['cut-off', /token limit/, said({ content: 'Hel' }, 'length')],
  ])('%s: %s', async (cause, message, canned) => {
    const { baseUrl, requests } = await mockServer(canned);
    await expect(ask({ baseUrl })).rejects.toMatchObject({ cause, message: expect.stringMatching(message) });
    expect(requests).toHaveLength(1);
  });

  test.each([
    [{ 'retry-after': '2' }, 2000],
    [{ 'retry-after': '2', 'retry-after-ms': '1500' }, 1500],
    [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, 0],
    [{}, undefined],
  ])('waits as %j says', async (headers, retryAfterMs) => {
    const { baseUrl } = await mockServer({ ...error(429, 'Slow down'), headers });
    await expect(ask({ baseUrl })).rejects.toMatchObject({ retryAfterMs });
  });

  test.each([
    error(400, 'Failed to call a function.', { code: 'tool_use_failed' }),
    error(500, 'error parsing tool call: raw={'),
    said({}, 'function_call_filter: MALFORMED_FUNCTION_CALL'),
  ])('unparsable output is the model’s failure: %j', async (canned) => {
    expect(await ask({ baseUrl: (await mockServer(canned)).baseUrl })).toMatchObject({
      calls: [],
      unparsable: expect.stringMatching(/call/),
    });
  });

  test('a connection that never opens is told from one that breaks', async () => {
    const early = await mockServer((_, response) => void response.destroy());
    const late = await mockServer((_, response) => void response.write('{', () => response.destroy()));
    const closed = await mockServer(hello);
    await closed.close();
    await expect(ask({ baseUrl: early.baseUrl })).rejects.toMatchObject({ cause: 'network' });
    await expect(ask({ baseUrl: late.baseUrl })).rejects.toMatchObject({ cause: 'network' });
    await expect(ask({ baseUrl: closed.baseUrl })).rejects.toMatchObject({ cause: 'unreachable' });
    await expect(ask({ baseUrl: late.baseUrl.replace('http', 'https') })).rejects.toMatchObject({
      cause: 'unreachable',
      message: expect.stringContaining('http://'),
    });
  });

  test('bytes that are not HTTP, and a body shorter than its length, are tried again', async () => {
    for (const bytes of ['garbage\r\n\r\n', 'HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"choices"']) {
      const { baseUrl } = await mockServer((_, response) => void response.socket!.end(bytes));
      await expect(ask({ baseUrl })).rejects.toMatchObject({ response: 'retry' });
    }
  });

  test('no web page stops a model that has answered', async () => {
    const pages = [403, 404].map((status) => ({ status, body: '<html>Wait</html>' }));
    const { baseUrl, requests } = await mockServer(() => [hello, ...pages][requests.length - 1]);
    const model = await openModel({ model: 'box:m', baseUrl }, { env: {} });
    await model.complete({ messages, tools }, never);
    await expect(model.complete({ messages, tools }, never)).rejects.toMatchObject({ response: 'retry' });
    await expect(model.complete({ messages, tools }, never)).rejects.toMatchObject({ response: 'retry' });
  });

  test('the time-out covers the wait for the headers and for the body', async () => {
    for (const server of [await mockServer(() => {}), await mockServer((_, response) => void response.write('{'))])
      await expect(ask({ baseUrl: server.baseUrl, timeoutSeconds: 0.1 })).rejects.toMatchObject({ cause: 'timeout' });
  });

  test('a redirect is not followed', async () => {
    const target = await mockServer(hello);
    const { baseUrl } = await mockServer({ status: 307, headers: { location: target.baseUrl } });
    await expect(ask({ baseUrl })).rejects.toMatchObject({
      cause: 'unreachable',
      message: expect.stringContaining(target.baseUrl),
    });
    expect(target.requests).toEqual([]);
  });

  test('cancelling rejects with the reason, and leaves no listener', async () => {
    const run = new AbortController();
    await ask({ baseUrl: (await mockServer(hello)).baseUrl }, {}, {}, run.signal);
    expect(getEventListeners(run.signal, 'abort')).toEqual([]);
    const { baseUrl } = await mockServer(() => run.abort('enough'));
    await expect(ask({ baseUrl }, {}, {}, run.signal)).rejects.toBe('enough');
  });
});

describe('secrets', () => {
  const choice = {
    apiKey: 'sk-very-secret-1',
    headers: { 'x-gateway': 'gateway-pass', 'x-v': '1', referer: 'https://shop.test' },
  };

  test('are hidden in an error', async () => {
    const { baseUrl } = await mockServer(error(401, 'Bad sk-very-secret-1 and gateway-pass, 1 try left'));
    await expect(ask({ ...choice, baseUrl })).rejects.toThrow('Bad [hidden] and [hidden], 1 try left');
  });

  test('are hidden in a reply, without changing what is judged', async () => {
    const call = { function: { name: 'search', arguments: '{"n":1,"url":"https://shop.test"}' } };
    const { baseUrl } = await mockServer(({ headers }) => ({
      body: { ...said({ content: headers.authorization, tool_calls: [call] }).body, headers },
    }));
    const reply = await ask({ ...choice, baseUrl });
    expect(JSON.stringify(reply)).not.toMatch(/very-secret|gateway-pass/);
    expect(reply.calls[0].arguments).toBe(call.function.arguments);
    expect(reply.raw).toMatchObject({ headers: { 'x-v': '1' } });
  });
});
