import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, ROOT } from '../support/project';

const example = (name: string) => join(ROOT, 'examples/bike-shop', name);

test('the recorded run, a sample of format version 1, opens whole', async () => {
  const report = (await makeProject().cli('report', example('recorded-run.jsonl'), '--format', 'json')).json();
  expect(report).toMatchObject({
    model: expect.stringContaining('SmolLM2'),
    complete: true,
    gates: { accuracy: { n: 5, rate: 0.2 } },
  });
  expect(report.trials).toHaveLength(20);
});

test("the example's cases fit its tools", async () => {
  expect((await makeProject().cli('run', example('tools.json'), '--dry-run')).stdout).toMatch(/^9 cases: 44 requests/);
});

test.each([
  ['cut off in its last line', (text: string) => text.slice(0, -20), 3, /^$/],
  ['damaged', (text: string) => text.replace('\n{', '\n{{'), 2, /run\.jsonl:2: This line is damaged/],
  ['from a later version', (text: string) => text.replace(/"version":\d+/, '"version":99'), 2, /Update Toolgauge/],
])('a run file that is %s', async (_, change, code, message) => {
  const project = makeProject({ 'run.jsonl': change(readFileSync(example('recorded-run.jsonl'), 'utf8')) });
  expect(await project.cli('report', 'run.jsonl')).toMatchObject({ code, stderr: expect.stringMatching(message) });
});
