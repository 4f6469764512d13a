import { describe, expect, onTestFinished, test } from 'vitest';
import { assistantMessage } from '../../../server/src/models/content';
import type { ModelChoice, ModelRequest, Reply } from '../../../server/src/models/model';
import { listModels, openModel } from '../../../server/src/models/open';
import { type Canned, mockServer, never, type Seen } from './mock-server';

const parameters = { type: 'object', properties: {} };
const tools = [
  { name: 'search', parameters },
  { name: 'refund', parameters },
];
const user = { role: 'user' as const, content: 'Hi' };
const call = (more = {}, args: unknown = '{}') => ({
  id: 'c1',
  type: 'function' as const,
  function: { name: 'search', arguments: args as string },
  ...more,
});
const said = (message: object, more = {}) => ({ body: { choices: [{ message, finish_reason: 'stop' }], ...more } });
const hello = said({ content: 'Hello' });
const output = (items: object[], more = {}) => ({ body: { status: 'completed', output: items, ...more } });
const error = (status: number, message: string, more = {}) => ({ status, body: { error: { message, ...more } } });
const result = { role: 'tool' as const, tool_call_id: 'c1', content: 'none' };
const after = (reply: Reply) => ({ messages: [user, assistantMessage(reply), result] });
const scripted = (args = '{}') => ({
  messages: [user, { role: 'assistant' as const, content: null, tool_calls: [call({}, args)] }, result],
});
const turnOf = ({ body }: Seen) => (body!.messages as Record<string, unknown>[])[1];

async function provider(model: string, answer: Canned | ((seen: Seen) => Canned), choice: Partial<ModelChoice> = {}) {
  const { origin, baseUrl, requests } = await mockServer(answer);
  const opened = await openModel(
    { model, baseUrl: model.startsWith('azure') ? origin : baseUrl, ...choice },
    { env: {} },
  );
  onTestFinished(() => opened.close());
  const ask = (request: Partial<ModelRequest> = {}) => opened.complete({ messages: [user], tools, ...request }, never);
  return { ask, requests, baseUrl };
}

/** Refuses a request while it holds one of these settings. */
const refusing = (refusals: Record<string, Canned>) => (seen: Seen) =>
  Object.entries(refusals).find(([name]) => name in seen.body!)?.[1] ?? hello;

describe('the openai client', () => {
  test.each([408, 409, 429, 500])('neither retries nor sleeps on %i', async (status) => {
    const { ask, requests } = await provider('box:m', { ...error(status, 'No'), headers: { 'retry-after': '600' } });
    await expect(ask()).rejects.toMatchObject({ response: 'retry', retryAfterMs: 600_000 });
    expect(requests).toHaveLength(1);
  });
});

describe('OpenAI', () => {
  const reasoningModel = refusing({
    max_tokens: error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    temperature: error(400, "Unsupported value: 'temperature' does not support 0 with this model."),
  });

  test('a reasoning model gets max_completion_tokens and no temperature, which is learnt once', async () => {
    const { ask, requests } = await provider('openai:m', reasoningModel);
    const settings = { max_tokens: 50, temperature: 0, seed: 1 };
    const [first, second] = [await ask({ settings }), await ask({ settings })];
    expect(requests).toHaveLength(4);
    expect(requests[3].body).toEqual({
      ...requests[0].body,
      max_tokens: undefined,
      temperature: undefined,
      max_completion_tokens: 50,
    });
    expect(first.forced).toEqual([
      'The model refused `max_tokens`, so it was sent as `max_completion_tokens`.',
      'The model refused `temperature`, so it was left out.',
    ]);
    expect(second.forced).toEqual(first.forced);
    expect((await ask()).forced).toBeUndefined();
  });

  test('requests that are refused together are all sent again', async () => {
    const { ask } = await provider('openai:m', reasoningModel);
    const replies = await Promise.all([1, 2, 3].map(() => ask({ settings: { temperature: 0 } })));
    expect(replies.map((reply) => reply.forced?.length)).toEqual([1, 1, 1]);
  });

  test('a value out of range is the author’s to mend', async () => {
    const { ask, requests } = await provider('openai:m', error(400, "Invalid 'temperature': expected at most 2."));
    await expect(ask({ settings: { temperature: 7 } })).rejects.toMatchObject({ cause: 'rejected-request' });
    expect(requests).toHaveLength(1);
  });

  test('a rejected definition is named, and costs no setting that shares a word with it', async () => {
    const rejection = error(400, "Invalid schema for function 'refund': 'temperature' has an unsupported type.");
    const { ask, requests } = await provider('openai:m', ({ body }) => (body!.tools ? rejection : hello));
    const settings = { temperature: 0 };
    await expect(ask({ settings })).rejects.toMatchObject({
      response: 'stop',
      message: expect.stringContaining('definition of "refund"'),
    });
    await ask({ settings, tools: [] });
    expect(requests.at(-1)!.body).toMatchObject(settings);
  });

  const demand = error(400, "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'.", {
    param: 'reasoning_effort',
  });
  const responsesOnly = ({ path }: Seen) => (path === '/v1/responses' ? output([]) : demand);

  test('a model that takes no tools in Chat is asked by Responses, with its effort and an explicit strict', async () => {
    const { ask, requests } = await provider('openai:m', responsesOnly);
    const settings = { reasoning_effort: 'high' };
    await ask({ settings });
    expect((await ask({ settings })).forced).toEqual([expect.stringContaining('Responses API')]);
    expect(requests.map(({ path }) => path)).toEqual(['/v1/chat/completions', '/v1/responses', '/v1/responses']);
    expect(requests[2].body).toMatchObject({
      reasoning: { effort: 'high' },
      tools: [{ strict: false }, { strict: false }],
    });
  });

  test('but not against --api chat, and a gateway without Responses leaves the model’s own words', async () => {
    const chosen = await provider('openai:m', responsesOnly, { api: 'chat' });
    await expect(chosen.ask()).rejects.toThrow('--api responses');
    const gateway = await provider('openai:m', ({ path }) => (path === '/v1/responses' ? error(404, 'No') : demand));
    await expect(gateway.ask()).rejects.toThrow("reasoning_effort to 'none'");
  });

  test('encrypted reasoning goes back before its call, and a stored-only item does not', async () => {
    const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
    const made = { type: 'function_call', call_id: 'c1', name: 'search', arguments: '{}' };
    const answer = output([reasoning, { type: 'reasoning', id: 'rs_2', summary: [] }, { ...made, id: 'fc_1' }]);
    const { ask, requests } = await provider('openai:m', answer, { api: 'responses' });
    await ask(after(await ask()));
    expect(requests[1].body).toMatchObject({ store: false });
    expect(requests[1].body!.input).toEqual([user, reasoning, made, expect.objectContaining({ output: 'none' })]);
  });

  test.each([{ type: 'insufficient_quota' }, { code: 'credit_balance_exhausted' }])(
    '429 with %j is final',
    async (more) => {
      const { ask } = await provider('openai:m', error(429, 'No', more));
      await expect(ask()).rejects.toMatchObject({ cause: 'quota', response: 'stop' });
    },
  );
});

describe('Azure', () => {
  test('a deployment is asked by Responses on /openai/v1/', async () => {
    const { ask, requests } = await provider('azure:prod', output([]), { apiKey: 'k' });
    await ask();
    expect(requests).toMatchObject([
      { path: '/openai/v1/responses', headers: { authorization: 'Bearer k' }, body: { model: 'prod' } },
    ]);
  });

  test('a missing deployment is explained', async () => {
    const { ask } = await provider('azure:prod', error(404, 'Not there', { code: 'DeploymentNotFound' }));
    await expect(ask()).rejects.toThrow('name of a deployment');
  });
});

describe("Anthropic's compatible API", () => {
  const compatible = (answer: Parameters<typeof provider>[1]) => provider('anthropic:m', answer, { api: 'chat' });

  test('strict is sent as written, and reported as ignored', async () => {
    const { ask, requests } = await compatible(hello);
    expect((await ask({ tools: [{ ...tools[0], strict: true }] })).forced).toEqual([
      expect.stringContaining('`strict`'),
    ]);
    expect(requests[0].body).toMatchObject({ tools: [{ function: { strict: true } }] });
    expect((await ask()).forced).toBeUndefined();
  });

  test('a key that needs a workspace header stops the run', async () => {
    const { ask } = await compatible(error(400, 'The anthropic-workspace-id header is required.'));
    await expect(ask()).rejects.toMatchObject({ cause: 'auth', message: expect.stringContaining('workspace-id') });
  });

  test('a refused temperature and forced choice are left out', async () => {
    const { ask } = await compatible(
      refusing({
        temperature: error(400, '`temperature` is deprecated for this model.'),
        tool_choice: error(400, 'tool_choice: type "tool" and "any" are not supported for this model.'),
      }),
    );
    expect((await ask({ settings: { temperature: 0, tool_choice: 'required' } })).forced).toEqual([
      expect.stringContaining('`temperature`'),
      expect.stringContaining('`tool_choice`'),
    ]);
  });

  test('the schema of a draft goes in the prompt', async () => {
    const { ask, requests } = await compatible(hello);
    await ask({ tools: [], system: 'Draft.', replySchema: parameters });
    expect(requests[0].body).toEqual({
      model: 'm',
      messages: [{ role: 'system', content: expect.stringMatching(/^Draft\.[^]*"properties"/) }, user],
    });
  });

  test('models are listed with its own headers', async () => {
    const { baseUrl, requests } = await mockServer({ body: { data: [{ id: 'a' }] } });
    expect(await listModels({ model: 'anthropic:', baseUrl, apiKey: 'k', api: 'chat' }, {}, never)).toEqual(['a']);
    expect(requests[0].headers).toMatchObject({ 'x-api-key': 'k', 'anthropic-version': '2023-06-01' });
  });
});

describe('Gemini', () => {
  const wrapped = (code: number, message: string, details?: object[]) => ({
    status: code,
    body: [{ error: { code, message, details } }],
  });

  test('a thought signature goes back on its call', async () => {
    const tool_calls = [call({ extra_content: { google: { thought_signature: 'signed' } } }), call({ id: 'c2' })];
    const { ask, requests } = await provider('gemini:m', said({ tool_calls }), { api: 'chat' });
    await ask(after(await ask()));
    expect(turnOf(requests[1])).toEqual({ role: 'assistant', content: null, tool_calls });
  });

  test('a call that the case wrote gets the placeholder signature', async () => {
    const { ask } = await provider(
      'gemini:m',
      ({ body }) =>
        JSON.stringify(body).includes('"thought_signature":"skip_thought_signature_validator"')
          ? hello
          : wrapped(400, 'Function call is missing a thought_signature. This is required for tools to work correctly.'),
      { api: 'chat' },
    );
    expect((await ask(scripted())).forced).toEqual([expect.stringContaining('placeholder')]);
    await expect(ask()).rejects.toMatchObject({ cause: 'rejected-request' });
  });

  test.each([
    ['RequestsPerMinutePerProject', { cause: 'rate-limit', retryAfterMs: 23_000 }],
    ['RequestsPerDayPerProject', { cause: 'quota' }],
  ])('an error in an array is read: %s', async (quotaId, fault) => {
    const details = [{ violations: [{ quotaId }] }, { retryDelay: '23s' }];
    const { ask } = await provider('gemini:m', wrapped(429, 'You exceeded your current quota.', details));
    await expect(ask()).rejects.toMatchObject(fault);
  });

  test('calls that end in "stop" count, and their invented ids differ across turns', async () => {
    const { ask } = await provider('gemini:m', said({ tool_calls: [call({ id: '' })] }), { api: 'chat' });
    const first = await ask();
    const second = await ask(after(first));
    expect([...first.calls, ...second.calls].map(({ id }) => id)).toEqual(['call_1', 'call_2']);
  });
});

describe('Ollama', () => {
  test('the keywords that it drops are sent, and reported where these tools lose them', async () => {
    const properties = {
      format: { type: 'string' },
      page: { anyOf: [{ type: 'integer', minimum: 1 }], default: 1 },
      tags: { type: 'array', items: { type: 'string', pattern: '^a' } },
    };
    const tool = { name: 'search', parameters: { type: 'object', properties } };
    const { ask, requests } = await provider('ollama:m', hello);
    expect((await ask({ tools: [tool] })).forced).toEqual([
      expect.stringContaining('drops bounds'),
      expect.stringContaining('drops `default`'),
    ]);
    expect(requests[0].body!.tools).toEqual([{ type: 'function', function: tool }]);
    expect((await ask()).forced).toBeUndefined();
    expect((await ask({ settings: { tool_choice: 'required' } })).forced).toEqual([
      expect.stringContaining('tool_choice'),
    ]);
  });

  test('a prompt that was cut gives no reply', async () => {
    const { ask } = await provider(
      'ollama:m',
      said({ content: '' }, { usage: { prompt_tokens: 4096, completion_tokens: 1 } }),
    );
    expect((await ask({ system: 'word '.repeat(4000) })).forced).toBeUndefined();
    await expect(ask({ system: 'word '.repeat(9000) })).rejects.toThrow('cut the prompt');
    const picture = { type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(90_000)}` } };
    expect((await ask({ messages: [{ role: 'user', content: [picture] }] })).text).toBe('');
  });

  test('a call that lands in the content stays text, as the author’s agent would see it', async () => {
    const content = '{"name": "search", "arguments": {}}';
    const { ask } = await provider('ollama:m', said({ content }));
    expect(await ask()).toMatchObject({ text: content, calls: [] });
  });
});

describe('llama.cpp and vLLM', () => {
  test.each([
    [{ q: 1 }, '{"q":1}'],
    ['', '{}'],
    [null, '{}'],
  ])('arguments %j are read as %s', async (args, text) => {
    const { ask } = await provider('box:m', said({ tool_calls: [call({}, args)] }));
    expect((await ask()).calls[0].arguments).toBe(text);
  });

  test.each(['{"q":', '', '[]'])('arguments %j in the history go as {}', async (args) => {
    const { ask, requests } = await provider('box:m', hello);
    expect((await ask(scripted(args))).forced).toEqual([expect.stringContaining('sent as {}')]);
    expect(turnOf(requests[0]).tool_calls).toEqual([call()]);
  });

  test('an empty turn in the history has content', async () => {
    const { ask, requests } = await provider('box:m', said({ content: null }));
    await ask({ messages: [user, assistantMessage(await ask()), user] });
    expect(turnOf(requests[1])).toEqual({ role: 'assistant', content: '' });
  });

  test.each([
    error(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
    error(500, 'tools param requires --jinja flag'),
  ])('a server without tool calling points to prompt mode: %j', async (canned) => {
    const { ask } = await provider('box:m', canned);
    await expect(ask()).rejects.toMatchObject({ response: 'stop', message: expect.stringContaining('--api prompt') });
  });
});

describe('OpenRouter', () => {
  test.each<[string, RegExp, Canned]>([
    ['server', /Upstream died/, error(200, 'Upstream died', { code: 502 })],
    ['quota', /credit/, error(402, 'Pay up')],
    ['server', /did not finish/, { body: { choices: [{ message: { content: 'He' }, finish_reason: 'error' }] } }],
    ['rate-limit', /Busy upstream/, error(429, 'Provider returned error', { metadata: { raw: 'Busy upstream' } })],
    ['rejected-request', /filtered/, error(403, 'This model requires moderation. Your input was flagged.')],
    ['no-tool-calling', /--api prompt/, error(404, 'No endpoints found that support tool use.')],
  ])('%s: %s', async (cause, message, canned) => {
    const { ask } = await provider('openrouter:a/b', canned);
    await expect(ask()).rejects.toMatchObject({ cause, message: expect.stringMatching(message) });
  });

  test('reasoning_details goes back', async () => {
    const message = {
      content: null,
      tool_calls: [call()],
      reasoning_details: [{ type: 'reasoning.encrypted', data: 'x' }],
    };
    const { ask, requests } = await provider('openrouter:a/b', said(message));
    await ask(after(await ask()));
    expect(turnOf(requests[1])).toEqual({ role: 'assistant', ...message });
  });
});

describe('DeepSeek', () => {
  const thinking = (seen: Seen) =>
    turnOf(seen) && !('reasoning_content' in turnOf(seen))
      ? error(400, 'The `reasoning_content` in the thinking mode must be passed back to the API.')
      : said({ tool_calls: [call()], reasoning_content: 'Hm.' });

  test('reasoning_content goes back, and a turn that the case wrote gets an empty one', async () => {
    const { ask, requests } = await provider('deepseek:m', thinking);
    expect((await ask(after(await ask()))).forced).toBeUndefined();
    expect(turnOf(requests[1]).reasoning_content).toBe('Hm.');
    expect((await ask(scripted())).forced).toEqual([expect.stringContaining('reasoning_content')]);
  });

  test('a refused schema for a draft goes in the prompt', async () => {
    const refusal = error(400, 'This response_format type is unavailable now');
    const { ask, requests } = await provider('deepseek:m', refusing({ response_format: refusal }));
    await ask({ tools: [], replySchema: parameters });
    expect(requests[1].body!.messages).toMatchObject([{ content: expect.stringContaining('"properties"') }, user]);
  });
});

describe('usage', () => {
  const counts = { prompt_tokens: 10, completion_tokens: 5 };

  test.each([
    [undefined, undefined],
    [
      { ...counts, total_tokens: 15, completion_tokens_details: { reasoning_tokens: 3 } },
      { input: 10, output: 5 },
    ],
    [
      { ...counts, total_tokens: 45 },
      { input: 10, output: 35 },
    ],
    [
      { ...counts, total_tokens: 15, completion_tokens_details: { reasoning_tokens: 30 } },
      { input: 10, output: 35 },
    ],
    [
      { ...counts, cost: 0.25, cost_details: { upstream_inference_cost: 0.25 } },
      { input: 10, output: 5, cost: 0.25 },
    ],
    [
      { ...counts, cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } },
      { input: 10, output: 5, cost: 5.25 },
    ],
  ])('Chat’s %j is %j', async (usage, read) => {
    const { ask } = await provider('box:m', said({ content: '' }, { usage }));
    expect((await ask()).usage).toEqual(read);
  });

  test('Responses has its own names', async () => {
    const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 45, cost: 0 };
    const { ask } = await provider('box:m', output([], { usage }), { api: 'responses' });
    expect((await ask()).usage).toEqual({ input: 10, output: 35, cost: 0 });
  });
});
