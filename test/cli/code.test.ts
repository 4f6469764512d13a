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

test('a mistyped comment suppresses nothing', async () => {
  const comments = [
    '# toolgauge-ignore-next-line',
    '# toolgauge-ignore syntax',
    '# toolgauge-ignore: loose-number',
  ].join('\n');
  expect(await findings({ 'server.py': PYTHON_SHOP.replace('@mcp', `${comments}\n@mcp`) })).toHaveLength(1);
});

test('among tools, build and test are subjects; and tools of a drawing program are none', async () => {
  const paint =
    "editor.tool('brush', { size: 3 }, () => {});\neditor.registerTool('pen', { icon: 'p', schema2: 1 }, () => {});";
  expect(
    await findings({
      'a/package.json': {},
      'a/tools/build/x.py': PYTHON_SHOP,
      'b/package.json': {},
      'b/tools/test_plans.py': PYTHON_SHOP,
      'paint.ts': paint,
    }),
  ).toHaveLength(2);
});

test('a run says that a tool with a computed name is left out', async () => {
  const computed = `${TYPESCRIPT_SHOP['src/tracking.ts']}server.registerTool(\`\${process.env.PREFIX}_list\`, { description: 'List.' }, handle);`;
  expect((await makeProject({ 'a.ts': computed }).cli('run', 'a.ts', '--dry-run')).stderr).toContain(
    '1 tool with a computed name',
  );
});

test('--fix changes a literal in the tool, and leaves a constant that other code may use', async () => {
  const source = `const SIZE = '3';
export const tools = [{ name: 'pad', description: 'Add zeros in front.', inputSchema: { type: 'object', properties: { a: { type: 'integer', default: SIZE }, b: { type: 'float' } } } }];`;
  const project = makeProject({ 'a.ts': source });
  await project.cli('lint', 'a.ts', '--fix');
  expect(project.read('a.ts')).toBe(source.replace('float', 'number'));
});
