import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { drafts } from '../support/scripted-server';
import { refundsRightly, SHOP_TOOLS } from '../support/shop';
import { tokenCommand } from '../support/token-command';

runCommandsInProcess();

const script = (asked) =>
  asked.draftingFor ? drafts(['Money back for 1042', { order_id: '1042' }]) : refundsRightly(asked);
const RUN = ['run', 'tools.json', '--tool', 'refund_order', '--probes', 'baseline'];
const tokensAt = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))];

test('it runs once for a run, and never for a dry or cached one, and no file or output holds its token', async () => {
  const server = await serveModel(script, { models: ['m'] });
  const project = makeProject({ 'tools.json': SHOP_TOOLS });
  const { command, runs } = tokenCommand();
  const cli = async (...more: string[]) => {
    const route = ['--model', 'box:m', '--base-url', server.url, '--token-command', command];
    const { code, stdout, stderr } = await project.start([...RUN, ...route, ...more]).ended;
    expect(code, stderr).toBe(0);
    expect(stdout + stderr).not.toContain('made-up-token');
    return runs();
  };
  expect([await cli('--dry-run'), await cli(), await cli()]).toEqual([0, 1, 1]);
  expect(tokensAt(server)).toEqual(['Bearer made-up-token-1']);
  const files = readdirSync(project.root, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  expect(files.length).toBeGreaterThan(3);
  for (const { parentPath, name } of files)
    expect(readFileSync(join(parentPath, name), 'utf8')).not.toContain('made-up-token');
});

test('its token goes to one server, which a file cannot choose', async () => {
  const options = { models: ['m', 'big'] };
  const [gateway, home] = [await serveModel(script, options), await serveModel(script, options)];
  const config = { model: 'openrouter:big', draftModel: 'openrouter:big' };
  const project = makeProject({ 'tools.json': SHOP_TOOLS, 'toolgauge.json': config });
  const { command, runs } = tokenCommand();
  const env = { OPENROUTER_BASE_URL: home.url, OPENROUTER_API_KEY: 'home-key' };
  const cli = (...more: string[]) => project.start([...RUN, '--token-command', command, ...more], env).ended;

  expect(await cli()).toMatchObject({ code: 2, stderr: expect.stringContaining('would go unused') });
  expect(runs()).toBe(0);
  expect(await cli('--model', 'box:m', '--base-url', gateway.url)).toMatchObject({ code: 0 });
  expect([gateway, home].map(tokensAt)).toEqual([['Bearer made-up-token-1'], ['Bearer home-key']]);
});

test("a file that names `openai` does not get a cloud's token", async () => {
  const home = await serveModel(script, { models: ['m'] });
  const project = makeProject({ 'tools.json': SHOP_TOOLS, 'toolgauge.json': { model: 'openai:m' } });
  const ended = await project.start([...RUN, '--token-command', tokenCommand().command], { OPENAI_BASE_URL: home.url })
    .ended;
  expect([ended.code, home.requests]).toEqual([2, []]);
});
