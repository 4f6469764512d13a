import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../server/src/base/files';
import { withParameter } from '../support/lint';
import { startLanguageServer } from '../support/lsp';
import { makeProject } from '../support/project';

const range = (length: number) => Array.from({ length }, (_, index) => index);
const ref = (name: string | number) => ({ $ref: `#/$defs/${name}` });
/** Its `required` is wrong, so an answer shows that the tool was linted. */
const json = (schema: object, more = {}) => JSON.stringify(withParameter(schema, { required: ['absent'], ...more }));
const LINTED = /absent/;

const runaway = (n: number) => ({ type: 'string', pattern: `^(a+)+${n}$`, default: 'a'.repeat(50) });
const doubling = (keyword: string) => ({
  $defs: Object.fromEntries(
    range(41).map((n) => [n, n < 40 ? { [keyword]: [ref(n + 1), ref(n + 1)] } : { type: 'string' }]),
  ),
});

const INPUTS: [string, string, () => string, RegExp][] = [
  ['a circle of references', 'json', () => json({ ...ref('a'), default: 1 }, { $defs: { a: ref('a') } }), LINTED],
  ['references that double', 'json', () => json({ ...ref(0), default: 1 }, doubling('anyOf')), LINTED],
  ['references that all apply', 'json', () => json({ ...ref(0), default: 'a' }, doubling('allOf')), LINTED],
  [
    'many catastrophic patterns',
    'json',
    () => json({ type: 'object', properties: Object.fromEntries(range(300).map((n) => [`p${n}`, runaway(n)])) }),
    LINTED,
  ],
  ['a huge enum', 'json', () => json({ type: 'string', enum: range(200_000).map((n) => `v${n}`) }), LINTED],
  ['a huge description', 'json', () => json({ type: 'string', description: 'Say it again. '.repeat(2e5) }), LINTED],
  ['a huge word', 'json', () => json({ type: 'string', description: 'a'.repeat(1e6) }), LINTED],
  ['deep JSON', 'json', () => `{"inputSchema": ${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}}`, /levels deep/],
  ['deep YAML', 'yaml', () => `inputSchema:\n${'- '.repeat(10_000)}a`, /levels deep/],
  [
    'alias blow-up',
    'yaml',
    () => ['inputSchema: &a0 [x, x]', ...range(40).map((n) => `a${n}: &a${n + 1} [*a${n}, *a${n}]`)].join('\n'),
    /aliases/,
  ],
  ['a huge YAML value', 'yaml', () => `inputSchema: [${'1,'.repeat(5e6)}]`, /the limit is/],
];

test.each(INPUTS)('%s gets an answer, and the server lives on', async (_, extension, make, answer) => {
  const [name, text] = [`tools.${extension}`, make()];
  const project = makeProject({ [name]: text });
  const { stdout, stderr } = await project.cli('lint', name);
  expect(stdout + stderr).toMatch(answer);
  expect(stdout + stderr).not.toMatch(/could not check|is a bug/);

  const server = await startLanguageServer(project.root);
  expect(JSON.stringify(await (await server.open(name, text)).diagnostics())).toMatch(answer);
  expect(JSON.stringify(await (await server.open('next.json', json({}))).diagnostics())).toMatch(LINTED);
});

test('a file past the size limit is refused', async () => {
  const project = makeProject({ 'tools.json': json({}) });
  truncateSync(project.path('tools.json'), 200 * 1024 * 1024);
  expect(await project.cli('lint', 'tools.json')).toMatchObject({ code: 2, stderr: expect.stringMatching(/limit/) });

  const server = await startLanguageServer(project.root);
  const document = await server.open('tools.json', json({}).padEnd(MAX_FILE_BYTES + 1));
  expect(await document.diagnostics()).toMatchObject([{ message: expect.stringMatching(/over the limit/) }]);
});

test('a remote reference is never fetched', async () => {
  let requests = 0;
  const host = createServer((_, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
  onTestFinished(() => void host.close());
  await once(host, 'listening');
  const url = `http://127.0.0.1:${(host.address() as AddressInfo).port}/schema.json`;
  const project = makeProject({ 'tools.json': json({ $ref: url, default: 1 }, { $schema: url }) });
  expect((await project.cli('lint', 'tools.json')).stdout).toMatch(LINTED);
  expect((await project.cli('tools', 'tools.json', '--as', 'openai-strict')).code).toBe(0);
  expect(requests).toBe(0);
});
