import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { addToCaseFile } from '../../../server/src/eval/cases/write';
import { NOW } from './drafting';

const folder = mkdtempSync(join(tmpdir(), 'toolgauge-'));
afterAll(() => rmSync(folder, { recursive: true }));

const FILES = [
  '# Only a comment',
  '\uFEFFsystem:   \'Be brief\'\r\ncases:\r\n- id: a   # mine\r\n  user: "Hi"\r\n  expect: [ ]\r\n',
  'cases:\n      -   id: a\n          expect: []\n          user: |+\n            Hi\n\n# Kept\nparaphrases:\n    Old: [ Aged ]',
  'cases:\n  - &a {id: a, user: Hi, expect: []} # mine\n  # - id: b\n\nrequest: {}\n...\n',
  'cases: [ {id: a, user: Hi, expect: []} ]\nparaphrases: {Old: [Aged]}\n',
  'cases:   # none yet\nsystem: Hi\n',
  '  system: Hi\n  cases:',
  '{"cases": []}',
];

function toppedUp(written: string, text: string) {
  const path = join(folder, 'tools.cases.yaml');
  writeFileSync(path, written);
  const added = { id: 'new', user: text, expect: [{ tool: 'ring', args: { text } }] };
  addToCaseFile(path, { now: NOW, cases: [added], paraphrases: { [`${text}.`]: [text] } });
  const result = readFileSync(path, 'utf8');
  const before = parse(written) ?? {};
  expect(parse(result)).toEqual({
    ...before,
    now: NOW,
    cases: [...(before.cases ?? []), added],
    paraphrases: { ...before.paraphrases, [`${text}.`]: [text] },
  });
  return result;
}

test('topping up only inserts, whatever the layout and the new text', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1 :#-"\'\n\t{[&*é钟'), minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(fc.constantFrom(...FILES), text, (written, added) => {
      const result = toppedUp(written, added);
      let at = 0;
      for (const character of written) expect((at = result.indexOf(character, at) + 1)).toBeGreaterThan(0);
      if (written.includes('\r')) expect(result).not.toMatch(/[^\r]\n/);
    }),
    { seed: 1, numRuns: 80 },
  );
});

test('an empty list gives way to a block, and keeps its comment', () => {
  expect(toppedUp('cases: [] # soon\n', 'Hi')).toMatch(/^cases: # soon\n {2}- id: new\n/);
});
