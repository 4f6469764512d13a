import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BIKE_SHOP, shopAssistant, TRIALS } from '../editor/support/bike-shop';
import { creatureOfHabit, habitFiles, HABITS, REFUND } from '../support/habits';
import { lockerSuite } from '../support/locker-suite';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call, fault, type Asked, type Scripted } from '../support/scripted-server';

runCommandsInProcess();

const JSON_FORMAT = ['--format', 'json'];
const MODEL = ['--model', 'openai:scripted'];

/** Opens the right locker, but sends every third as text. */
function lockerAttendant({ user }: Asked): Scripted {
  const locker = Number(/\d+/.exec(user)?.[0]);
  return call('open_locker', { locker: locker % 3 === 0 ? String(locker) : locker });
}

const SUBJECTS = [
  { name: 'a run', files: BIKE_SHOP, command: ['run', 'tools.json'], script: shopAssistant },
  {
    name: 'a suite',
    files: lockerSuite('data', 14),
    command: ['suite', 'bfcl', 'data', '--sample', '10', '--repeat', '2'],
    script: lockerAttendant,
  },
];

/** A report without what a clock decides. */
function timeless(report) {
  return { ...report, startedAt: undefined, usage: { ...report.usage, latencyMs: undefined } };
}

const rowsOf = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const linesOf = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Does what a batch engine does, and writes its rows in reverse. */
async function engine(url: string, input: string) {
  const rows = [];
  for (const { custom_id, method, url: path, body } of rowsOf(input)) {
    const response = await fetch(new URL(path, url), { method, body: JSON.stringify(body) });
    rows.unshift({ custom_id, response: { status_code: response.status, body: await response.json() }, error: null });
  }
  return rows;
}

describe.each(SUBJECTS)('$name', ({ files, command, script }) => {
  test('gives the same report in four shards as in one piece', async () => {
    const project = makeProject(files);
    const model = await serveModel(script);
    const direct = await project.cli(...command, ...model.flags, '--no-cache', ...JSON_FORMAT);
    const sent = model.requests.length;
    for (const index of [1, 2, 3, 4]) {
      const own = await serveModel(script);
      const shard = await project.cli(...command, ...own.flags, '--shard', `${index}/4`, '--out', `${index}.jsonl`);
      expect(shard.code, shard.stderr).toBe(0);
      expect(own.requests.length).toBeLessThan(sent / 2);
    }
    const shards = ['3.jsonl', '1.jsonl', '4.jsonl', '2.jsonl'];
    const merged = await project.cli('report', ...shards, '--out', 'all.jsonl', ...JSON_FORMAT);
    expect(merged.code, merged.stderr).toBe(0);
    expect(timeless(merged.json())).toEqual(timeless(direct.json()));
    expect((await project.cli('report', 'all.jsonl', ...JSON_FORMAT)).json()).toEqual(merged.json());
  });

  test('gives the same report through batches as directly', async () => {
    const project = makeProject(files);
    const model = await serveModel(script);
    const direct = await project.cli(...command, ...model.flags, '--no-cache', ...JSON_FORMAT);
    const bodies = model.requests.splice(0).map(({ body }) => JSON.stringify(body));
    const outputs: string[] = [];
    for (;;) {
      const result = await project.cli(...command, ...MODEL, ...outputs, '--batch-out', 'in.jsonl', ...JSON_FORMAT);
      const isDone = project.read('in.jsonl') === '';
      expect(result.code, result.stderr).toBe(isDone || outputs.length === 0 ? 0 : 3);
      if (isDone) {
        expect(timeless(result.json())).toEqual(timeless(direct.json()));
        break;
      }
      const name = `out-${outputs.length}.jsonl`;
      project.write(name, linesOf(await engine(model.url, project.read('in.jsonl'))));
      outputs.push('--batch-in', name);
    }
    expect(model.requests.map(({ body }) => JSON.stringify(body)).sort()).toEqual(bodies.sort());
  });

  test('is finished by --resume, shard by shard', async () => {
    const project = makeProject(files);
    const model = await serveModel(script);
    const shard = [...command, ...model.flags, '--no-cache', '--shard', '2/2', ...JSON_FORMAT];
    const whole = await project.cli(...shard);
    expect((await project.cli(...shard, '--max-requests', '3', '--out', 'run.jsonl')).code).toBe(3);
    const finished = await project.cli(...shard, '--resume', 'run.jsonl');
    expect(finished.code, finished.stderr).toBe(0);
    expect(timeless(finished.json())).toEqual(timeless(whole.json()));
    expect((await project.cli(...shard, '--shard', '1/2', '--resume', 'run.jsonl')).stderr).toContain('shard changed');
  });
});

describe('shards', () => {
  test('are refused where they do not belong together, and incomplete where one is missing', async () => {
    const project = makeProject(BIKE_SHOP);
    const model = await serveModel(shopAssistant, { models: ['scripted', 'other'] });
    const shard = (part: string, out: string, ...flags: string[]) =>
      project.cli('run', 'tools.json', '--base-url', model.url, '--shard', part, '--out', out, ...flags);
    await Promise.all([
      shard('1/2', 'first', ...MODEL),
      shard('2/2', 'seed', ...MODEL, '--seed', '7'),
      shard('2/3', 'third', ...MODEL),
      shard('2/2', 'model', '--model', 'openai:other'),
    ]);
    project.write('tools.json', BIKE_SHOP['tools.json'].replace('"description": "', '"description": "New. '));
    await shard('2/2', 'edited', ...MODEL);

    for (const [other, cause] of [
      ['seed', 'differ in the seed'],
      ['third', 'number of shards'],
      ['model', 'different models'],
      ['edited', 'differ in the definitions'],
      ['first', 'both shard 1 of 2'],
    ]) {
      expect(await project.cli('report', 'first', other)).toMatchObject({
        code: 2,
        stdout: '',
        stderr: expect.stringContaining(cause),
      });
    }
    const alone = await project.cli('report', 'first', '--gate', ...JSON_FORMAT);
    expect(alone).toMatchObject({ code: 3, stderr: expect.stringContaining('without shard 2') });
    expect(alone.json()).toMatchObject({ complete: false, planned: TRIALS });
  });

  test("of a suite are refused if they judge other data or another model's replies", async () => {
    const replies = (text: string) => [0, 1].map((n) => JSON.stringify({ id: `simple_python_${n}`, text })).join('\n');
    const project = makeProject({ ...lockerSuite('data', 2), ours: replies('No.'), theirs: replies('Never.') });
    const shard = (part: string, out: string, file: string) =>
      project.cli('suite', 'bfcl', 'data', '--replies', file, '--model', 'm', '--shard', part, '--out', out);
    await Promise.all([shard('1/2', 'first', 'ours'), shard('2/2', 'second', 'ours'), shard('2/2', 'other', 'theirs')]);
    const questions = 'data/BFCL_v4_simple_python.json';
    project.write(questions, project.read(questions).replaceAll('Please', 'Kindly'));
    await shard('2/2', 'edited', 'ours');

    expect((await project.cli('report', 'first', 'second')).code).toBe(0);
    for (const other of ['other', 'edited']) {
      expect(await project.cli('report', 'first', other)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("suite's data or saved replies"),
      });
    }
  });

  test('may outnumber the cases', async () => {
    const project = makeProject(lockerSuite('data', 1));
    const model = await serveModel(lockerAttendant);
    for (const index of ['1', '2']) {
      const shard = await project.cli('suite', 'bfcl', 'data', ...model.flags, '--shard', `${index}/2`, '--out', index);
      expect(shard.code, shard.stderr).toBe(0);
    }
    const merged = await project.cli('report', '1', '2', ...JSON_FORMAT);
    expect(merged.json()).toMatchObject({ complete: true, counts: { passed: 0, failed: 1, errored: 0 } });
  });

  test.each(['0/4', '5/4', '2', 'a/b'])('refuse %s', async (part) => {
    const result = await makeProject(BIKE_SHOP).cli('run', 'tools.json', '--shard', part, '--dry-run');
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Give i/n') });
  });

  test('draft no cases, since each would get its own', async () => {
    const project = makeProject({ 'tools.json': BIKE_SHOP['tools.json'] });
    const model = await serveModel(shopAssistant);
    const result = await project.cli('run', 'tools.json', ...model.flags, '--shard', '1/2');
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('toolgauge cases') });
    expect(model.requests).toEqual([]);
  });
});

describe('a batch', () => {
  const SUITE = ['suite', 'bfcl', 'data', '--model', 'vllm:scripted'];
  async function answered(script = lockerAttendant) {
    const project = makeProject(lockerSuite('data', 6));
    const model = await serveModel(script);
    await project.cli(...SUITE, '--batch-out', 'in.jsonl');
    return { project, model, rows: await engine(model.url, project.read('in.jsonl')) };
  }

  test('counts failed and missing rows as errored, and is finished by a second one', async () => {
    const { project, model, rows } = await answered();
    const [missing, expired, overloaded, refused, ...good] = rows;
    const failures = [
      { ...expired, response: null, error: { code: 'batch_expired', message: 'Not run in time.' } },
      { ...overloaded, response: { status_code: 500, body: { error: { message: 'Overloaded.' } } } },
      { ...refused, response: { status_code: 400, body: null }, error: { error: { message: 'Out of room.' } } },
    ];
    project.write('out.jsonl', `\uFEFF${linesOf([...failures, ...good]).replaceAll('\n', '\r\n')}`);
    const first = await project.cli(...SUITE, '--batch-in', 'out.jsonl', '--out', 'run.jsonl', ...JSON_FORMAT);
    expect(first.code).toBe(3);
    expect(first.json().counts).toEqual({ passed: 1, failed: 1, errored: 4 });
    for (const words of ['Not run in time', 'Overloaded', 'Out of room', 'no row'])
      expect(first.stdout).toContain(words);

    await project.cli(...SUITE, '--resume', 'run.jsonl', '--batch-out', 'in.jsonl');
    const again = await engine(model.url, project.read('in.jsonl'));
    expect(again.map((row) => row.custom_id)).toEqual([missing, ...failures].map((row) => row.custom_id));
    project.write('more.jsonl', linesOf(again));
    const second = await project.cli(...SUITE, '--resume', 'run.jsonl', '--batch-in', 'more.jsonl', ...JSON_FORMAT);
    expect(second.code, second.stderr).toBe(0);
    expect(second.json().counts).toEqual({ passed: 4, failed: 2, errored: 0 });
  });

  test('holds a request again without the setting that the engine refused', async () => {
    const { project, model, rows } = await answered((asked) =>
      'temperature' in asked.body ? fault(400, "Unsupported parameter: 'temperature'") : lockerAttendant(asked),
    );
    project.write('out.jsonl', linesOf(rows));
    const first = await project.cli(...SUITE, '--batch-in', 'out.jsonl', '--batch-out', 'in.jsonl');
    expect(first).toMatchObject({ code: 3, stdout: expect.stringContaining('Unsupported parameter') });
    project.write('more.jsonl', linesOf(await engine(model.url, project.read('in.jsonl'))));
    const second = await project.cli(...SUITE, '--batch-in', 'out.jsonl', '--batch-in', 'more.jsonl', ...JSON_FORMAT);
    expect(second.json()).toMatchObject({ complete: true, forced: [expect.stringContaining('temperature')] });
  });

  /** The command that a message ends with. */
  const commandIn = (stderr: string) => /run: toolgauge (.*)/.exec(stderr)?.[1].split(' ');
  const verdicts = ({ trials }) => trials.map((each) => [each.case, each.probe, each.variant, each.status, each.kind]);
  const ASKS = { id: 'asks', user: 'words | refund', answers: ['Yes.'], confirm: true, expect: [REFUND] };
  const RUN = ['run', 'tools.json', '--probes', 'remedies', ...JSON_FORMAT];

  async function withHabits() {
    const project = makeProject(habitFiles([...HABITS, ASKS]));
    const model = await serveModel(creatureOfHabit);
    const direct = (await project.cli(...RUN, ...model.flags, '--no-cache')).json();
    const answer = async (from: string, to: string) =>
      project.write(to, linesOf(await engine(model.url, project.read(from))));
    return { project, direct, answer };
  }

  test('takes rounds, each with the command that the last one gave, until it has the verdicts of a direct run', async () => {
    const { project, direct, answer } = await withHabits();
    await project.cli(...RUN, ...MODEL, '--batch-out', 'in.jsonl');
    await answer('in.jsonl', 'out.jsonl');
    let result = await project.cli(...RUN, ...MODEL, '--batch-in', 'out.jsonl');
    const waiting = result.json().counts.errored;
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining(`yet: ${waiting} trials.`) });
    const judged = verdicts(result.json()).filter((each) => each[3] !== 'errored');
    expect(verdicts(direct)).toEqual(expect.arrayContaining(judged));

    result = await project.cli(...commandIn(result.stderr));
    expect(rowsOf(project.read('requests-1.jsonl'))).toHaveLength(waiting);
    for (let command; (command = commandIn(result.stderr)); result = await project.cli(...command))
      await answer('requests-1.jsonl', command.at(-1));
    expect(result.code, result.stderr).toBe(0);
    expect(verdicts(result.json())).toEqual(verdicts(direct));
  });

  test.each(['the last output', 'every output'])('is resumed round by round with %s', async (given) => {
    const { project, direct, answer } = await withHabits();
    await project.cli(...RUN, ...MODEL, '--batch-out', 'in.jsonl');
    await answer('in.jsonl', 'out.jsonl');
    let outputs = ['--batch-in', 'out.jsonl'];
    let result = await project.cli(...RUN, ...MODEL, ...outputs, '--out', 'run.jsonl');
    for (let round = 1; result.code === 3 && round < 12; round++) {
      const waiting = result.json().counts.errored;
      if (given === 'the last output') outputs = [];
      await project.cli('run', '--resume', 'run.jsonl', ...outputs, '--batch-out', 'in.jsonl');
      expect(rowsOf(project.read('in.jsonl'))).toHaveLength(waiting);
      await answer('in.jsonl', `out-${round}.jsonl`);
      outputs.push('--batch-in', `out-${round}.jsonl`);
      result = await project.cli('run', '--resume', 'run.jsonl', ...outputs, ...JSON_FORMAT);
    }
    expect(verdicts(result.json())).toEqual(verdicts(direct));
    expect(result.json().usage.input).toEqual(direct.usage.input);
  });

  test('keeps what may be secret out of the next command', async () => {
    const project = makeProject(habitFiles());
    const flags = ['--header', 'X-Team: hunter2', '--header=X-Other: hunter2', '--batch-out', 'my requests.jsonl'];
    const { stderr } = await project.cli('run', 'tools.json', ...MODEL, ...flags);
    expect(stderr).toContain(
      "--header AS_BEFORE --header=AS_BEFORE --batch-out 'my requests.jsonl' --batch-in results-1.jsonl",
    );
    expect(stderr).not.toContain('hunter2');
  });

  test('takes no output of another run, and overwrites none', async () => {
    const { project, rows } = await answered();
    project.write('out.jsonl', linesOf(rows));
    const refusal = async (...flags: string[]) => {
      const { code, stderr } = await project.cli('suite', 'bfcl', 'data', '--model', 'vllm:other', ...flags);
      expect(code).toBe(2);
      return stderr;
    };
    expect(await refusal('--batch-in', 'out.jsonl')).toContain('No row of that output');
    expect(await refusal('--batch-in', 'in.jsonl')).toContain('in.jsonl:1: This row has neither');
    expect(await refusal('--batch-out', 'out.jsonl')).toContain('left alone');
    expect(readFileSync(project.path('out.jsonl'), 'utf8')).toBe(linesOf(rows));
    expect(existsSync(project.path('.toolgauge'))).toBe(false);
  });

  test('outlives NaN and a cut last line in its output', async () => {
    const { project, rows } = await answered();
    const text = linesOf(rows).replace(/"prompt_tokens":\d+/, '"prompt_tokens":NaN,"logprob":-Infinity');
    expect(text).toContain('NaN');
    project.write('out.jsonl', text.slice(0, -30));
    const result = await project.cli(...SUITE, '--batch-in', 'out.jsonl', ...JSON_FORMAT);
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('out.jsonl:6: This line is cut off') });
    expect(result.json().counts.errored).toBe(1);
  });

  test('holds no more requests than the caps allow', async () => {
    const prices = { 'vllm:scripted': { input: 0, output: 20_000 } };
    const project = makeProject({ ...lockerSuite('data', 6), 'toolgauge.json': { prices, budget: { requests: 4 } } });
    const written = async (...flags: string[]) => {
      const { code } = await project.cli(...SUITE, '--batch-out', 'in.jsonl', ...flags);
      return [code, rowsOf(project.read('in.jsonl')).length];
    };
    expect(await written()).toEqual([3, 4]);
    expect(await written('--max-cost', '2.5')).toEqual([3, 2]);
    expect(await written('--max-requests', '6')).toEqual([0, 6]);
  });

  test('holds no conversation', async () => {
    const flags = [...MODEL, '--probes', 'safety', '--batch-out', 'in.jsonl'];
    const result = await makeProject(BIKE_SHOP).cli('run', 'tools.json', ...flags);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('no conversations') });
  });
});

test('saved replies to one case are its repeats, and a note says so if they come from several files', async () => {
  const row = JSON.stringify({ id: 'simple_python_0', text: 'No.' });
  const project = makeProject({ ...lockerSuite('data', 1), one: row, other: row });
  const judged = await project.cli('suite', 'bfcl', 'data', '--replies', 'one', '--replies', 'other', ...JSON_FORMAT);
  expect(judged.json().trials).toMatchObject([{ repeat: 0 }, { repeat: 1 }]);
  expect(judged.stderr).toContain('one model at a time');
});

test.each([
  ['after its id', '{"id": "simple_python_1", "text": "', 1],
  ['within its id', '{"id": "simple_python_1', 0],
])('saved replies whose last line is cut %s are judged, and pass no gate', async (_, cut, errored) => {
  const whole = { id: 'simple_python_0', calls: [{ name: 'open_locker', arguments: { locker: 0 } }] };
  const project = makeProject({ ...lockerSuite('data', 2), 'replies.jsonl': linesOf([whole]) + cut });
  const result = await project.cli('suite', 'bfcl', 'data', '--replies', 'replies.jsonl', '--gate', ...JSON_FORMAT);
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('replies.jsonl:2: This line is cut off') });
  expect(result.json().counts).toEqual({ passed: 1, failed: 0, errored });
});
