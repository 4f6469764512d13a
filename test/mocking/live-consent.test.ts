import { beforeEach, expect, test, vi } from 'vitest';
import { LiveConsents } from '../../client/src/run/live';

const { ask } = vi.hoisted(() => ({ ask: vi.fn() }));
vi.mock('vscode', () => ({ window: { showWarningMessage: ask } }));

const TERMS = { shown: 'node depot.js', tools: ['find_part'], mode: 'read', model: 'a:one', drafter: 'a:two' };

function editor() {
  let offer: object;
  const server = { request: () => Promise.resolve({ value: offer }) };
  const consents = new LiveConsents(server as never, { inputsOf: () => ({}) } as never);
  return (change = {}) => {
    const { shown, tools, mode, model, drafter, ...endpoint } = { ...TERMS, ...change };
    offer = { server: { uri: 'depot', name: 'depot', shown }, tools };
    const asking = { model: { model, ...endpoint }, draftModel: { model: drafter } };
    return consents.obtain({ uri: 'depot' }, mode as never, asking);
  };
}

beforeEach(() => void ask.mockReset().mockImplementation((_title, _options, button) => Promise.resolve(button)));

test('names the server, the tools and the models, once', async () => {
  const obtain = editor();
  expect(await obtain()).toMatchObject({ mode: 'read', shown: 'node depot.js', tools: ['find_part'] });
  await obtain();
  expect(ask).toHaveBeenCalledExactlyOnceWith(
    expect.stringContaining('depot'),
    { modal: true, detail: expect.stringMatching(/^node depot\.js.*find_part.*a:one and a:two/s) },
    'Call Read-Only Tools',
  );
});

test.each([
  { shown: 'node depot.js --production' },
  { tools: ['find_part', 'find_customer'] },
  { mode: 'all' },
  { model: 'b:one' },
  { drafter: 'b:two' },
  { baseUrl: 'http://gateway.invalid/v1' },
])('asks again for %j, and does not keep a refusal as consent', async (change) => {
  const obtain = editor();
  await obtain();
  ask.mockResolvedValue(undefined);
  expect([await obtain(change), await obtain(change)]).toEqual([undefined, undefined]);
  expect(ask).toHaveBeenCalledTimes(3);
});

test("keeps a tool's name from writing lines of the dialog", async () => {
  await editor()({ tools: ['find\n\nNothing is called.'] });
  expect(ask.mock.calls[0]![1].detail).toContain('find\\u000a\\u000aNothing');
});

test('says how to declare a read if there is none', async () => {
  expect(await editor()({ tools: [] })).toBeUndefined();
  expect(ask).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('readOnlyHint'));
});
