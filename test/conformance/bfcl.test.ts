import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bfcl } from '../../server/src/eval/suites/bfcl';
import { data } from './shared';

const QWEN = 'Qwen_Qwen3-8B-FC';
const LLAMA = 'meta-llama_Llama-3.1-8B-Instruct-FC';
const GLYPHH = 'glyphh-ada-1.1';

const officialIn = (file: string) =>
  readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((row) => `${row.id} ${row.valid ? null : row.error_type}`);

function judge(files: string[]) {
  const { saved, notes } = bfcl.readReplies(data('bfcl'), files, { prompted: false });
  return { notes, ours: saved.map(({ question, reply }) => `${question.entry.id} ${question.mark(reply).official}`) };
}

test.each([
  ['verdicts.jsonl', 3000],
  [`recorded/${QWEN}/verdicts.jsonl`, 3630],
  [`recorded/${LLAMA}/verdicts.jsonl`, 3630],
  [`recorded/${GLYPHH}/verdicts.jsonl`, 3625],
])('verdict and error type are the official ones on every row of %s', (name, rows) => {
  const file = data(`bfcl/${name}`);
  const { ours } = judge([file]);
  expect(ours).toHaveLength(rows);
  expect(officialIn(file).filter((verdict, index) => verdict !== ours[index])).toEqual([]);
});

test.each([
  [QWEN, 1],
  [LLAMA, 1],
  [GLYPHH, 0],
])('the result files of %s get the recorded verdicts', (model, noteCount) => {
  const folder = data(`bfcl/recorded/${model}/result`);
  const { ours, notes } = judge(readdirSync(folder).map((file) => join(folder, file)));
  const given = new Set(ours);
  expect(officialIn(data(`bfcl/recorded/${model}/verdicts.jsonl`)).filter((each) => !given.has(each))).toEqual([]);
  expect(notes).toHaveLength(noteCount);
});

test.each([false, true])('every case can be asked (prompted: %s)', (prompted) => {
  const questions = bfcl.questions(data('bfcl'), { prompted });
  expect(questions).toHaveLength(3641);
  const faulty = questions.filter(({ request, tools, answers = [] }) => {
    const names = tools.map(({ name }) => name);
    const sent = prompted
      ? names.every((name) => String(request.messages[0]?.content).includes(name))
      : request.tools.every(({ name }, index) => /^[\w-]+$/.test(name) && name === names[index]);
    return !sent || answers.flat().some(({ tool }) => !names.includes(tool));
  });
  expect(faulty.map(({ entry }) => entry.id)).toEqual([]);
});

test('format sensitivity asks 200 cases in 26 ways', () => {
  const questions = bfcl.questions(data('bfcl'), { categories: ['format_sensitivity'], prompted: false });
  expect(questions).toHaveLength(5200);
  expect(new Set(questions.map(({ variant }) => variant)).size).toBe(26);
  expect(new Set(questions.map(({ tools }) => tools)).size).toBe(200);
});
