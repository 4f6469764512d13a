import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { briefOf, cancels, draftsShop, TOOLS } from '../support/drafted-shop';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';

runCommandsInProcess();

const FILE = 'tools.scenarios.yaml';

async function shop(script = draftsShop) {
  const model = await serveModel(script, { models: ['scripted', 'one', 'two'] });
  const project = makeProject({ 'tools.json': TOOLS });
  const draft = (...flags) => project.cli('cases', 'tools.json', '--scenarios', FILE, ...model.flags, ...flags);
  return { model, project, draft };
}

test("a file is drafted, and then topped up from its own state with the user's text kept", async () => {
  const { model, project, draft } = await shop();
  expect((await draft('--per-tool', '1')).stdout).toContain(
    `Drafted 2 tables, 2 behaviours and 1 scenario into ${FILE}.`,
  );
  const edited = project.read(FILE).replace('\nbehaviour:', '\n# Checked   by me\nbehaviour:');
  project.write(FILE, edited);
  model.requests.length = 0;

  expect(await draft('--per-tool', '2')).toMatchObject({ code: 0, stdout: expect.stringContaining('has 2 scenarios') });
  expect(project.read(FILE).startsWith(edited)).toBe(true);
  expect(model.requests.map(briefOf)).toEqual([expect.stringContaining('Write a task for cancel_order, in English')]);
  expect(existsSync(project.path('tools.cases.yaml'))).toBe(false);
});

test('what could not be drafted is named, and the rest is kept', async () => {
  const { project, draft } = await shop((asked) =>
    briefOf(asked).includes('behaviour of cancel_order') ? { text: 'No.' } : draftsShop(asked),
  );
  const { stdout, code } = await draft();
  expect(stdout).toContain('Could not draft the behaviour of `cancel_order`: the reply was not the JSON');
  expect(stdout).toContain('cancel_order has 0 of 3 scenarios.');
  expect(Object.keys(parse(project.read(FILE)).behaviour)).toEqual(['find_orders']);
  expect(code).toBe(3);
});

test('a dry run sends and writes nothing', async () => {
  const { model, project, draft } = await shop();
  expect((await draft('--dry-run')).stdout).toMatch(/^3 scenarios: 9 requests/);
  expect([model.requests, existsSync(project.path(FILE))]).toEqual([[], false]);
});

test('a scenario is disputed when the other models agree on another state', async () => {
  const { project, draft } = await shop((asked) => draftsShop(asked) ?? cancels('A3', asked));
  const others = ['--model', 'openai:one', '--model', 'openai:two', '--draft-model', 'openai:scripted'];
  expect((await draft('--per-tool', '2', ...others)).stdout).toContain('2 drafted scenarios: 1 marked as disputed.');
  expect(parse(project.read(FILE)).scenarios.map(({ disputed }) => disputed)).toEqual([undefined, true]);
});

/** Drafts one scenario, while the user changes the file during the last request. */
async function draftWhile(change: (text: string) => string, first: string[] = []) {
  let edit = () => undefined as unknown;
  const { project, draft } = await shop((asked) => {
    if (briefOf(asked).includes('Write a task')) edit();
    return draftsShop(asked);
  });
  if (first.length > 0) await draft(...first);
  const text = change(first.length > 0 ? project.read(FILE) : '');
  edit = () => project.write(FILE, text);
  return { project, text, result: await draft('--per-tool', first.length > 0 ? '2' : '1') };
}

test('drafts join a file that was edited meanwhile, under ids that are still free', async () => {
  const mine = '  - {id: cancel_order-task-2, user: {goal: Mine}}\n';
  const { project, text, result } = await draftWhile((before) => before + mine, ['--per-tool', '1']);
  expect([result.code, project.read(FILE).startsWith(text)]).toEqual([0, true]);
  expect(parse(project.read(FILE)).scenarios.map(({ id }) => id.at(-1))).toEqual(['1', '2', '3']);
});

test.each(['scenarios: [{id: ', 'state: {orders: {}}\n', 'behaviour: {cancel_order: {returns: "1"}}\n'])(
  'drafts are rescued from a file that has become %j',
  async (mine) => {
    const { project, result } = await draftWhile(() => mine);
    const [, rescue] = /The drafts are kept in (\S+)\. Copy/.exec(result.stderr)!;
    expect([result.code, project.read(FILE)]).toEqual([2, mine]);
    expect(parse(project.read(rescue))).toMatchObject({ behaviour: { cancel_order: {} }, scenarios: [{}] });
  },
);
