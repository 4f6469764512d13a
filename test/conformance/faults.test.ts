import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lintFile } from '../../server/src/lint/engine';
import { DEFAULT_SETTINGS } from '../../server/src/lint/settings';
import { SourceFile } from '../../server/src/base/syntax/source';
import { ToolReader } from '../../server/src/tools/readers/read';
import { data } from './shared';

const names = readdirSync(data('faults')).filter((name) => name.endsWith('.json'));

test.each(names)('%s is flagged at its pointer, and its repair gets no warning', (name) => {
  const { target, severity, pointer, bad, good } = JSON.parse(readFileSync(data(`faults/${name}`), 'utf8'));
  const lint = (file) =>
    lintFile(new ToolReader().read(new SourceFile('tools.json', JSON.stringify(file, null, 2))), {
      ...DEFAULT_SETTINGS,
      targets: [target],
    });
  const levelsAt = (file) =>
    lint(file)
      .filter((finding) => finding.pointer === pointer)
      .map((finding) => finding.severity);

  expect(levelsAt(bad)).toContainEqual(expect.stringMatching(severity === 'error' ? /error/ : /warning|info/));
  if (severity !== 'error') expect(lint(bad).map((finding) => finding.severity)).not.toContain('error');
  expect(levelsAt(good)).toEqual([]);
  expect(
    lint(good)
      .filter((finding) => /error|warning/.test(finding.severity))
      .map((finding) => finding.message),
  ).toEqual([]);
});
