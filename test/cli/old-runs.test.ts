import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { actingOut, creatureOfHabit, habitFiles, HABITS } from '../support/habits';
import { makeProject, ROOT, runCommandsInProcess, serveModel } from '../support/project';

runCommandsInProcess();

const OLD = readFileSync(join(ROOT, 'test/fixtures/old-rules/run.jsonl'), 'utf8');
const JSON_FORMAT = ['--format', 'json'];
const PROBES = ['--probes', 'abstain,remedies'];
const linesOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const fileOf = (lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const verdicts = ({ trials }) => trials.map((each) => [each.case, each.probe, each.variant, each.status, each.kind]);

async function upgrading(script = creatureOfHabit, cases = HABITS) {
  const project = makeProject({ ...habitFiles(cases), 'old.jsonl': OLD });
  const model = await serveModel(script);
  const run = (...flags: string[]) => project.cli('run', ...model.flags, '--no-cache', ...JSON_FORMAT, ...flags);
  const against = async () => (await run('tools.json', '--probes', 'abstain', '--baseline', 'old.jsonl')).json();
  return { project, model, run, against };
}

describe('a comparison with a run of 1.0.0', () => {
  test.each([
    ['the same cases', HABITS],
    ['`via: []` added', HABITS.map((each) => ({ via: [], ...each }))],
  ])('finds no change in the same agent, in either direction, with %s', async (_, cases) => {
    const { project, run } = await upgrading(creatureOfHabit, cases);
    await run('tools.json', ...PROBES, '--out', 'new.jsonl');
    for (const [after, before] of [
      ['new.jsonl', 'old.jsonl'],
      ['old.jsonl', 'new.jsonl'],
    ]) {
      const { baseline } = (await project.cli('report', after, '--baseline', before, ...JSON_FORMAT)).json();
      expect(baseline).toMatchObject({
        rulesChanged: true,
        fixed: [],
        broken: [],
        edited: [],
        calls: { mean: 0, n: 16 },
      });
      expect(baseline.noCalls.mean).toBe(0);
    }
    const { stdout } = await project.cli('report', 'new.jsonl', '--baseline', 'old.jsonl');
    expect(stdout.replace(/\s+/g, ' ')).toContain('record a new baseline');
  });

  test('fails the gate on a real regression, also where the old run had looked something up', async () => {
    const { against } = await upgrading(actingOut(() => 'misget | words'));
    const { baseline, gates } = await against();
    expect(baseline.broken).toEqual(expect.arrayContaining(['direct', 'looks-first', 'reads-right', 'by-via']));
    expect(gates.regression.status).toBe('failed');
  });

  test('shows a real gain', async () => {
    const { against } = await upgrading(actingOut((habit) => (habit === 'mail' ? 'look | refund' : habit)));
    expect((await against()).baseline).toMatchObject({ fixed: ['wrong-write'], broken: [] });
  });

  test('blames nothing on a longer route that passes, and credits nothing to a shorter one', async () => {
    const routes = { refund: 'look | refund', 'look | refund': 'refund', 'refund + second': 'refund | second' };
    const { against } = await upgrading(actingOut((habit) => routes[habit] ?? habit));
    expect((await against()).baseline).toMatchObject({ fixed: [], broken: [] });
  });

  test('finds no gain in an agent that wavers between two right routes', async () => {
    const routes = { 'refund | second': 'refund + second', 'refund + second': 'refund | second' };
    const { against } = await upgrading(actingOut((habit) => routes[habit] ?? habit));
    expect((await against()).baseline.calls.mean).toBe(0);
  });
});

describe('a run of 1.0.0', () => {
  test('is resumed on the replies that it has, and ends as a run under the new rules alone', async () => {
    const { project, model, run } = await upgrading();
    const direct = await run('tools.json', ...PROBES);
    model.requests.length = 0;
    project.write('old.jsonl', fileOf(linesOf(OLD).filter((line) => line.case !== 'silent')));
    const resumed = await run('--resume', 'old.jsonl');
    expect(resumed.code, resumed.stderr).toBe(0);
    expect(verdicts(resumed.json())).toEqual(verdicts(direct.json()));
    expect(resumed.json().usage.input).toBeGreaterThan(0);
    const [header, ...trials] = linesOf(project.read('old.jsonl'));
    expect(header.version).toBe(2);
    expect(trials).toHaveLength(header.planned);
    const asked = model.requests.map(({ user }) => user);
    expect(asked).toEqual(expect.arrayContaining(['words', 'refund | second']));
    expect(asked).not.toContain('mail');
    expect(asked).not.toContain('refund + second');
  });

  test('stays as it is where nothing is left, or where finishing it is cut short', async () => {
    const { project, run } = await upgrading();
    expect((await run('--resume', 'old.jsonl')).code).toBe(0);
    expect(linesOf(project.read('old.jsonl'))[0]).toEqual(linesOf(OLD)[0]);
    const part = fileOf(linesOf(OLD).slice(0, -1));
    project.write('old.jsonl', part);
    expect((await run('--resume', 'old.jsonl', '--max-requests', '1')).code).toBe(3);
    expect(project.read('old.jsonl')).toBe(part);
  });

  test('gives --failed its failures', async () => {
    const { run } = await upgrading();
    const { trials } = (await run('tools.json', '--failed', 'old.jsonl', '--probes', 'baseline')).json();
    expect(trials).toContainEqual(expect.objectContaining({ case: 'one-by-one', status: 'passed' }));
  });

  test('is not merged with a shard of a later version', async () => {
    const { project, run } = await upgrading();
    for (const index of [1, 2]) await run('tools.json', '--shard', `${index}/2`, '--out', `${index}.jsonl`);
    project.write('1.jsonl', project.read('1.jsonl').replace('"version":2', '"version":1'));
    expect(await project.cli('report', '1.jsonl', '2.jsonl')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/1\.jsonl and 2\.jsonl .* version/),
    });
  });
});
