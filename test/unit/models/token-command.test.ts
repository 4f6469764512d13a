import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { resolveEndpoint } from '../../../server/src/models/endpoint';
import { APIS, type ModelChoice } from '../../../server/src/models/model';
import { listModels, openModel } from '../../../server/src/models/open';
import { tokenCommand } from '../../support/token-command';
import { mockServer, never, type Seen } from './mock-server';

const hello = { body: { choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }], data: [{ id: 'm' }] } };
const refused = ({ headers }: Seen) => ({ status: 401, body: { error: { message: `Bad ${headers.authorization}` } } });
const tokensIn = (requests: Seen[]) => requests.map(({ headers }) => headers.authorization?.slice('Bearer '.length));
const HANGS = 'setInterval(() => {}, 1000)';
const hasEnded = (pid: number) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 10_000);

afterEach(() => void vi.useRealTimers());

async function open(tokenCommand: string, baseUrl: string, more: Partial<ModelChoice> = {}) {
  const model = await openModel({ model: 'box:m', baseUrl, tokenCommand, ...more }, { env: process.env });
  onTestFinished(() => model.close());
  const ask = (signal = never) => model.complete({ messages: [{ role: 'user', content: 'Hi' }], tools: [] }, signal);
  return { model, ask };
}

test('it runs at the first request, once for all requests and models, and takes the place of the key', async () => {
  const { command, runs } = tokenCommand();
  const { baseUrl, requests } = await mockServer(hello);
  const models = [await open(command, baseUrl, { apiKey: 'made-up-key' }), await open(command, baseUrl)];
  expect(runs()).toBe(0);
  await Promise.all([...models, ...models].map(({ ask }) => ask()));
  expect(await listModels({ model: 'box:', baseUrl, tokenCommand: command }, process.env, never)).toEqual(['m']);
  expect(tokensIn(requests)).toEqual(Array(5).fill('made-up-token-1'));
  expect(runs()).toBe(1);
});

test('requests that get a 401 share one renewal, which changes no cache key', async () => {
  const { command, runs } = tokenCommand();
  const { baseUrl } = await mockServer((seen) => (seen.headers.authorization!.endsWith('1') ? refused(seen) : hello));
  const { model, ask } = await open(command, baseUrl);
  expect(await Promise.all([ask(), ask(), ask()])).toMatchObject(Array(3).fill({ text: 'Hi' }));
  expect(runs()).toBe(2);
  expect(model.fingerprint).toBe((await open('', baseUrl)).model.fingerprint);
});

test.each(APIS)('on %s, a second 401 stops the run, and the token is hidden', async (api) => {
  const { baseUrl, requests } = await mockServer(refused);
  const { ask } = await open(tokenCommand().command, baseUrl, { api });
  const message = expect.stringMatching(/Bad Bearer \[hidden\].*token command/);
  await expect(ask()).rejects.toMatchObject({ cause: 'auth', message });
  expect(tokensIn(requests)).toEqual(['made-up-token-1', 'made-up-token-2']);
});

test.each([
  [
    'says when it expires',
    (exp: number) => `a.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.b`,
    57,
    59,
  ],
  ['does not say', () => 'ya29.made-up-token', 4, 6],
])('a token that %s is renewed in time', async (_, token, kept, renewed) => {
  const start = Date.now();
  const { command, runs } = tokenCommand(`console.log('${token(start / 1000 + 3600)}')`);
  const { ask } = await open(command, (await mockServer(hello)).baseUrl);
  const counts: number[] = [];
  for (const minutes of [0, kept, renewed]) {
    vi.setSystemTime(start + minutes * 60_000);
    await ask();
    counts.push(runs());
  }
  expect(counts).toEqual([1, 1, 2]);
});

test.each([
  ['console.log("SECRET"); console.error("SECRET"); process.exit(3)', /failed \(exit code 3\)/],
  ['', /printed nothing/],
  ['console.log(JSON.stringify({ accessToken: "SECRET" }))', /more than a token/],
  [`console.log("SECRET".repeat(20000)); ${HANGS}`, /more than 64 KB/],
])('a command that does %j is a fault that quotes nothing', async (script, words) => {
  const { baseUrl, requests } = await mockServer(hello);
  const { ask } = await open(`${tokenCommand(script).command} SECRET`, baseUrl);
  const fault = await ask().catch((error) => error);
  expect(fault).toMatchObject({ cause: 'auth', message: expect.stringMatching(words) });
  expect([fault.message.includes('SECRET'), requests]).toEqual([false, []]);
});

test('there is no shell, and a missing program is named', async () => {
  const { baseUrl, requests } = await mockServer(hello);
  await (await open(`${tokenCommand('console.log(process.argv.slice(2).join(""))').command} $HOME | x`, baseUrl)).ask();
  expect(tokensIn(requests)).toEqual(['$HOME|x']);
  await expect((await open('toolgauge-no-such-program', baseUrl)).ask()).rejects.toThrow(/no-such-program.*ENOENT/);
});

test('a command that hangs is ended after a minute', async () => {
  const { command, pids, runs } = tokenCommand(HANGS);
  const { ask } = await open(command, (await mockServer(hello)).baseUrl);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const fault = ask().catch((error) => error);
  await vi.waitFor(() => expect(runs()).toBe(1), 10_000);
  vi.advanceTimersByTime(60_000);
  expect((await fault).message).toContain('did not finish in 60 seconds');
  await hasEnded(pids()[0]);
});

test('a cancelled request does not wait for it, and closing the model ends it', async () => {
  const { command, pids, runs } = tokenCommand(HANGS);
  const { model, ask } = await open(command, (await mockServer(hello)).baseUrl);
  const cancel = new AbortController();
  const outcome = ask(cancel.signal).catch((error) => error);
  await vi.waitFor(() => expect(runs()).toBe(1), 10_000);
  cancel.abort('cancelled');
  expect(await outcome).toBe('cancelled');
  await model.close();
  await hasEnded(pids()[0]);
});

test.each(['a\\/b+made-up-token=', 'a/b\\u002Bmade-up-token=', 'a/b+made-up-token\\u003d'])(
  'a token that a server spells %s is hidden',
  async (spelling) => {
    const { baseUrl } = await mockServer({ status: 403, body: `{"error": "Bad ${spelling}"}` });
    const { ask } = await open(tokenCommand('console.log("a/b+made-up-token=")').command, baseUrl);
    await expect(ask()).rejects.toThrow('Bad [hidden]');
  },
);

test('it is refused as a list, or beside an Authorization header', () => {
  const choice = { model: 'openai:m', tokenCommand: 'token', headers: { Authorization: 'Bearer x' } };
  expect(() => resolveEndpoint(choice, {})).toThrow('not both');
  expect(() => resolveEndpoint({ model: 'openai:m', tokenCommand: ['a'] as never }, {})).toThrow('one string');
});

test('it runs in the folder that it is given', async () => {
  const { baseUrl, requests } = await mockServer(hello);
  const command = `"${process.execPath}" -p "path.basename(process.cwd())"`;
  await (await open(command, baseUrl, { tokenFolder: import.meta.dirname })).ask();
  expect(tokensIn(requests)).toEqual(['models']);
});
