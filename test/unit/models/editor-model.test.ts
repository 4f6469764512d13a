import { expect, test } from 'vitest';
import type { EditorRequest } from '../../../server/src/models/editor-model';
import { openModel } from '../../../server/src/models/open';

const tools = ['find', 'book'].map((name) => ({ name, description: name, parameters: { type: 'object' } }));
const hello = { tools, messages: [{ role: 'user' as const, content: 'Hi' }] };

async function ask(answer, request = {}, choice = {}) {
  let sent!: EditorRequest;
  const editor = async (asked) => ((sent = asked), answer);
  const model = await openModel({ model: 'vscode:copilot/m', ...choice }, { env: {}, editor });
  return { reply: await model.complete({ ...hello, ...request }, new AbortController().signal), sent };
}

test('outside the editor, the message says where the model can be had', async () => {
  await expect(openModel({ model: 'vscode:copilot/m' }, { env: {} })).rejects.toThrow(/only the extension can reach/);
});

test('a conversation goes out in parts, and what the editor forces is told', async () => {
  const tool_calls = ['a', 'b'].map((id) => ({
    id,
    type: 'function',
    function: { name: 'find', arguments: '{"n":1}' },
  }));
  const results = ['a', 'b'].map((id) => ({ role: 'tool', tool_call_id: id, content: id }));
  const { reply, sent } = await ask(
    { parts: [{ type: 'call', id: 'c', name: 'book', input: { n: '2' } }] },
    { system: 'Be brief.', messages: [...hello.messages, { role: 'assistant', tool_calls }, ...results] },
  );
  expect(sent).toMatchObject({ model: 'copilot/m', tools, mustCall: false });
  expect(sent.messages.map(({ role, parts }) => `${role}: ${parts.map(({ type }) => type)}`)).toEqual([
    'user: text',
    'user: text',
    'assistant: call,call',
    'user: result,result',
  ]);
  expect(reply.calls).toEqual([{ id: 'c', name: 'book', arguments: '{"n":"2"}' }]);
  expect(reply.forced).toEqual([expect.stringContaining('alter schemas'), expect.stringContaining('no system role')]);
});

test.each([
  ['none', 0, false],
  ['required', 2, false],
  [{ type: 'function', function: { name: 'book' } }, 1, true],
])('tool_choice %j offers %i tools', async (tool_choice, offered, mustCall) => {
  const { reply, sent } = await ask({ parts: [{ type: 'text', text: 'No.' }] }, { settings: { tool_choice } });
  expect([sent.tools.length, sent.mustCall]).toEqual([offered, mustCall]);
  expect(reply.forced?.[1]).toContain('tool_choice');
});

test.each([
  [{ name: 'LanguageModelError', code: 'NoPermissions', message: '' }, 'auth'],
  [{ name: 'LanguageModelError', code: 'NotFound', message: 'Unknown.' }, 'unknown-model'],
  [{ name: 'LanguageModelError', code: 'Blocked', message: 'Too many requests.' }, 'quota'],
  [{ name: 'ChatQuotaExceeded', message: 'Spent.' }, 'quota'],
  [{ name: 'ChatRateLimited', message: 'Slow down.' }, 'rate-limit'],
  [{ name: 'Error', message: 'Cannot have more than 128 tools per request.' }, 'rejected-definition'],
  [{ name: 'Error', message: 'Message exceeds token limit.' }, 'rejected-request'],
  [{ name: 'Error', message: 'Something else' }, 'server'],
])('%j is a fault of %s', async (error, cause) => {
  await expect(ask({ error })).rejects.toMatchObject({ name: 'ModelFault', cause });
});

test.each([
  [{ parts: [] }, 'bad-reply'],
  [{ parts: [{ type: 'text', text: '\n' }] }, 'bad-reply'],
  [{ tooLarge: true }, 'cut-off'],
])('%j is no reply', async (answer, cause) => {
  await expect(ask(answer)).rejects.toMatchObject({ cause });
});

test("unparsable arguments are the model's failure", async () => {
  const { reply } = await ask({ error: { name: 'Error', message: 'Invalid JSON for tool call' } });
  expect(reply).toMatchObject({ calls: [], unparsable: expect.any(String) });
});

test('prompt mode works here too', async () => {
  const { reply, sent } = await ask({ parts: [{ type: 'text', text: '{"name": "find"}' }] }, {}, { api: 'prompt' });
  expect([sent.tools, reply.calls[0].name]).toEqual([[], 'find']);
});

test('silence is a time-out', async () => {
  const editor = (_, signal) =>
    new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  const model = await openModel({ model: 'vscode:m', timeoutSeconds: 0.01 }, { env: {}, editor });
  await expect(model.complete(hello, new AbortController().signal)).rejects.toMatchObject({ cause: 'timeout' });
});
