import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isLocked } from '../../../server/src/run/lock';
import { RUN_FILE_VERSION, type RunHeader, type TrialRecord } from '../../../server/src/run/record';
import { RunWriter, writeRun } from '../../../server/src/run/write';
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
