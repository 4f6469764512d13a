import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ReplyCache } from '../../../server/src/eval/runner/cache';
import { makeProject } from '../../support/project';

const request = (content: string) => ({ messages: [{ role: 'user' as const, content }], tools: [] });
const cacheIn = (root: string) => new ReplyCache(root, 'model', 'use');
const ask = (cache: ReplyCache, content: string) =>
  cache.answer(request(content), 0, async () => ({ reply: { text: content, calls: [], raw: null }, latencyMs: 1 }));

beforeEach(() => void vi.stubEnv('TOOLGAUGE_CACHE', makeProject().root));
afterEach(() => void vi.unstubAllEnvs());

test('a reply is reused only if an earlier command got it', async () => {
  const { root } = makeProject();
  const cache = cacheIn(root);
  expect(await ask(cache, 'a')).not.toHaveProperty('cached');
  expect(await ask(cache, 'a')).toMatchObject({ cached: true, reused: false });
  expect(await ask(cacheIn(root), 'a')).toMatchObject({ cached: true, reused: true });
});

test('a cache that came from another folder or another user answers nothing', async () => {
  const [own, clone] = [makeProject(), makeProject()];
  await ask(cacheIn(own.root), 'a');
  cpSync(own.root, clone.root, { recursive: true });
  expect([own, clone].map(({ root }) => cacheIn(root).has(request('a'), 0))).toEqual([true, false]);
  vi.stubEnv('TOOLGAUGE_CACHE', makeProject().root);
  expect(await ask(cacheIn(own.root), 'a')).not.toHaveProperty('cached');
});

test('a true reply cannot be moved under another request', async () => {
  const project = makeProject();
  for (const content of ['a', 'b']) await ask(cacheIn(project.root), content);
  const shelf = `.toolgauge/cache/${readdirSync(project.path('.toolgauge/cache'))[0]}`;
  const [a, b] = project.read(shelf).trim().split('\n');
  project.write(shelf, b.slice(0, 32) + a.slice(32));
  expect(await ask(cacheIn(project.root), 'b')).toMatchObject({ reply: { text: 'b' } });
});

test('a shelf that becomes a link out of the cache during a run is no longer written to', async () => {
  const project = makeProject({ 'build.sh': '' });
  const cache = cacheIn(project.root);
  for (const content of ['a', 'b', 'c']) await ask(cache, content);
  const shelf = project.path(`.toolgauge/cache/${readdirSync(project.path('.toolgauge/cache'))[0]}`);
  rmSync(shelf);
  symlinkSync(project.path('build.sh'), shelf);
  for (const content of ['d', 'e']) await ask(cache, content);
  expect(project.read('build.sh')).toBe('');
});

test('where no secret can be kept, the model is asked', async () => {
  const project = makeProject({ file: '' });
  vi.stubEnv('TOOLGAUGE_CACHE', project.path('file'));
  await ask(cacheIn(project.root), 'a');
  expect(await ask(cacheIn(project.root), 'a')).not.toHaveProperty('cached');
});

test('a fresh run that stopped early goes on from its own replies, and from no older one', async () => {
  const { root } = makeProject();
  const clock = vi.spyOn(Date, 'now');
  const since = Date.now();
  clock.mockReturnValue(since - 1);
  for (const content of ['a', 'b']) await ask(cacheIn(root), content);
  clock.mockRestore();
  await ask(new ReplyCache(root, 'model', 'refresh'), 'a');

  const rest = new ReplyCache(root, 'model', { since });
  expect(['a', 'b'].map((content) => rest.has(request(content), 0))).toEqual([true, false]);
  expect(await ask(rest, 'a')).toMatchObject({ cached: true });
  expect(await ask(rest, 'b')).not.toHaveProperty('cached');
});
