import { expect, test } from 'vitest';
import { PARTIAL_TOOL } from '../support/code-shop';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call, fault } from '../support/scripted-server';
import { refundFiles, refundsRightly } from '../support/shop';
import { DEPOT, stallsAtChains } from '../support/slow-drafter';

runCommandsInProcess();

test('a model without tool calling is bad input', async () => {
  const model = await serveModel(() => fault(400, 'scripted does not support tools'));
  const result = await makeProject(refundFiles(1)).cli('run', 'tools.json', ...model.flags);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('--api prompt') });
});

test('drafting that times out names the tool, the retry, what was saved and what was not', async () => {
  const model = await serveModel(stallsAtChains());
  const project = makeProject({ 'depot.json': DEPOT });
  const { stderr } = await project.cli('run', 'depot.json', ...model.flags, '--timeout', '2');
  expect(stderr).toContain('Drafting cases for order_bells (1 of 2 tools)');
  expect(stderr).toMatch(/Sending a request to openai:scripted again\. .* no answer in 2 seconds/);
  expect(stderr).toMatch(/Drafted \d cases into depot.cases.yaml.*\nNo case tests order_chains\./);
  expect((await project.cli('run', 'depot.json', '--dry-run')).stderr).toContain('No case tests order_chains.');
});

test('retries are told once for each cause', async () => {
  const model = await serveModel((asked) => (model.requests.length < 4 ? fault(500, 'Oops') : refundsRightly(asked)));
  const { stderr } = await makeProject(refundFiles(1)).cli('run', 'tools.json', ...model.flags);
  expect(stderr.match(/Sending a request/g)).toHaveLength(1);
});

test('lint says how many tools it could read only in part', async () => {
  const { stdout } = await makeProject({ 'box.ts': PARTIAL_TOOL }).cli('lint', '.');
  expect(stdout).toMatch(/no findings\.\n1 tool could be read only in part .* --mcp/);
});

test("a run's own endpoint is asked for, and not taken for a mistyped provider", async () => {
  const { url } = await serveModel(() => call('search_orders'));
  const project = makeProject(refundFiles(1));
  const flags = ['--model', 'mine:scripted', '--base-url', url];
  await project.cli('run', 'tools.json', ...flags, '--out', 'run.jsonl');
  const refusal = { code: 2, stderr: expect.stringMatching(/a run file does not hold.*--base-url/) };
  expect(await project.cli('improve', 'run.jsonl')).toMatchObject(refusal);
  expect(await project.cli('run', '--resume', 'run.jsonl')).toMatchObject(refusal);
  expect(await project.cli('improve', 'run.jsonl', ...flags, '--dry-run')).toMatchObject({ code: 0 });
});
