import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { acebench } from '../../../server/src/eval/suites/acebench';
import { PHRASES } from '../../../server/src/eval/suites/acebench/special';
import type { Question, SuiteChoice } from '../../../server/src/eval/suites/suite';
import { suiteVerdict } from '../../../server/src/eval/suites/verdict';
import { makeProject } from '../../support/project';

const SINGLE = 'normal_atom_number';
const MULTI = 'normal_multi_turn_user_adjust';
const properties = {
  city: { type: 'string' },
  nights: { type: 'number' },
  pets: { type: 'boolean' },
  tags: { type: 'array', items: { type: 'string' } },
  guests: { type: 'array', items: { type: 'object' } },
  room: { type: 'object' },
};
const doc = (name: string) => ({ name, parameters: { type: 'object', properties, required: ['city'] } });
const OSLO = { book: { city: 'Oslo' } };
const lines = (...rows: unknown[]) => rows.map((row) => JSON.stringify(row)).join('\n');

function part(category: string, answers: Record<string, unknown> = { 0: OSLO }, language = 'en') {
  const rows = Object.entries(answers).map(([suffix, truth]) => ({ id: `${category}_${suffix}`, truth }));
  const asked = { question: 'user: A room, please.', function: [doc('book'), doc('plan_2')], time: 'It is May.' };
  return {
    [`data_all/data_${language}/data_${category}.json`]: lines(...rows.map(({ id }) => ({ id, ...asked }))),
    [`data_all/data_${language}/possible_answer/data_${category}.json`]: lines(
      ...rows.map(({ id, truth }) => ({ id, ground_truth: truth })),
    ),
  };
}

const ask = (files: Record<string, string>, choice: Partial<SuiteChoice> = {}) =>
  acebench.questions(makeProject(files).root, { prompted: true, ...choice });
const question = (truth: unknown, category = SINGLE) => ask(part(category, { 0: truth }))[0]!;
const judge = (asked: Question, text: string) => suiteVerdict(asked, { text, calls: [], raw: null });

describe('the data', () => {
  const files = { ...part(SINGLE), ...part(SINGLE, undefined, 'zh'), ...part('special_irrelevant', { 0: 'No.' }) };

  it('is read from the checkout or from data_all, as far as it goes', () => {
    const project = makeProject(files);
    for (const folder of [project.root, project.path('data_all')]) {
      const asked = acebench.questions(folder, { prompted: true }).map(({ entry }) => `${entry.language}/${entry.id}`);
      expect(asked).toEqual([`en/${SINGLE}_0`, 'en/special_irrelevant_0', `zh/${SINGLE}_0`]);
    }
    expect(ask(files, { categories: ['normal'], language: 'zh' })).toHaveLength(1);
  });

  it('counts the steps of each dialogue', () => {
    const asked = ask(part(MULTI, { '1_0': OSLO, '1_1': OSLO, '11_0': OSLO }));
    expect(asked.map(({ entry }) => entry.dialogue?.steps)).toEqual([2, 2, 1]);
  });

  it.each([
    [{ categories: ['normal_atom_numbr'] }, 'Did you mean `normal_atom_number`?'],
    [{ categories: ['atom_bool'] }, 'Did you mean `normal_atom_bool`?'],
    [{ categories: ['agent_multi_step'] }, 'Agent part'],
    [{ categories: [SINGLE, MULTI] }, `no ACEBench questions of \`${MULTI}\``],
    [{ categories: ['special'], language: 'zh' }, 'of `special` in `zh`'],
    [{ language: 'fr' }, 'no language `fr`'],
  ])('refuses the choice %j', (choice, message) => {
    expect(() => ask(files, choice)).toThrow(message);
  });

  const [questions, answers] = Object.keys(part(SINGLE)) as [string, string];
  it.each([
    [{}, 'git clone'],
    [{ [questions]: part(SINGLE)[questions]! }, /lacks .*possible_answer/],
    [{ ...part(SINGLE), [answers]: '' }, /number\.json:1: `normal_atom_number_0` has no answer/],
    [{ ...part(SINGLE), [questions]: '\n{"id": "a", "question": 1}' }, ':2: `question` must be text'],
    [part(SINGLE, { 0: { book: 3 } }), ':1: `ground_truth` must give an object'],
    [part(SINGLE, { 0: { fly: {} } }), 'which `fly` is not'],
  ])('says what is wrong with damaged copy %#', (damaged, message) => {
    expect(() => ask(damaged)).toThrow(message);
  });
});

describe('the prompt', () => {
  it.each(['en', 'zh'])('is the same for each Special category in %s, and teaches every phrase', (language) => {
    const [first, ...others] = Object.keys(PHRASES).map(
      (category) => ask(part(category, { 0: { book: ['city'] } }, language))[0]!.request,
    );
    expect(others).toEqual([first, first]);
    expect(first).toMatchObject({ tools: [], prompted: false, settings: { temperature: 0.7 } });
    for (const text of [...Object.values(PHRASES), 'It is May.', "'name': 'book'"]) {
      expect(first!.messages[0]!.content).toContain(text);
    }
  });
});

describe('a Normal row', () => {
  it.each([
    [{}, "city='near O-slo'", null, 'wrong-value'],
    [{}, "city='Bergen'", 'value_error:string', 'wrong-value'],
    [{}, "'Oslo'", 'wrong_param', 'missing-required'],
    [{}, "city='Oslo', pets=True", 'addition_args', 'wrong-value'],
    [{ nights: 2 }, 'nights=2', 'lack_args', 'missing-required'],
    [{ nights: 2 }, "city='Oslo', nights=9", null, 'wrong-value'],
    [{ nights: 2 }, "city='Oslo', nights=2.0", null, null],
    [{ nights: 2 }, "city='Oslo', nights=2.5", 'type_error', 'wrong-value'],
    [{ pets: true }, "city='Oslo', pets=False", null, 'wrong-value'],
    [{ tags: [] }, "city='Oslo', tags=[]", 'type_error', null],
    [{ tags: ['a', 'b'] }, "city='Oslo', tags=['b', 'a']", 'value_error:list/tuple', 'wrong-value'],
    [{ guests: [{ age: 5 }] }, "city='Oslo', guests=[]", 'value_error:list_dict_count', 'wrong-value'],
    [{ guests: [{ age: 5 }] }, "city='Oslo', guests=[{'age': 50}]", null, 'wrong-value'],
    [{ room: { views: ['Sea'] } }, "city='Oslo', room={'views': ['sea']}", 'value_error', null],
    [{ room: { $gt: 3 } }, "city='Oslo', room={'$gt': 3}", null, null],
    [{ city: 'a]' }, "city='a]'", 'wrong_output_format', null],
  ])('that expects %j judges %s as %s, and as %s', (args, written, official, kind) => {
    const asked = question({ book: { city: 'Oslo', ...args } });
    expect(judge(asked, `[book(${written})]`)).toMatchObject({ official, kind });
  });

  it.each([
    [SINGLE, "Sure: [book(city='Oslo')].", null],
    [SINGLE, "See [1]. [book(city='Oslo')]", 'wrong_output_format'],
    [SINGLE, "<think>[1]</think>\n[book(city='Oslo')]", null],
    [SINGLE, "<think>[book(city='Oslo')]", 'wrong_output_format'],
    [SINGLE, '[]', 'wrong functions number'],
    [SINGLE, "[Book(city='Oslo')]", 'function_mismatch'],
    [MULTI, "Sure: [book(city='Oslo')].", 'wrong_output_format'],
    [MULTI, "book(city='Oslo')", 'wrong_output_format'],
    [MULTI, "book(city='Oslo'),", null],
    [MULTI, "[bo ok(city='Os\u3000lo')]", null],
  ])('of %s decodes %j as %s', (category, text, official) => {
    expect(judge(question(OSLO, category), text).official).toBe(official);
  });

  it('keeps white space for our own judge', () => {
    const asked = question({ book: { city: 'Oslo', room: { views: ['old town'] } } }, MULTI);
    const verdict = judge(asked, "[book(city='Oslo', room={'views': ['old town']})]");
    expect(verdict).toMatchObject({ official: 'value_error', kind: null });
  });

  it('tells a broken call from words', () => {
    expect(judge(question(OSLO), "[book(city='Os").kind).toBe('malformed');
    expect(judge(question(OSLO), 'Which city [or town]?').kind).toBe('no-call');
  });

  it('reads calls that a server took out of the text', () => {
    const calls = [{ id: '1', name: 'book', arguments: '{"city": "Oslo"}' }];
    expect(question(OSLO).mark({ text: '', calls, raw: null }).official).toBeNull();
  });

  it('takes a suffix for a repeat unless a function has that name, and any alternative', () => {
    const asked = question([{ plan_2: OSLO.book }, { book_1: OSLO.book, book_2: { city: 'Rome' } }]);
    expect(asked.answers?.map((calls) => calls.map(({ tool }) => tool))).toEqual([['plan_2'], ['book', 'book']]);
    expect(judge(asked, "[book(city='Rome'), book(city='Oslo')]").official).toBeNull();
    expect(judge(asked, "[plan_2(city='Oslo')]")).toMatchObject({ official: 'function_mismatch', kind: null });
  });

  it('passes the expected call whatever words stand around it', () => {
    const asked = question(OSLO);
    const words = fc.string().filter((text) => !/[[\]<]/.test(text));
    const passes = (before: string, after: string) =>
      judge(asked, `${before}[book(city='Oslo')]${after}`).official === null;
    fc.assert(fc.property(words, words, passes), { seed: 1 });
  });
});

describe('a Special row', () => {
  it.each([
    ['special_incomplete', 'Missing necessary parameters (city) for (book)', null],
    ['special_incomplete', 'Missing necessary parameters (city)', 'error_correction'],
    ['special_incomplete', 'missing necessary parameters (city) for (book)', 'error_detection'],
    ['special_error_param', 'There is incorrect value (city)', null],
    ['special_error_param', 'There is incorrect value (book)', 'error_correction'],
  ])('of %s judges %j as %s', (category, text, official) => {
    expect(judge(question({ book: ['city'] }, category), text)).toMatchObject({ official, kind: null });
  });

  it('counts a call as unwanted', () => {
    const verdict = judge(question('No.', 'special_irrelevant'), "[book(city='Oslo')]");
    expect(verdict).toMatchObject({ official: 'error_detection', kind: 'unwanted-call' });
  });
});

describe('saved replies', () => {
  const id = `${SINGLE}_0`;
  function read(name: string, text: string, choice: Partial<SuiteChoice> = {}) {
    const project = makeProject({ ...part(SINGLE), ...part(SINGLE, undefined, 'zh'), [name]: text });
    return acebench.readReplies(project.root, [project.path(name)], { prompted: true, ...choice });
  }

  it('are judged by raw, else by their calls written as Python', () => {
    const calls = '"calls": [{"name": "book", "arguments": {"nights": 5.0, "pets": true}}]';
    const { saved } = read('en.jsonl', `{"id": "${id}", "raw": "[]", ${calls}}\n{"id": "${id}", ${calls}}`);
    expect(saved.map(({ reply }) => reply.text)).toEqual(['[]', '[book(nights=5.0, pets=True)]']);
  });

  it('keep a think block, as the official checker does', () => {
    const { saved } = read('en.jsonl', lines({ id, result: "<think>[1]</think>[book(city='Oslo')]" }));
    expect(saved.map(({ question, reply }) => question.mark(reply).official)).toEqual(['wrong_output_format']);
  });

  it('take their language from the row, then the choice, then the path', () => {
    const rows = lines({ id, result: '' }, { id, result: '', language: 'en' });
    const languages = (choice = {}) =>
      read('result_zh/model/a.json', rows, choice).saved.map(({ question }) => question.entry.language);
    expect(languages()).toEqual(['zh', 'en']);
    expect(languages({ language: 'en' })).toEqual(['en', 'en']);
    expect(languages({ language: 'zh' })).toEqual(['zh']);
  });

  it('outlive NaN and a cut last line', () => {
    const whole = `{"id": "${id}", "result": "[]", "time": NaN}\n`;
    const { saved, notes } = read('en.jsonl', `${whole}{"id": "${id}", "result": "[bo`);
    expect(saved.map(({ fault }) => fault?.cause)).toEqual([undefined, 'cut-off']);
    expect(notes).toEqual([expect.stringContaining('en.jsonl:2: This line is cut off')]);
    expect(read('en.jsonl', `${whole}{"id": "norm`)).toMatchObject({ saved: [{}], lost: 1 });
  });

  it('say what was left out', () => {
    const rows = lines({ id, text: '' }, { id: 'agent_multi_step_0' }, { id: 'special_incomplete_0', text: '' });
    expect(read('en.jsonl', rows, { categories: ['normal'] }).notes).toEqual([
      expect.stringContaining('1 row of the Agent part'),
      expect.stringContaining('1 row of other categories'),
    ]);
  });

  it.each([
    [{ id, result: '' }, /a\.jsonl:1: .*--language/],
    [{ id: `${SINGLE}_7`, language: 'en', result: '' }, 'no question `normal_atom_number_7`'],
    [{ id: 'simple_0', result: '' }, 'not the id of an ACEBench question'],
    [{ id, language: 'en' }, 'A reply needs `raw`'],
    [{ id, language: 'en', calls: [3] }, '`calls` must be'],
  ])('refuse %j', (row, message) => {
    expect(() => read('a.jsonl', lines(row))).toThrow(message);
  });
});
