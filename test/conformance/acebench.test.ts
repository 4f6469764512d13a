import { describe, expect, it } from 'vitest';
import { acebench } from '../../server/src/eval/suites/acebench';
import {
  ACEBENCH_CATEGORIES,
  isMultiTurn,
  isSpecialCategory,
  LANGUAGES,
} from '../../server/src/eval/suites/acebench/categories';
import { alternativesOf, findData, readRows } from '../../server/src/eval/suites/acebench/data';
import { withoutSuffix } from '../../server/src/eval/suites/acebench/normal';
import { questionOf } from '../../server/src/eval/suites/acebench/question';
import { writeCalls } from '../../server/src/eval/suites/acebench/write';
import type { Dict } from '../../server/src/base/python/value';
import { readLines } from '../../server/src/base/lines';
import { suiteVerdict } from '../../server/src/eval/suites/verdict';
import { data } from './shared';

const choice = { prompted: true };

/** Each alternative of each Normal row, given as the reply. */
function judgeExpectedAnswers() {
  const root = findData(data('acebench'));
  const normal = ACEBENCH_CATEGORIES.filter((category) => !isSpecialCategory(category));
  const rows = LANGUAGES.flatMap((language) => normal.flatMap((category) => readRows(root, language, category)));
  return rows.map((row) => ({
    name: `${row.entry.language}/${row.entry.id}`,
    category: row.entry.category,
    verdicts: alternativesOf(row.exact('groundTruth')).map((answer) => {
      const calls = [...(answer as Map<string, Dict>)].map(([key, args]): Dict => {
        const name = row.docs.some((doc) => doc.name === key) ? key : withoutSuffix(key);
        return new Map<string, string | Dict>().set('name', name).set('arguments', args);
      });
      return suiteVerdict(questionOf(row), { text: writeCalls(calls)!, calls: [], raw: null });
    }),
  }));
}

describe('ACEBench', () => {
  it('gives the official verdict and error type on every recorded row', () => {
    const file = data('acebench/verdicts.jsonl');
    const { saved } = acebench.readReplies(data('acebench'), [file], choice);
    const ours = saved.map(({ question, reply }) => {
      const { status, official } = suiteVerdict(question, reply);
      return [question.entry.id, status === 'passed', official];
    });
    expect(ours).toHaveLength(1500);
    expect(ours).toEqual(readLines(file).map(({ row }) => [row.id, row.valid, row.error_type]));
  });

  it('asks every Normal and Special row, with 50 dialogues in each multi-turn file', () => {
    for (const [language, count] of Object.entries({ en: 973, zh: 967 })) {
      const questions = acebench.questions(data('acebench'), { ...choice, language });
      expect(questions.filter(({ request }) => request.messages.length === 2)).toHaveLength(count);
      expect(new Set(questions.flatMap(({ entry }) => entry.dialogue?.id ?? [])).size).toBe(100);
    }
  });

  it('fails the expected answer where the official checker does, and passes it by its own judge', () => {
    const rows = judgeExpectedAnswers();
    const failing = rows.filter(({ verdicts }) => verdicts[0]?.status === 'failed');
    expect(failing).toHaveLength(37);
    expect(failing.filter(({ name }) => name.startsWith('en/'))).toHaveLength(29);
    expect(failing.filter(({ category }) => !isMultiTurn(category)).map(({ name }) => name)).toEqual([
      'en/normal_single_turn_parallel_function_42',
      'en/normal_preference_40',
      'zh/normal_single_turn_parallel_function_45',
      'zh/normal_single_turn_parallel_function_80',
      'zh/normal_similar_api_2',
      'zh/normal_similar_api_22',
      'zh/normal_atom_list_28',
      'zh/normal_atom_object_short_1',
    ]);
    const faulted = rows.flatMap(({ name, verdicts }) =>
      verdicts.flatMap(({ problems }) => problems.map(({ message }) => `${name}: ${message}`)),
    );
    expect(faulted).toEqual([]);
  });
});
