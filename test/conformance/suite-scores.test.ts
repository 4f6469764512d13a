import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { summarizeSuite } from '../../server/src/eval/results/suite';
import { suiteRun } from '../unit/summary/suite-runs';
import { trial } from '../unit/summary/runs';
import { data } from './shared';

const rowsOf = (file: string) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('the scores of a recorded BFCL V4 run are those of its score files', () => {
  const folder = data('bfcl/recorded/glyphh-ada-1.1');
  const recorded = Object.fromEntries(
    readdirSync(join(folder, 'score')).map((name) => [
      name.replace(/^BFCL_v4_|_score\.json$/g, ''),
      rowsOf(join(folder, 'score', name))[0],
    ]),
  );
  const trials = rowsOf(join(folder, 'verdicts.jsonl')).map(({ id, category, valid, error_type }) =>
    trial(id, { entry: { id, category }, status: valid ? 'passed' : 'failed', official: error_type }),
  );
  const { categories, groups } = summarizeSuite(suiteRun({ name: 'bfcl' }, trials))!;

  expect(categories).toHaveLength(Object.keys(recorded).length);
  for (const { category, rate, n } of categories)
    expect([rate, n]).toEqual([expect.closeTo(recorded[category].accuracy, 9), recorded[category].total_count]);
  const live = ['simple', 'multiple', 'parallel', 'parallel_multiple'].map((name) => recorded[`live_${name}`]);
  const total = (key: string) => live.reduce((count, each) => count + each[key], 0);
  expect(groups[1]?.rate).toBeCloseTo(total('correct_count') / total('total_count'), 9);
});
