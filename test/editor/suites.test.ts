import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { call, startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { lockerSuite } from '../support/locker-suite';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

const CASES = 60;

let editor: Editor;
let model: ScriptedServer;

async function shows(cases: number) {
  await expectText(editor.region('Official scores')).toContain(`n = ${cases}`);
  await editor.region('Progress').waitFor({ state: 'detached' });
}

/** A new run replaces the old one on show before it sends anything. */
async function finishedAfter(requests: number, cases: number) {
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(requests);
  await shows(cases);
}

async function chooseFolder(name: string) {
  await editor.command('Toolgauge: Run Public Suite');
  await editor.pick('BFCL with native calling');
  await editor.choosePath("Folder of BFCL's Data", `${join(editor.workspace, name)}/`);
}

beforeAll(async () => {
  model = await startScriptedServer(({ user }) => {
    const locker = Number(/\d+/.exec(user)?.[0]);
    return call('open_locker', { locker: locker % 5 === 0 ? String(locker) : locker });
  });
  editor = await Editor.open(
    { ...lockerSuite('data', CASES), 'notes/todo.txt': 'Get the data.' },
    {
      settings: { 'toolgauge.model': 'openai:scripted', 'files.simpleDialog.enable': true },
      env: { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'sk-suites' },
    },
  );
  // The palette lists only the commands that were known when it opened.
  await editor.page.getByRole('tab', { name: 'Toolgauge' }).waitFor();
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

it('says how to get the data when the folder has none', async () => {
  await chooseFolder('notes');
  await expectText(editor.notification('notes')).toMatch(/gorilla/);
  await editor.screenshot('suite 1 wrong folder');
  await editor.command('Notifications: Clear All Notifications');
});

it('runs a quick sample, and runs the same one again', async () => {
  await chooseFolder('data');
  await expectText(editor.quickInput).toMatch(/quick sample of 50.*All 60 cases/);
  expect(model.requests).toEqual([]);
  await editor.screenshot('suite 2 how much');
  await editor.pick('A quick sample');
  await finishedAfter(50, 50);
  await editor.screenshot('suite 3 sample');

  await editor.command('Toolgauge: Run Again');
  await finishedAfter(100, 50);
  expect(new Set(model.requests.map(({ user }) => user)).size).toBe(50);
});

it('remembers the folder, and asks only for the cases that the sample left out', async () => {
  await editor.command('Toolgauge: Run Public Suite');
  await editor.pick('BFCL with native calling');
  await editor.pick('The same folder');
  await editor.pick('All 60 cases');
  await finishedAfter(110, CASES);
  await expectText(editor.region('Categories')).toMatch(/80(\.0+)?%/);
  expect(await editor.page.getByRole('tab', { name: 'Testing' }).count()).toBe(0);

  await editor.button('History').click();
  await expect.poll(() => editor.region('Runs').locator('.row').count(), { timeout: 30_000 }).toBe(3);
  await editor.screenshot('suite 4 history');
});

it('opens a suite run from a file, and runs that again', async () => {
  const outside = join(editor.workspace, '../from-ci.jsonl');
  const [first] = (await glob('.toolgauge/runs/*.jsonl', { cwd: editor.workspace, dot: true, absolute: true })).sort();
  await copyFile(first!, outside);
  await editor.button('Open a run file…').click();
  await editor.choosePath('Open Run File', outside);
  await shows(50);

  await editor.command('Toolgauge: Run Again');
  await finishedAfter(160, 50);
});
