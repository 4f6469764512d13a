import fc from 'fast-check';
import OpenAI from 'openai';
import { describe, expect, onTestFinished, test } from 'vitest';
import { batchModel } from '../../../server/src/models/http/batch';
import { wireRequest } from '../../../server/src/models/http/wire-request';
import { MAX_REPLY_BYTES, type ModelChoice, type ModelRequest, NATIVE_APIS } from '../../../server/src/models/model';
import { openModel } from '../../../server/src/models/open';
import { mockServer, never } from './mock-server';

const request: ModelRequest = { messages: [{ role: 'user', content: 'Hi' }], tools: [] };
const events = (...all: unknown[]) =>
  all.map((data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`).join('');
const delta = (delta: object, finish_reason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});
const piece = (call: object, name?: string, args?: string) =>
  delta({ tool_calls: [{ ...call, function: { name, arguments: args } }] });
const HELLO = events(delta({ content: 'Hel' }), delta({ content: 'lo' }, 'stop'), '[DONE]');
const refusal = (message: string) => ({ status: 400, body: { error: { message } } });

async function serving(answer: Parameters<typeof mockServer>[0], more: Partial<ModelChoice> = {}) {
  const { baseUrl, requests } = await mockServer(answer);
  const choice = { model: 'box:m', baseUrl, ...more };
  const model = await openModel(choice, { env: {} });
  onTestFinished(() => model.close());
  return { ask: (settings = {}) => model.complete({ ...request, settings }, never), requests, choice };
}
const replyTo = async (body: string, more?: Partial<ModelChoice>) => (await serving({ body }, more)).ask();

describe('asking for a stream', () => {
  test.each([
    'This model only support stream mode, please enable the stream parameter to access the model.',
    'Stream must be set to true',
    'Requests with max_tokens > 4096 must have stream=true',
    'parameter.enable_thinking must be set to false for non-streaming calls',
    'Streaming is required for long requests',
    'Non-streaming requests are not supported',
  ])('follows "%s", from then on, and can be written again', async (message) => {
    const { ask, requests, choice } = await serving(({ body }) => (body!.stream ? { body: HELLO } : refusal(message)));
    const reply = await ask();
    expect(reply).toMatchObject({ text: 'Hello', forced: [expect.stringContaining('only as a stream')] });
    await ask();
    expect(requests.map(({ body }) => body!.stream)).toEqual([undefined, true, true]);
    expect(requests[1].body!.stream_options).toEqual({ include_usage: true });
    expect(JSON.parse((await wireRequest(choice, {}, request, reply.adaptations!)).body)).toEqual(requests[1].body);
  });

  test('does not follow a refusal that only speaks of an upstream', async () => {
    const { ask, requests } = await serving(refusal('Upstream is required, and requires upstream_id'));
    await expect(ask()).rejects.toMatchObject({ cause: 'rejected-request' });
    expect(requests).toHaveLength(1);
  });

  test('`request` may ask for it, and a server may refuse to count its tokens', async () => {
    const { ask, requests } = await serving(({ body }) =>
      body!.stream_options ? refusal('Unknown parameter: stream_options') : { body: HELLO },
    );
    expect(await ask({ stream: true })).toMatchObject({ text: 'Hello', adaptations: ['no-stream-options'] });
    expect(requests[1].body).toEqual({ model: 'm', messages: request.messages, stream: true });
  });

  test.each(NATIVE_APIS)('%s, whose streams are not read, never asks for it', async (api) => {
    const { ask, requests } = await serving(refusal('Stream must be set to true'), { api });
    await expect(ask({ stream: true })).rejects.toMatchObject({ cause: 'rejected-request' });
    expect(requests).toHaveLength(1);
    expect(JSON.stringify(requests[0].body)).not.toContain('stream');
  });

  test('a batch never asks for it', async () => {
    let sent = '';
    const model = batchModel(
      { model: 'box:m' },
      {},
    )(async (_, body) => {
      sent = body;
      return { status: 200, headers: new Headers(), body: { choices: [{ message: { content: 'Hi' } }] } };
    });
    await model.complete({ ...request, settings: { stream: true } }, never);
    expect(JSON.parse(sent)).toEqual({ model: 'm', messages: request.messages });
  });
});

describe('a Chat Completions stream', () => {
  test('gives what the SDK assembles, however text and interleaved calls are cut', async () => {
    let body = '';
    const { ask, choice } = await serving(() => ({ body }));
    const sdk = new OpenAI({ baseURL: choice.baseUrl, apiKey: 'made-up' });
    const pieces = fc.array(fc.tuple(fc.integer({ min: -1, max: 1 }), fc.string({ unit: 'grapheme' })));
    await fc.assert(
      fc.asyncProperty(pieces, async (cuts) => {
        body = events(
          delta({ role: 'assistant', content: '.' }),
          ...[0, 1].map((index) => piece({ index, id: `c${index}`, type: 'function' }, `tool${index}`, '{')),
          ...cuts.map(([index, text]) => (index < 0 ? delta({ content: text }) : piece({ index }, undefined, text))),
          delta({}, 'tool_calls'),
          '[DONE]',
        );
        const theirs = await sdk.chat.completions.stream({ model: 'm', messages: [] }).finalMessage();
        const { text, calls } = await ask();
        expect(text).toBe(theirs.content);
        expect(calls).toEqual(theirs.tool_calls!.map((call) => ({ id: call.id, ...call.function })));
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test.each([
    ['one index', [piece({ index: 0, id: 'a' }, 'f', '{}'), piece({ index: 0, id: 'b' }, 'f', '{}')], 2],
    ['no index or id', [piece({}, 'f', '{'), piece({}, undefined, '}'), piece({}, 'f', '{}')], 2],
    ['a repeated name', [piece({ index: 0, id: 'a' }, 'f', '{'), piece({ index: 0, id: 'a' }, 'f', '}')], 1],
    ['blank ids and names', [piece({ index: 0, id: 'a' }, 'f', '{'), piece({ index: 0, id: '' }, '', '}')], 1],
  ])('keeps calls apart with %s', async (_, chunks, count) => {
    const { calls } = await replyTo(events(...chunks, delta({}, 'tool_calls')));
    expect(calls).toMatchObject(Array(count).fill({ name: 'f', arguments: '{}' }));
  });

  test('keeps thinking, signatures and usage, through comments and CRLF', async () => {
    const thought = (more: object) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
    const sealed = (data: string) => ({ type: 'reasoning.encrypted', data });
    const body = events(
      { choices: [], prompt_filter_results: [] },
      delta({ reasoning_content: 'Le', content: null, ...thought({ text: 'Le' }) }),
      delta({ reasoning_content: 't me', ...thought({ text: 't me', signature: 's' }) }),
      delta({ reasoning_details: [sealed('a'), sealed('b')] }),
      delta({ content: 'Hi', reasoning_content: null }, 'stop'),
      { ...delta({}), usage: { prompt_tokens: 7, completion_tokens: 3 } },
    );
    expect(await replyTo(`: waiting\n\n${body}`.replaceAll('\n', '\r\n').trim())).toMatchObject({
      text: 'Hi',
      usage: { input: 7, output: 3 },
      echo: {
        reasoning_content: 'Let me',
        reasoning_details: [{ text: 'Let me', signature: 's' }, sealed('a'), sealed('b')],
      },
    });
  });

  test('hides a key that comes in pieces', async () => {
    const body = events(delta({ content: 'made-up-' }), delta({ content: 'secret-key' }, 'stop'));
    const reply = await replyTo(body, { apiKey: 'made-up-secret-key' });
    expect(reply.text).toBe('[hidden]');
    expect(JSON.stringify(reply)).not.toContain('made-up');
  });

  const begun = events(delta({ content: 'Hel' }));
  test.each([
    ['network', /ended before/, begun],
    ['network', /ended before/, `${begun}data: {"choi`],
    ['network', /ended before/, events(piece({ index: 0 }, 'f', '{"a":'), '[DONE]')],
    ['network', /ended before/, events(piece({ index: 0 }, 'f', ''), '[DONE]')],
    ['bad-reply', /not a JSON object/, `data: {"choi\n\n${HELLO}`],
    ['bad-reply', /./, events('[DONE]')],
    ['cut-off', /token limit/, begun + events(delta({}, 'length'), '[DONE]')],
    ['rate-limit', /Busy/, begun + events({ error: { message: 'Busy', code: 429 } }, '[DONE]')],
    ['server', /Died/, `${begun}event: error\ndata: Died\n\n`],
    ['server', /Died/, `${begun}{"error": {"message": "Died"}}\n`],
  ])('is a %s fault, %s: %j', async (cause, message, body) => {
    await expect(replyTo(body)).rejects.toMatchObject({ cause, message: expect.stringMatching(message) });
  });

  test('is a fault when the connection breaks, or it is too large', async () => {
    const { ask } = await serving((_, response) => void response.write(begun, () => response.destroy()));
    await expect(ask()).rejects.toMatchObject({ cause: 'network' });
    await expect(replyTo(begun.repeat(MAX_REPLY_BYTES / begun.length) + HELLO)).rejects.toThrow('more than 16 MB');
  });
});

describe('a Responses stream', () => {
  const api = 'responses';
  const output = [
    { type: 'reasoning', id: 'r', summary: [], encrypted_content: 'sealed' },
    { type: 'function_call', call_id: 'c', name: 'f', arguments: '{"n":1.0}' },
  ];
  const items = output.map((item, output_index) => ({ type: 'response.output_item.done', item, output_index }));
  const ending = (status: string, more: object) => ({ type: `response.${status}`, response: { status, ...more } });

  test.each([[output], [[]]])('gives the items, whether or not its last event repeats them', async (repeated) => {
    const usage = { input_tokens: 7, output_tokens: 3 };
    const stream = events(...items, ending('completed', { output: repeated, usage, error: null }));
    const { ask, requests } = await serving(
      ({ body }) => (body!.stream ? { body: stream } : { status: 400, body: { detail: 'Stream must be set to true' } }),
      { api },
    );
    expect(await ask()).toMatchObject({
      calls: [{ id: 'c', name: 'f', arguments: '{"n":1.0}' }],
      echo: { reasoning_items: [output[0]] },
      usage: { input: 7, output: 3 },
    });
    expect(requests[1].body).not.toHaveProperty('stream_options');
  });

  test.each([
    ['network', '[DONE]'],
    ['cut-off', ending('incomplete', { incomplete_details: { reason: 'max_output_tokens' } })],
    ['server', ending('failed', { error: { code: 'server_error', message: 'Died' } })],
    ['rate-limit', { type: 'error', code: 'rate_limit_exceeded', message: 'Busy' }],
    ['quota', { type: 'error', error: { code: 'insufficient_quota', message: 'Spent' } }],
  ])('is a %s fault when it ends with %j', async (cause, last) => {
    await expect(replyTo(events(...items, last), { api })).rejects.toMatchObject({ cause });
  });
});
