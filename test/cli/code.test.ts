import { expect, test } from 'vitest';
import { PARTIAL_TOOL, PYTHON_SHOP, TYPESCRIPT_SHOP } from '../support/code-shop';
import { makeProject, serveModel } from '../support/project';
import { call } from '../support/scripted-server';

async function findings(files: Record<string, unknown>, ...args: string[]) {
  const { files: linted } = (await makeProject(files).cli('lint', '.', '--format', 'json', ...args)).json();
  return linted
    .flatMap(({ path, findings }) => findings.map(({ rule, range }) => `${path}:${range.start.line + 1} ${rule}`))
    .sort();
}

test('the files of a package are one toolset, and a finding is in the file that holds its cause', async () => {
  expect(await findings(TYPESCRIPT_SHOP)).toEqual([
    'src/fields.ts:4 missing-parameter-description',
    'src/tracking.ts:4 confusable-tools',
  ]);
});

test('tests, built copies and other servers of a package are not mixed in', async () => {
  const copies = { 'dist/server.py': PYTHON_SHOP, 'tests/test_server.py': PYTHON_SHOP };
  expect(await findings({ 'a.py': PYTHON_SHOP, 'b.py': PYTHON_SHOP, ...copies })).toEqual([
    'a.py:8 missing-parameter-description',
    'b.py:8 missing-parameter-description',
  ]);
});

test.each([
  ['on its line', PYTHON_SHOP.replace('float,', 'float,  # toolgauge-ignore missing-parameter-description'), 0],
  [
    'above the tool',
    PYTHON_SHOP.replace(
      '@mcp',
      '# toolgauge-ignore missing-parameter-description\n# toolgauge-ignore loose-number\n@mcp',
    ),
    0,
  ],
  ['for another rule', PYTHON_SHOP.replace('@mcp', '# toolgauge-ignore loose-number\n@mcp'), 1],
])('a comment %s', async (_, source, count) => {
  expect(await findings({ 'server.py': source })).toHaveLength(count);
});

test('what cannot be resolved raises no finding, and a run says that the definition is partial', async () => {
  expect(await findings({ 'box.ts': PARTIAL_TOOL })).toEqual([]);
  const model = await serveModel(() => call('pack_box', { label: 'A', gift: true }));
  const cases = { cases: [{ id: 'a', user: 'Pack A', expect: [{ tool: 'pack_box', args: { label: 'A' } }] }] };
  const result = await makeProject({ 'box.ts': PARTIAL_TOOL, 'box.cases.yaml': cases }).cli(
    'run',
    'box.ts',
    ...model.flags,
    '--format',
    'json',
  );
  expect(result.stderr).toMatch(/partial definition of pack_box.*--mcp/);
  expect(result.json()).toMatchObject({ partial: ['pack_box'], counts: { failed: 0 } });
});
