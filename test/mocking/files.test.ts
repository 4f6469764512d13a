import { accessSync, chmodSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { readText, replaceText, withFile } from '../../server/src/base/files';

vi.mock('node:fs', { spy: true });

const folder = mkdtempSync(join(tmpdir(), 'toolgauge-files-'));
const path = join(folder, 'tools.yaml');
afterAll(() => rmSync(folder, { recursive: true }));

const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16 LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
};

test.each(Object.entries(ENCODINGS))('%s is read, and stays so when it is replaced', (_, encode) => {
  const texts = fc.string({ unit: 'binary' }).map((text) => `# \uFFFD ${text}`);
  fc.assert(
    fc.property(texts, texts, (before, after) => {
      writeFileSync(path, encode(before));
      expect(readText(path)).toBe(before);
      replaceText(path, after);
      expect(readFileSync(path)).toEqual(encode(after));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test.each([
  ['Latin-1', Buffer.from('a\ncafé\n', 'latin1'), 2],
  ['half a surrogate pair', Buffer.from('\uFEFFa\n\n\uD83D!', 'utf16le'), 3],
  ['UTF-16 that is cut short', ENCODINGS['UTF-16 LE']('abc').subarray(0, -1), 1],
  ['UTF-16 without a mark', Buffer.from('name: a', 'utf16le'), 1],
  ['UTF-32', Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), 1],
])('%s is refused with its line', (_, bytes, line) => {
  writeFileSync(path, bytes);
  expect(() => readText(path)).toThrow(`line ${line} is not UTF-8`);
});

test.skipIf(process.platform === 'win32').each([0o666, 0o775, 0o600])('the mode %d outlasts a write', (mode) => {
  writeFileSync(path, 'a');
  chmodSync(path, mode);
  replaceText(path, 'b');
  expect(statSync(path).mode & 0o7777).toBe(mode);
});

test.each(['ENOENT', 'EACCES', 'EROFS'])('%s from a write below a read-only folder names that folder', (code) => {
  const fail = () => {
    throw Object.assign(new Error(code), { code });
  };
  vi.mocked(accessSync).mockImplementationOnce(fail);
  expect(() => withFile('write', join(folder, '.toolgauge', 'runs'), fail)).toThrow(`folder ${folder} is read-only`);
});

test('a missing folder is not called read-only', () => {
  expect(() => replaceText(join(folder, 'missing', 'a.yaml'), '')).toThrow('there is no such file or folder');
});
