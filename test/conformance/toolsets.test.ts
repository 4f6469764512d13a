import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { caseFromSchema } from '../../server/src/eval/drafting/from-schema';
import { argumentProblems } from '../../server/src/eval/verdicts/arguments';
import { loadToolFiles } from '../../server/src/tools/search/load';
import { definitionOf } from '../../server/src/tools/portable';
import { makeProject } from '../support/project';
import { data } from './shared';

const listed = [
  ...readFileSync(data('toolsets/SOURCES.md'), 'utf8').matchAll(/^\| (\S+\.(?:json|yaml)) \|.*\| (\d+)[^|]*\|$/gm),
]
  .map(([, name, count]) => ({ name, count: Number(count) }))
  // Its tools are not described in JSON Schema.
  .filter(({ name }) => name !== 'swe-agent-browser.yaml');

test('SOURCES.md lists every file', () => {
  expect(listed).toHaveLength(readdirSync(data('toolsets')).length - 2);
});

test.each(listed)('$name has $count tools and no error', async ({ name, count }) => {
  const [file] = (await makeProject().cli('lint', data(`toolsets/${name}`), '--format', 'json')).json().files;
  expect(file.tools).toBe(count);
  expect(file.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
});

test.each([...readdirSync(data('not-tools')).map((name) => `not-tools/${name}`), 'toolsets/swe-agent-browser.yaml'])(
  '%s gets nothing',
  async (path) => {
    expect((await makeProject().cli('lint', data(path), '--format', 'json')).json().files).toMatchObject([
      { tools: 0, findings: [] },
    ]);
  },
);

test('every real tool can be judged, and passes the case derived from its schema', async () => {
  for (const { spec } of (await loadToolFiles([data('toolsets')])).files.flatMap((file) => file.tools)) {
    const tool = definitionOf(spec);
    const { args = {} } = caseFromSchema(tool).expect[0];
    const open = Object.keys(args).filter((name) => args[name]?.$any);
    const problems = argumentProblems(tool.parameters, args).filter(
      ({ parameter }) => !open.includes(parameter.split('/')[1]),
    );
    expect(problems, tool.name).toEqual([]);
  }
});
