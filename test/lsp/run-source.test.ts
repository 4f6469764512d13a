import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startLanguageServer } from '../support/lsp';
import { CLI, makeProject, serveModel } from '../support/project';
import { refundFiles, refundsRightly } from '../support/shop';

const BELL = [{ name: 'ring_bell', description: 'Ring the bell.', inputSchema: { type: 'object', properties: {} } }];
const within = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

/** A run of the command line, started in `folder`, in a workspace that has no toolgauge.json. */
async function ranIn(folder: string, files, source: string, out?: string) {
  const project = makeProject(files);
  const { flags } = await serveModel(refundsRightly);
  const args = [CLI, 'run', source, '--probes', 'baseline', ...flags, ...(out ? ['--out', out] : [])];
  await promisify(execFile)(process.execPath, args, { cwd: project.path(folder) });
  const kept = () => `.toolgauge/runs/${readdirSync(project.path(`${folder}/.toolgauge/runs`))[0]}`;
  const file = project.path(`${folder}/${out ?? kept()}`);
  const server = await startLanguageServer(project.root);
  return { project, server, file, found: (at = file) => server.request('toolgauge/runSource', { file: at }) };
}

const SHOP = within('apps/shop', refundFiles(1));

test.each([
  ['alone', {}, undefined],
  ['beside a twin at the top', refundFiles(1), undefined],
  ['beside a twin, saved in its folder', refundFiles(1), 'out/run.jsonl'],
  ['saved beside other tools', { 'tools.json': BELL }, '../../run.jsonl'],
  ['saved beside the same tools with other cases', { ...refundFiles(0) }, '../../run.jsonl'],
])('a run made in a subfolder is of the toolset there: %s', async (_, others, out) => {
  const { server, found } = await ranIn('apps/shop', { ...SHOP, ...others }, 'tools.json', out);
  expect(await found()).toEqual({ uri: server.uriOf('apps/shop/tools.json') });
});

test.each([undefined, 'run.jsonl', '../../run.jsonl'])('it may name tools above it, saved at %s', async (out) => {
  const files = { ...SHOP, 'apps/shop/src/tools.json': BELL };
  const { server, found } = await ranIn('apps/shop/src', files, '../tools.json', out);
  expect(await found()).toEqual({ uri: server.uriOf('apps/shop/tools.json') });
});

test('it is in the history of its own toolset only', async () => {
  const { server, file } = await ranIn('apps/shop', { ...SHOP, ...refundFiles(1) }, 'tools.json');
  const history = async (name?: string) =>
    (await server.request('toolgauge/history', { selection: name && { uri: server.uriOf(name) } })).map(
      (each) => each.file,
    );
  expect([await history('apps/shop/tools.json'), await history(), await history('tools.json')]).toEqual([
    [file],
    [file],
    [],
  ]);
});

test.each([
  ['other tools at its path', { 'tools.json': BELL }],
  ['two that fit it alike', { ...within('a', refundFiles(1)), ...within('b', refundFiles(1)) }],
])('a run from elsewhere has no toolset among %s', async (_, files) => {
  const { file } = await ranIn('.', refundFiles(1), 'tools.json', 'run.jsonl');
  const server = await startLanguageServer(makeProject(files).root);
  expect(await server.request('toolgauge/runSource', { file })).toBeNull();
});
