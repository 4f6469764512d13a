import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject, ROOT } from '../support/project';

// What each released version stored and printed. These files never change: a new format gets a new folder.
const FORMATS = join(ROOT, 'test/fixtures/formats');
const JSON_FORMAT = ['--format', 'json'];

describe.each(readdirSync(FORMATS))('files of format %s', (version) => {
  const runs = readdirSync(join(FORMATS, version, 'runs')).filter((name) => name.endsWith('.report.json'));
  const stored = () => {
    const project = makeProject();
    cpSync(join(FORMATS, version), project.root, { recursive: true });
    return project;
  };

  test('the config, the cases and the scenarios open with every case', async () => {
    const project = stored();
    const planned = await project.cli('run', 'desk', '--dry-run', ...JSON_FORMAT);
    expect(planned).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/\.(json|yaml):\d/) });
    expect(planned.json()).toMatchObject(JSON.parse(project.read('plan.json')));
  });

  test('every rule id is still known', async () => {
    const project = stored();
    const ids = project.read('rule-ids.txt').trim().split('\n');
    project.write('toolgauge.json', { rules: Object.fromEntries(ids.map((id) => [id, 'off'])) });
    expect(await project.cli('lint', 'tools.json')).toMatchObject({ code: 0, stderr: '' });
  });

  test.each(runs)('the run gives every key and value of %s', async (name) => {
    const project = stored();
    const stem = name.replace('.report.json', '');
    const files = readdirSync(project.path('runs')).filter((each) => each.startsWith(stem) && each.endsWith('.jsonl'));
    const report = await project.cli('report', ...files.map((each) => `runs/${each}`), ...JSON_FORMAT);
    expect(report.json()).toMatchObject(JSON.parse(project.read(`runs/${name}`)));
  });
});
