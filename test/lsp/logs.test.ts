import { expect, test } from 'vitest';
import { SourceFile } from '../../server/src/base/syntax/source';
import { casesIn } from '../../server/src/eval/cases/write';
import { caseFromCall } from '../../server/src/eval/results/record-parts';
import { readRun } from '../../server/src/eval/runner/read';
import { LOGGED_TOOLS, reply, user } from '../support/logged-shop';
import { serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { startSession } from './session';

const CASES = 'cases:\n  - {id: own, user: Where is 9?, expect: [{tool: find_parcel, args: {parcel: "9"}}]}\n';
const SLOW = { timeout: 20_000 };

async function editor() {
  const session = await startSession({ 'tools.json': LOGGED_TOOLS, 'tools.cases.yaml': CASES });
  const file = await session.open('tools.json', LOGGED_TOOLS);
  const { uri } = file;
  const score = async (...conversations: object[][]): Promise<string> => {
    session.project.write('log.json', JSON.stringify(conversations));
    const selection = { uri, logs: [session.project.path('log.json')] };
    return (await session.request('toolgauge/run', { runId: '1', selection })).file;
  };
  const marks = async () => (await file.diagnostics()).filter(({ code }) => /^(logs|measured)\//.test(`${code}`));
  const told = async () =>
    (await marks()).map(({ code, range, message }) => `${code} ${file.document.getText(range)} ${message}`).sort();
  const actions = async (mark) =>
    (await file.ask('codeAction', { range: mark.range, context: { diagnostics: [mark] } })).map(({ title }) => title);
  return { ...session, file, uri, score, marks, told, actions };
}

test('invalid calls in logs are marked, go stale, and give way to newer logs', async () => {
  const { file, uri, request, score, marks, told, actions } = await editor();
  const run = await score(
    [user('Where are 7 and 8?'), ...reply(['find_parcel', { parcel: 7 }], ['find_parcel', { parcel: '8' }])],
    [user('Fetch it'), ...reply(['bookPickup', {}]), ...reply(['book_pickup', { size: 'small' }])],
  );
  await expect
    .poll(told, SLOW)
    .toEqual([
      'logs/missing-required "day" `day` is required, and was left out in 1 of 2 calls (from logs).',
      'logs/type-coercion "parcel" `parcel` was sent as a number in 1 of 2 calls (from logs).',
      'logs/unknown-tool "book_pickup" `bookPickup`, which does not exist, was called instead of `book_pickup` in 1 of 2 requests (from logs).',
    ]);
  expect(await request('toolgauge/history', { selection: { uri } })).toMatchObject([{ file: run }]);
  const coercion = async () => (await marks()).find(({ code }) => code === 'logs/type-coercion');
  expect(await actions(await coercion())).toEqual(['Show 1 logged conversation (type-coercion)']);

  await file.replace('on its label', 'on its label, as text');
  expect((await marks()).filter(({ message }) => message.startsWith('Stale:'))).toEqual([await coercion()]);
  expect(await actions(await coercion())).toEqual(['Show 1 logged conversation (type-coercion)', 'Score newer logs…']);

  await score([user('Where is 7?'), ...reply(['find_parcel', { parcel: '7' }])]);
  await expect.poll(told, SLOW).toEqual([]);
});

test("a benchmark's marks outlast any number of scored logs", async () => {
  const { project, score, marks } = await editor();
  const model = await serveModel(() => call('find_parcel', { parcel: 9 }));
  await project.cli('run', 'tools.json', '--probes', 'baseline', ...model.flags);
  for (let count = 0; count < 11; count++) await score([user('Where is 7?'), ...reply(['find_parcel', { parcel: 7 }])]);
  await expect
    .poll(async () => (await marks()).map(({ code }) => code).sort(), SLOW)
    .toEqual(['logs/type-coercion', 'measured/type-coercion']);
});

test('a bad call becomes a case that expects the right call, or is left to the user', async () => {
  const { uri, request, score, applied } = await editor();
  const find = (parcel: unknown): [string, object] => ['find_parcel', { parcel }];
  const book = (args: object): [string, object] => ['book_pickup', { size: 'small', ...args }];
  const day = '2026-03-03';
  const logs = {
    converted: reply(find(7), find('8')),
    retried: [...reply(book({})), ...reply(book({ day: 'soon' })), ...reply(book({ day }))],
    renamed: [...reply(['track', { parcel: '7' }]), ...reply(find('7'))],
    secret: [...reply(book({ password: 'hunter2hunter2' })), ...reply(book({ day, password: 'hunter2hunter2' }))],
    unmended: reply(book({})),
    unknown: reply(['track', { parcel: '7' }]),
    'told-later': [...reply(book({})), user('On 3 March'), ...reply(book({ day }))],
    'looked-up': [...reply(book({})), ...reply(find('7')), ...reply(book({ day }))],
    'other-call': [...reply(book({})), ...reply(book({ day, size: 'large' }))],
    'two-for-one': [...reply(book({}), book({ day: 'soon' })), ...reply(book({ day }))],
  };
  const { trials } = readRun(await score(...Object.entries(logs).map(([name, log]) => [user(name), ...log])));
  const saved = {};
  for (const { conversation } of trials) {
    const edit = { type: 'add', ...caseFromCall(conversation!, 1) };
    const text = applied((await request('toolgauge/editCase', { selection: { uri }, edit })).value)[
      'tools.cases.yaml'
    ]!;
    expect(text).not.toContain('hunter2');
    const { id, messages, expect: calls, disputed } = casesIn(new SourceFile('a.yaml', text, 'yaml')).at(-1)!;
    expect(messages).toEqual([user(id)]);
    saved[id] = { calls: calls.map(({ tool, args }) => [tool, args]), isOpen: disputed !== undefined };
  }
  const right = (...calls: object[]) => ({ calls, isOpen: false });
  const open = (...calls: object[]) => ({ calls, isOpen: true });
  expect(saved).toEqual({
    converted: right(find('7'), find('8')),
    retried: right(book({ day })),
    renamed: right(find('7')),
    secret: right(book({ day })),
    unmended: open(book({})),
    unknown: open(),
    'told-later': open(book({})),
    'looked-up': open(book({})),
    'other-call': open(book({})),
    'two-for-one': open(book({}), book({})),
  });
});
