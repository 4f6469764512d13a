import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { batchModel } from '../../../server/src/models/http/batch';
import { MAX_REPLY_BYTES, type Api } from '../../../server/src/models/model';
import { openModel } from '../../../server/src/models/open';
import { mockServer, never } from './mock-server';

const request = { messages: [{ role: 'user' as const, content: 'Hi' }], tools: [] };
const calling = { tool_calls: [{ id: 'c', function: { name: 'find', arguments: '{}' } }] };
const chat = (message: object, finish_reason?: string | null, native_finish_reason?: string) => ({
  choices: [{ message, finish_reason, native_finish_reason }],
});

/** As a row of a batch, which is read as an answer over HTTP is. */
const read = (body, api: Api = 'chat') =>
  batchModel(
    { model: 'box:m', api },
    {},
  )(async () => ({ status: 200, headers: new Headers(), body })).complete(request, never);

describe.each<Api>(['chat', 'prompt'])('by %s', (api) => {
  test.each([
    ['insufficient_system_resource', 'server'],
    ['never_heard_of', 'server'],
    ['stopped_by_operator', 'server'],
    ['model_context_window_exceeded', 'cut-off'],
    ['model_length', 'cut-off'],
    ['MAX_TOKENS', 'cut-off'],
    ['SAFETY', 'rejected-request'],
  ])('a reply that ended with %s is a fault, whatever it holds', async (ending, cause) => {
    for (const message of [{ content: '' }, { content: null }, { content: 'Let me' }, calling]) {
      await expect(read(chat(message, ending), api)).rejects.toMatchObject({ cause });
      await expect(read(chat(message, 'stop', ending), api)).rejects.toMatchObject({ cause });
    }
  });

  test.each(['stop', 'STOP', 'end_turn', 'eos', 'eos_token', 'stop_sequence'])('%s is a normal end', async (ending) => {
    expect(await read(chat({ content: '' }, ending), api)).toMatchObject({ text: '', calls: [] });
  });

  test('without a reason, only a reply that holds something counts', async () => {
    for (const content of [null, '', ' \n'])
      await expect(read(chat({ content }, null), api)).rejects.toMatchObject({ cause: 'bad-reply' });
    expect((await read(chat({ content: 'No.' }), api)).text).toBe('No.');
    expect((await read(chat(calling), api)).calls).toHaveLength(1);
  });
});

test.each(['tool_calls', 'function_call', 'tool_use'])('%s without a call is no abstention', async (ending) => {
  for (const content of [null, 'Let me look.'])
    await expect(read(chat({ content }, ending))).rejects.toMatchObject({ cause: 'bad-reply' });
});

test('a lone `function_call` is a call', async () => {
  const message = { content: null, function_call: { name: 'find', arguments: '{"q":1}' } };
  expect((await read(chat(message, 'function_call'))).calls).toMatchObject([{ name: 'find', arguments: '{"q":1}' }]);
});

test.each([
  { status: 'incomplete', incomplete_details: { reason: 'never_heard_of' }, output: [] },
  { status: 'expired', output: [] },
  { status: 'completed', output: [{ type: 'message', status: 'incomplete', content: [{ text: 'Let me' }] }] },
  { output: [{ type: 'reasoning' }] },
])('by Responses, %j is a fault', async (body) => {
  await expect(read(body, 'responses')).rejects.toMatchObject({ name: 'ModelFault' });
});

describe('the size of a reply', () => {
  async function ask(answer: Parameters<typeof mockServer>[0]) {
    const model = await openModel({ model: 'box:m', baseUrl: (await mockServer(answer)).baseUrl }, { env: {} });
    onTestFinished(() => model.close());
    return model.complete(request, never);
  }

  test.each([200, 429, 500])('an endless one with status %i is refused, and not asked for again', async (status) => {
    const chunk = Buffer.alloc(1 << 20, ' ');
    const endless = new Readable({ read: () => void endless.push(chunk) });
    await expect(ask((_, response) => void endless.pipe(response.writeHead(status)))).rejects.toMatchObject({
      cause: 'cut-off',
      response: 'skip',
      message: expect.stringContaining('16 MB'),
    });
  });

  test('a compressed one is not unpacked', async () => {
    const body = gzipSync(JSON.stringify(chat({ content: 'a'.repeat(2 * MAX_REPLY_BYTES) }, 'stop')));
    await expect(ask({ headers: { 'content-encoding': 'gzip' }, body })).rejects.toMatchObject({ cause: 'bad-reply' });
  });

  test('one below the limit is read whole', async () => {
    const content = 'é'.repeat(MAX_REPLY_BYTES / 2 - 100);
    expect((await ask({ body: chat({ content }, 'stop') })).text).toHaveLength(content.length);
  });
});
