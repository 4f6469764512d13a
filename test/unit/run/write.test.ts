import { existsSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isLocked } from '../../../server/src/eval/runner/lock';
import { RUN_FILE_VERSION, type RunHeader, type TrialRecord } from '../../../server/src/eval/results/record';
import { RunWriter, writeRun } from '../../../server/src/eval/runner/write';
import { makeProject } from '../../support/project';

const RUN = '.toolgauge/runs/a.jsonl';
const header = { version: RUN_FILE_VERSION, planned: 2 } as RunHeader;
const trials = ['a', 'b'].map((id) => ({ case: id, status: 'passed' }) as TrialRecord);
const linesOf = (...values: object[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

test('a run whose folder is deleted meanwhile is written again, and git still ignores it', () => {
  const project = makeProject();
  const writer = new RunWriter(project.path(RUN), { header, trials: [] });
  writer.append(trials[0]!);
  rmSync(project.path('.toolgauge'), { recursive: true });
  writer.append(trials[1]!);
  writer.close();

  expect(project.read(RUN)).toBe(linesOf(header, ...trials));
  expect(project.read('.toolgauge/.gitignore')).toBe('*\n');
});

test('a run file of a newer version is not replaced', () => {
  const newer = linesOf({ ...header, version: RUN_FILE_VERSION + 1 });
  const project = makeProject({ 'out.jsonl': newer });
  expect(() => writeRun(project.path('out.jsonl'), { header, trials })).toThrow(/out.jsonl .*newer Toolgauge/);
  expect(project.read('out.jsonl')).toBe(newer);
  expect(existsSync(project.path('out.jsonl.lock'))).toBe(false);
});

test('a run is locked only while its process lives', () => {
  const project = makeProject({ 'live.lock': String(process.ppid), 'dead.lock': String(2 ** 31 - 1) });
  const writer = new RunWriter(project.path('own'), { header, trials: [] });
  const locked = () => ['own', 'live', 'dead'].filter((name) => isLocked(project.path(name)));
  expect(locked()).toEqual(['own', 'live']);
  writer.close();
  expect(locked()).toEqual(['live']);
});

const errored = { case: 'b', status: 'errored' } as TrialRecord;

test.each([
  ['a complete run', [header, ...trials], [trials[0]!]],
  ['a complete run, though every trial was tried', [header, ...trials], [trials[0]!, errored]],
  ['a smaller complete run', [{ ...header, planned: 1 }, trials[1]!], [trials[0]!]],
  ['one that came further', [{ ...header, planned: 3 }, ...trials], [trials[0]!]],
])('an incomplete run is saved beside %s', (_, older, some) => {
  const project = makeProject({ 'out.jsonl': linesOf(...older) });
  const [kept, file] = [project.path('out.jsonl'), project.path('out.partial-1.jsonl')];
  expect(writeRun(kept, { header, trials: some })).toEqual({ file, kept });
  expect(project.read('out.jsonl')).toBe(linesOf(...older));
  expect(project.read('out.partial-1.jsonl')).toBe(linesOf(header, ...some));
});

test('the older run stays whole until the new one has ended, so a kill cannot cost it', () => {
  const older = linesOf(header, ...trials.toReversed());
  const project = makeProject({ 'out.jsonl': older });
  const writer = new RunWriter(project.path('out.jsonl'), { header, trials: [] });
  for (const trial of trials) writer.append(trial);
  expect(project.read('out.jsonl')).toBe(older);
  expect(writer.close()).toEqual({ file: project.path('out.jsonl') });
  expect([project.read('out.jsonl'), readdirSync(project.root)]).toEqual([linesOf(header, ...trials), ['out.jsonl']]);
});

test('a shard replaces another shard, and never a whole run', () => {
  const shard = { header: { ...header, planned: 1, shard: { index: 1, count: 2, total: 2 } }, trials: [trials[0]] };
  const whole = linesOf(header, ...trials);
  const project = makeProject({ 'whole.jsonl': whole, 'part.jsonl': linesOf(shard.header, trials[1]) });
  expect(writeRun(project.path('whole.jsonl'), shard).kept).toBe(project.path('whole.jsonl'));
  expect(project.read('whole.jsonl')).toBe(whole);
  expect(writeRun(project.path('part.jsonl'), shard)).toEqual({ file: project.path('part.jsonl') });
});
