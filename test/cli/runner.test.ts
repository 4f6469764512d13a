import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CLI, makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { fault } from '../support/scripted-server';
import { refundFiles, refundsRightly } from '../support/shop';

runCommandsInProcess();

const numberIn = (user: string) => Number(/\d+/.exec(user)?.[0]);
const failsEveryThird = (asked) => (numberIn(asked.user) % 3 === 0 ? { text: 'Não.' } : refundsRightly(asked));

async function setUp(count: number, script = failsEveryThird, files = {}) {
  const model = await serveModel(script);
  const project = makeProject({ ...refundFiles(count), ...files });
  const args = ['run', 'tools.json', ...model.flags, '--probes', 'baseline', '--format', 'json'];
  /** Also says how many requests this one command sent. */
  const counted = async (command: () => ReturnType<typeof project.cli>) => {
    const before = model.requests.length;
    return { ...(await command()), sent: model.requests.length - before };
  };
  const run = (...flags: string[]) => counted(() => project.cli(...args, ...flags));
  const runApart = (...flags: string[]) => counted(() => project.start([...args, ...flags]).ended);
  const casesIn = (file: string) =>
    project
      .read(file)
      .trimEnd()
      .split('\n')
      .slice(1)
      .map((line) => JSON.parse(line).case);
  return { model, project, args, run, runApart, casesIn };
}

describe('the cache', () => {
  test('answers a rerun, and an edited case alone is asked again', async () => {
    const { project, run, runApart } = await setUp(5);
    const [first, second] = [await runApart(), await runApart()];
    expect([first.sent, second.sent]).toEqual([5, 0]);
    expect(second.json().counts).toEqual(first.json().counts);

    project.write('tools.cases.yaml', project.read('tools.cases.yaml').replace('Refund order 2', 'Undo order 2'));
    expect((await run('--dry-run')).json()).toMatchObject({ requests: 1, cached: 4 });
    expect((await run()).sent).toBe(1);
    expect((await run('--no-cache')).sent).toBe(5);
  });

  test('never answers a repeat with its twin, nor another endpoint or definition', async () => {
    const { project, run } = await setUp(2);
    await run();
    expect((await run('--repeat', '3')).sent).toBe(4);

    const other = await serveModel(refundsRightly);
    await project.cli('run', 'tools.json', ...other.flags, '--probes', 'baseline');
    expect(other.requests).toHaveLength(2);

    project.write('tools.json', project.read('tools.json').replace('Give the money', 'Pay the money'));
    expect((await run()).sent).toBe(2);
  });

  test('takes a torn or altered entry for a miss', async () => {
    const { project, run } = await setUp(3, refundsRightly);
    await run('--concurrency', '1');
    const shelf = `.toolgauge/cache/${readdirSync(project.path('.toolgauge/cache'))[0]}`;
    project.write(shelf, project.read(shelf).replace('refund_order', 'refund_other').slice(0, -9));
    const result = await run();
    expect([result.sent, result.json().counts.passed]).toEqual([2, 3]);
    expect((await run()).sent).toBe(0);
  });

  test('--failed and --case ask afresh, and do not flatter a later run', async () => {
    let script = failsEveryThird;
    const { run, runApart } = await setUp(6, (asked) => script(asked));
    await run('--out', 'first.jsonl');
    script = refundsRightly;
    const again = await run('--failed', 'first.jsonl', '--out', 'second.jsonl');
    expect(again.json().trials.map((trial) => trial.case)).toEqual(['refund-0', 'refund-3']);
    expect((await run('--case', 'refund-1')).sent).toBe(1);
    expect((await run()).json().counts).toEqual({ passed: 4, failed: 2, errored: 0 });
    const nothing = await run('--failed', 'second.jsonl');
    expect(nothing).toMatchObject({ code: 0, sent: 0 });
    expect(nothing.json()).toMatchObject({ planned: 0, complete: true, trials: [] });
    expect((await run('--failed', 'second.jsonl', '--dry-run')).json()).toMatchObject({ requests: 0 });
    for (const format of ['junit', 'markdown', 'html']) {
      const gated = await runApart('--failed', 'second.jsonl', '--gate', '--format', format);
      expect(gated).toMatchObject({ code: 1, stdout: expect.stringMatching(/\w/) });
    }
    expect(await run('--failed', 'first.jsonl', '--case', 'refund-33')).toMatchObject({ code: 2, sent: 0 });
  });
});

describe('caps', () => {
  // The scripted server reports 100 input and 10 output tokens, so a request costs $0.10.
  const prices = { 'openai:scripted': { input: 0, output: 10_000 } };

  test('--max-requests keeps every reply that it paid for, and --resume finishes the run', async () => {
    const { run } = await setUp(12);
    const capped = await run('--max-requests', '7', '--out', 'run.jsonl');
    expect(capped).toMatchObject({ code: 3, sent: 7, stderr: expect.stringContaining('cap of 7 requests') });
    expect(capped.json().trials).toHaveLength(7);
    expect(await run('--resume', 'run.jsonl', '--no-cache')).toMatchObject({ code: 0, sent: 5 });
  });

  test('a run that is cut short is saved beside the baseline, and replaces it once it is finished', async () => {
    const { project, run } = await setUp(5);
    await run('--out', 'base.jsonl');
    const before = project.read('base.jsonl');
    const again = ['--no-cache', '--out', 'base.jsonl'];
    expect((await run(...again, '--max-requests', '2')).stderr).toMatch(/base.jsonl is kept.*as base.partial-1.jsonl/s);
    expect((await project.cli('report', 'base.partial-1.jsonl', '--out', 'base.jsonl')).stderr).toContain('partial-2');
    expect(project.read('base.jsonl')).toBe(before);

    expect(await run(...again, '--resume', 'base.partial-1.jsonl')).toMatchObject({ code: 0, sent: 3 });
    expect(project.read('base.jsonl')).not.toBe(before);
    expect(readdirSync(project.root).filter((name) => name.startsWith('base'))).toEqual([
      'base.jsonl',
      'base.partial-2.jsonl',
    ]);
  });

  test('a cap on cost is not passed, however many requests are under way', async () => {
    const { run } = await setUp(40, refundsRightly, { 'toolgauge.json': { prices, budget: { cost: 2 } } });
    const result = await run('--concurrency', '16');
    expect(result.code).toBe(3);
    expect(result.sent).toBeGreaterThan(3);
    expect(result.sent).toBeLessThanOrEqual(20);
    expect(result.json().usage.cost).toBeCloseTo(result.sent * 0.1);
  });

  test('an estimate says when a cap would stop the run', async () => {
    const { run } = await setUp(12, refundsRightly, { 'toolgauge.json': { prices, budget: { requests: 11 } } });
    const warningsOf = async (...flags: string[]) => (await run('--dry-run', ...flags)).stderr.match(/The cap of \S+/g);
    expect(await warningsOf()).toEqual(['The cap of 11']);
    expect(await warningsOf('--max-requests', '12')).toBeNull();
    expect(await warningsOf('--max-requests', '12', '--max-cost', '0.01')).toEqual(['The cap of $0.01']);
  });

  test('a cap on cost is refused without a price', async () => {
    const { run } = await setUp(1);
    expect(await run('--max-cost', '1')).toMatchObject({ code: 2, sent: 0, stderr: expect.stringMatching(/"prices"/) });
  });

  test('a provider that stalls gives an errored trial, which --resume tries again', async () => {
    let isStalled = true;
    const { runApart: run, casesIn } = await setUp(2, (asked) =>
      isStalled && numberIn(asked.user) === 1 ? new Promise(() => {}) : refundsRightly(asked),
    );
    expect((await run('--timeout', '1', '--out', 'run.jsonl')).json().errors).toMatchObject([{ cause: 'timeout' }]);
    isStalled = false;
    expect(await run('--resume', 'run.jsonl')).toMatchObject({ code: 0, sent: 1 });
    expect(casesIn('run.jsonl')).toEqual(['refund-0', 'refund-1']);
  });

  test('spent quota stops the run without a retry', async () => {
    const { run } = await setUp(9, (asked) =>
      numberIn(asked.user) < 2 ? refundsRightly(asked) : fault(429, 'No credit', { type: 'insufficient_quota' }),
    );
    expect(await run('--concurrency', '1')).toMatchObject({ code: 3, sent: 3 });
  });
});

describe('a run that dies', () => {
  test.each([1, 2, 17])('after kill -9 at request %i, opens and is finished with each trial once', async (at) => {
    const { model, project, args, run, casesIn } = await setUp(30, (asked) => {
      if (model.requests.length === at) running.child.kill('SIGKILL');
      return failsEveryThird(asked);
    });
    const running = project.start([...args, '--out', 'run.jsonl']);
    await running.ended;
    appendFileSync(project.path('run.jsonl'), Buffer.from('{"case": "é').subarray(0, -1));
    expect((await project.cli('report', 'run.jsonl')).code).toBe(3);

    expect((await run('--resume', 'run.jsonl')).json().counts).toEqual({ passed: 20, failed: 10, errored: 0 });
    expect([casesIn('run.jsonl').length, new Set(casesIn('run.jsonl')).size]).toEqual([30, 30]);
    expect(readdirSync(project.root).filter((name) => name.startsWith('run.'))).toEqual(['run.jsonl']);
  });

  test('is finished by the same command, and not by one that chooses other cases', async () => {
    const { project, run } = await setUp(7);
    await run('--out', 'first.jsonl');
    project.write('more.cases.yaml', refundFiles(8)['tools.cases.yaml']);
    const choices = [
      ['--case', 'refund-1', '--case', 'refund-2'],
      ['--sample', '4', '--seed', '5'],
      ['--failed', 'first.jsonl'],
      ['--tool', 'refund_order'],
      ['--cases', 'more.cases.yaml'],
    ];
    for (const [index, same] of choices.entries()) {
      rmSync(project.path('run.jsonl'), { force: true });
      await run(...same, '--no-cache', '--max-requests', '1', '--out', 'run.jsonl');
      const other = choices.at(index - 1)!.slice(0, 2);
      expect(await run(...other, '--resume', 'run.jsonl')).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/began with other cases|The cases changed/),
      });
      expect(await run(...same, '--resume', 'run.jsonl')).toMatchObject({ code: 0 });
    }
    const inPlace = ['--failed', 'first.jsonl', '--out', 'first.jsonl'];
    await run(...inPlace, '--max-requests', '1');
    expect(await run(...inPlace, '--resume', 'first.partial-1.jsonl')).toMatchObject({ code: 0, sent: 2 });
  }, 120_000);

  test('goes on when the reader of its messages has left', async () => {
    const { project, args } = await setUp(3);
    const child = spawn(process.execPath, [CLI, ...args], { cwd: project.root, stdio: ['ignore', 'ignore', 'pipe'] });
    child.stderr.destroy();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  test('is finished as it began, or not at all', async () => {
    const { model, project, run } = await setUp(4);
    await project.cli('run', 'tools.json', ...model.flags, '--max-requests', '2', '--out', 'run.jsonl');
    expect((await run('--resume', 'run.jsonl')).stderr).toContain('The probes changed');
    project.write('tools.json', project.read('tools.json').replace('Give the money', 'Pay the money'));
    const resume = (...flags: string[]) =>
      project.cli('run', '--resume', 'run.jsonl', '--base-url', model.url, ...flags);
    expect(await resume('tools.json')).toMatchObject({ code: 2, stderr: expect.stringMatching(/definitions changed/) });
    expect(await resume('--model', 'openai:other')).toMatchObject({ code: 2 });
    expect(await resume('--api', 'prompt')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/another endpoint/),
    });
    expect(await resume()).toMatchObject({ code: 0 });
    expect(JSON.stringify(model.requests)).not.toContain('Pay the money');
  });

  test.skipIf(process.platform === 'win32')('on a full disk, leaves whole lines and can be resumed', async () => {
    const { project, args, run, casesIn } = await setUp(60);
    await run();
    // A limit on the size of files fails a write part-way, as a full disk does. The cache answers meanwhile.
    const limited = ['-c', 'trap "" XFSZ; ulimit -f 24; exec "$@"', 'bash', process.execPath, CLI];
    const full = spawnSync('bash', [...limited, ...args, '--out', 'run.jsonl'], {
      cwd: project.root,
      encoding: 'utf8',
    });
    expect(full).toMatchObject({ status: 3, stderr: expect.stringContaining('Cannot write run.jsonl') });
    expect(casesIn('run.jsonl').length).toBeLessThan(60);
    expect((await run('--resume', 'run.jsonl')).code).toBe(0);
    expect(casesIn('run.jsonl')).toHaveLength(60);
  });
});

test('two runs at once share the cache, and a second writer of one file is refused', async () => {
  let isHeld = true;
  const {
    model,
    runApart: run,
    casesIn,
  } = await setUp(20, async (asked) => {
    while (isHeld) await sleep(10);
    return failsEveryThird(asked);
  });
  const both = Promise.all([run('--out', 'a.jsonl'), run('--out', 'b.jsonl')]);
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(2);
  expect(await run('--out', 'a.jsonl')).toMatchObject({ code: 2, stderr: expect.stringMatching(/is writing a.jsonl/) });
  isHeld = false;
  await both;
  expect([casesIn('a.jsonl').length, casesIn('b.jsonl').length, (await run()).sent]).toEqual([20, 20, 0]);
});

describe('a provider that refuses requests', () => {
  const tooLong = fault(400, 'This is over the maximum context length.');

  test('does not cost the run that --out would replace', async () => {
    let isDown = false;
    const { project, run } = await setUp(5, (asked) => (isDown ? tooLong : refundsRightly(asked)));
    await run('--out', 'base.jsonl');
    const before = project.read('base.jsonl');
    isDown = true;
    expect(await run('--out', 'base.jsonl', '--no-cache')).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/is kept/),
    });
    expect(project.read('base.jsonl')).toBe(before);
  });

  test('for the first cases alone, is still asked the others, and its address is not stored', async () => {
    const { model, project, run } = await setUp(20, (asked) =>
      numberIn(asked.user) < 4 ? tooLong : refundsRightly(asked),
    );
    expect((await run('--out', 'run.jsonl')).json().counts).toEqual({ passed: 16, failed: 0, errored: 4 });
    expect(project.read('run.jsonl')).not.toContain(new URL(model.url).host);
  });

  test('for one model, does not keep the next from running', async () => {
    const spent = fault(429, 'No credit', { type: 'insufficient_quota' });
    const model = await serveModel(
      (asked) => (asked.body.model === 'scripted' && numberIn(asked.user) > 0 ? spent : refundsRightly(asked)),
      { models: ['scripted', 'other'] },
    );
    const flags = [...model.flags, '--model', 'openai:other', '--probes', 'baseline', '--format', 'json'];
    const { models } = (await makeProject(refundFiles(3)).cli('run', 'tools.json', ...flags)).json();
    expect(models.map(({ counts }) => counts.passed)).toEqual([1, 3]);
  });
});
