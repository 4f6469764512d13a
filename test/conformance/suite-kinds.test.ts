import { describe, expect, test } from 'vitest';
import { readLines } from '../../server/src/base/lines';
import { acebench } from '../../server/src/eval/suites/acebench';
import { bfcl } from '../../server/src/eval/suites/bfcl';
import { suiteVerdict } from '../../server/src/eval/suites/verdict';
import { data } from './shared';

const MODELS = ['Qwen_Qwen3-8B-FC', 'meta-llama_Llama-3.1-8B-Instruct-FC', 'glyphh-ada-1.1'];
const SUITES = { bfcl, acebench };

function judged(suite, file) {
  const path = data(`${suite}/${file}`);
  const rows = readLines(path);
  return SUITES[suite]
    .readReplies(data(suite), [path], { prompted: false })
    .saved.map(({ question, reply }, index) => ({
      id: question.entry.id,
      mutation: rows[index].row.mutation,
      ...suiteVerdict(question, reply),
    }));
}

const named = (trials) => trials.map(({ id, official, kind, note }) => `${id}: ${official}, ${kind}, ${note}`);

/** Official errors that leave little doubt of our kind. */
const KINDS_OF = [
  [/^irrelevance_error/, ['unwanted-call']],
  [/wrong_count$|^wrong functions number/, ['no-call', 'wrong-count', 'unknown-tool']],
  [/wrong_func_name$|^function_mismatch/, ['wrong-tool', 'unknown-tool']],
  [/^type_error:j/, ['type-coercion', 'schema-violation', 'unknown-parameter']],
];

function expectSound(trials) {
  expect(named(trials.filter(({ status, official }) => (status === 'passed') !== (official === null)))).toEqual([]);
  // A note stands exactly where the two verdicts differ.
  const differ = ({ status, kind }) => (status === 'passed') !== (kind === null);
  expect(named(trials.filter((trial) => differ(trial) !== Boolean(trial.note)))).toEqual([]);
  expect(named(trials.filter(({ kind, problems }) => kind !== (problems[0]?.kind ?? null)))).toEqual([]);
  for (const [error, kinds] of KINDS_OF) {
    expect(named(trials.filter(({ official, kind }) => error.test(official) && !kinds.includes(kind)))).toEqual([]);
  }
}

test.each(MODELS)("%s's failures get a kind, but for a few that fail by a known quirk", (model) => {
  const trials = judged('bfcl', `recorded/${model}/verdicts.jsonl`);
  expectSound(trials);
  const failures = trials.filter(({ status }) => status === 'failed');
  const quirks = failures.filter(({ kind }) => kind === null);
  expect(failures.length).toBeGreaterThan(500);
  expect(quirks.length / failures.length).toBeLessThan(0.04);
  const known = /`5` from `5.0`|its default|source text spells|no value at all/;
  expect(named(quirks.filter(({ note }) => !known.test(note)))).toEqual([]);
});

describe.each(['bfcl', 'acebench'])("%s's altered answers", (suite) => {
  let all;
  const trials = () => (all ??= judged(suite, 'verdicts.jsonl'));

  test('have a note wherever our verdict differs', () => {
    expectSound(trials());
  });

  test('get no kind where they are an official answer that passes', () => {
    const right = trials().filter(({ mutation, status }) => mutation.startsWith('correct') && status === 'passed');
    expect(right.length).toBeGreaterThan(200);
    expect(named(right.filter(({ kind }) => kind !== null))).toEqual([]);
  });

  test('get a kind for a wrong number, whatever the official verdict', () => {
    const wrong = trials().filter(({ mutation }) => mutation === 'wrong_number');
    expect(wrong.length).toBeGreaterThan(20);
    expect(named(wrong.filter(({ kind }) => kind === null))).toEqual([]);
  });
});
