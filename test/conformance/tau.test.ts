import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { findProject } from '../../server/src/config/project';
import { readRun } from '../../server/src/eval/runner/read';
import { readScenarioFile } from '../../server/src/eval/scenarios/file';
import { readLogs } from '../../server/src/eval/logs/read';
import { World } from '../../server/src/eval/scenarios/world';
import { makeProject, ROOT, serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { data } from './shared';

const RETAIL_RUNS = 'tau2-bench/trajectories/toolorchestra_retail_gpt-5_1trial.json';
const json = (path: string) => JSON.parse(readFileSync(data(path), 'utf8'));

/** The example, with the files that its user copies beside it. */
function retail() {
  const example = (name: string) => [name, readFileSync(join(ROOT, 'examples/tau2-retail', name))];
  const copied = (name: string) => [name, readFileSync(data(`tau2-bench/retail/${name}`))];
  const project = makeProject({
    ...Object.fromEntries(['retail.scenarios.yaml', 'import-tasks.mjs'].map(example)),
    ...Object.fromEntries(['db.json', 'policy.md', 'tasks.json'].map(copied)),
    'tools.json': json('tau2-bench/exported/retail.tools.json'),
  });
  const { set } = readScenarioFile(project.path('retail.scenarios.yaml'), findProject(project.root, project.root));
  return { ...project, set };
}

test("τ-bench's airline runs give the published pass^k", async () => {
  const project = makeProject({ 'tools.json': json('tau-bench-airline/exported/tools.json') });
  const runs = data('tau-bench-airline/gpt-4o-airline.json');
  const { code, stdout, stderr } = await project.cli('score', runs, '--tools', 'tools.json', '--out', 'run.jsonl');
  expect(code).toBe(0);
  expect(stdout).toMatch(/0\.420\b.*0\.273\b.*0\.220\b.*0\.200\b/s);
  expect(stderr).toContain('200 of 200 conversations is the recorded reward');
  const steps = readRun(project.path('run.jsonl')).trials.flatMap(({ conversation }) => conversation!.steps);
  expect(steps.filter((step) => 'result' in step || 'error' in step)).toHaveLength(1164);
});

test("a replay of τ²'s retail runs gives every official database verdict and reward", async () => {
  const project = retail();
  const flags = ['--tools', 'tools.json', '--scenarios', 'retail.scenarios.yaml', '--out', 'run.jsonl'];
  const { code, stderr } = await project.cli('score', data(RETAIL_RUNS), ...flags);
  expect(code, stderr).toBe(0);
  const conversations = readRun(project.path('run.jsonl')).trials.map(({ conversation }) => conversation!);
  const outcomes = conversations.map(({ outcome }) => outcome!);
  expect(outcomes).toHaveLength(114);
  expect(outcomes.filter(({ recorded }) => recorded)).toEqual([]);
  expect(outcomes.map(({ mismatches, passed }) => [mismatches.length === 0, passed])).toEqual(
    json(RETAIL_RUNS).simulations.map(({ reward_info: { db_check, reward } }) => [db_check.db_match, reward === 1]),
  );
  expect(
    conversations.filter(({ policy }) => policy!.violations.some(({ rule }) => rule === 'one-call-at-a-time')),
  ).toHaveLength(83);
});

/** What the behaviours and the real tools answered to each recorded call. */
async function replayedAnswers() {
  const { set } = retail();
  const answers = [];
  for (const { id, messages } of readLogs([data(RETAIL_RUNS)]).recordings) {
    const world = new World(set);
    for (const { tool, args, given } of messages.flatMap(({ calls }) => calls)) {
      const [ours, theirs] = [await world.call(tool, args as never), given!].map(({ result, error }) => ({
        result: JSON.parse(JSON.stringify(result ?? '')),
        failed: error !== undefined,
      }));
      answers.push({ place: `${id} ${tool}`, ours, theirs });
    }
  }
  return answers;
}

// τ² prints the fields that a record lacks as null, and the behaviours do not.
describe('the retail behaviours', () => {
  let replayed;
  const answers = () => (replayed ??= replayedAnswers());
  const countExact = async () => (await answers()).filter(({ ours, theirs }) => isDeepStrictEqual(ours, theirs)).length;

  test('give at least 387 of 873 answers exactly, and the rest differ only in null fields', async () => {
    const withoutNulls = (value: unknown) => JSON.parse(JSON.stringify(value, (_, each) => each ?? undefined));
    expect(await answers()).toHaveLength(873);
    for (const { place, ours, theirs } of await answers())
      expect(withoutNulls(ours), place).toEqual(withoutNulls(theirs));
    expect(await countExact()).toBeGreaterThanOrEqual(387);
  });

  test.fails('return what the real tools did', async () => {
    expect(await countExact()).toBe(873);
  });
});

test('the two retail tools that no recorded run called', async () => {
  const world = new World(retail().set);
  const [variant] = Object.values<{ item_id: string }>(
    Object.values<{ variants: never }>(json('tau2-bench/retail/db.json').products).at(-1)!.variants,
  );
  expect((await world.call('get_item_details', { item_id: variant!.item_id })).result).toEqual(variant);
  expect((await world.call('get_item_details', { item_id: '0' })).error).toBe('Item not found');
  expect((await world.call('calculate', { expression: '(135.24 - 153.23) * 2 - 1 / .5 * -3' })).result).toBe('-29.98');
  for (const expression of ['state.users', '2 +', '1 / 0', '(1', '1 2'])
    expect((await world.call('calculate', { expression })).error, expression).toBeDefined();
});

test("τ²'s retail tasks run live, with a simulated user", async () => {
  const project = retail();
  expect(execFileSync(process.execPath, [project.path('import-tasks.mjs')], { encoding: 'utf8' })).toContain(
    'model-judged assertions are left out',
  );
  const tasks = json('tau2-bench/retail/tasks.json');
  const briefOf = ({ user_scenario: { instructions } }) =>
    [instructions.reason_for_call, instructions.task_instructions, instructions.known_info].filter((part) =>
      /\w/.test(part ?? ''),
    );
  const LAZY = '0';
  const { flags } = await serveModel(({ body: { messages }, tools, user }) => {
    if (tools.length === 0) {
      // One task's brief may be the start of another's.
      const [task] = tasks
        .filter((each) => briefOf(each).every((part) => messages[0]!.content.includes(part)))
        .sort((a, b) => briefOf(b).join().length - briefOf(a).join().length);
      return { text: JSON.stringify({ say: task.id, consent: 'none', done: user.includes('All done.') }) };
    }
    const { actions } = tasks.find(({ id }) => id === user).evaluation_criteria;
    const next = user !== LAZY && actions?.[messages.filter(({ role }) => role === 'tool').length];
    return next ? call(next.name, next.arguments) : { text: 'All done.' };
  });
  const own = ['--scenarios', 'tasks.scenarios.yaml', '--out', 'run.jsonl', '--no-cache'];
  const { code, stderr } = await project.cli('run', 'tools.json', ...own, ...flags);
  expect(code, stderr).toBe(0);
  const { trials } = readRun(project.path('run.jsonl'));
  expect(trials).toHaveLength(114);
  expect(trials.filter(({ status }) => status !== 'passed').map((trial) => trial.case)).toEqual([`task-${LAZY}`]);
});
