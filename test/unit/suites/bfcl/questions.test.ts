import { expect, test } from 'vitest';
import { bfcl } from '../../../../server/src/eval/suites/bfcl';
import { makeProject } from '../../../support/project';
import { BAKE, jsonLines, makeData, row } from './made-up';

const ask = (category: string, prompted = false) =>
  bfcl.questions(makeData().root, { categories: [category], prompted });

function official(category: string, written: string[], name = 'oven_bake', rest = {}) {
  const calls = written.map((args) => ({ id: 'a', name, arguments: args }));
  return ask(category)[0].mark({ text: '', calls, raw: {}, ...rest }).official;
}

test.each(['', 'bfcl_eval/data/', 'berkeley-function-call-leaderboard/bfcl_eval/data/'])(
  'runs the categories that it finds under "%s"',
  (under) => {
    const questions = bfcl.questions(makeData({}, under).root, { prompted: false });
    expect(questions.map(({ entry }) => entry.category).join()).toBe(
      'simple_python,simple_java,parallel,irrelevance,live_relevance',
    );
  },
);

test('a wrong folder is told how to get the data', () => {
  expect(() => bfcl.questions(makeProject().root, { prompted: false })).toThrow(/holds no BFCL V4 data.*git clone/);
});

test.each([
  [{ categories: ['paralel'] }, 'Did you mean `parallel`?'],
  [{ categories: ['multi_turn_base'] }, 'multi-turn and agentic'],
  [{ categories: ['multiple'] }, 'lacks BFCL_v4_multiple.json'],
  [{ language: 'en' }, 'no choice of language'],
])('refuses %j', (choice, message) => {
  expect(() => bfcl.questions(makeData().root, { prompted: false, ...choice })).toThrow(message);
});

test.each([
  [
    'BFCL_v4_parallel.json',
    jsonLines(row('parallel_0', BAKE), row('parallel_1', BAKE)),
    ':2: `parallel_1` has no answer',
  ],
  ['BFCL_v4_parallel.json', jsonLines(row('parallel_0', {})), ':1: `function` must be'],
  ['BFCL_v4_parallel.json', '\n{"id": "par', ':2: Each line'],
  [
    'possible_answer/BFCL_v4_parallel.json',
    '{"id": "parallel_0", "ground_truth": [{"f": {"a": 1}}]}',
    ':1: `ground_truth`',
  ],
])('names the damaged line of %s', (file, text, message) => {
  expect(() => bfcl.questions(makeData({ [file]: text }).root, { prompted: false })).toThrow(message);
});

test('native tools have JSON types and no dots', () => {
  const { tools, settings } = ask('simple_python')[0].request;
  expect(settings).toEqual({ temperature: 0.001 });
  expect(tools[0]).toMatchObject({
    name: 'oven_bake',
    description: expect.stringContaining('Python'),
    parameters: {
      type: 'object',
      properties: {
        heat: { type: 'number', format: 'float' },
        fan: { type: 'object', properties: { mode: { type: 'string' } } },
        steps: { items: { type: 'object' } },
      },
    },
  });
});

test('a Java parameter is a string that names its type', () => {
  expect(ask('simple_java')[0].request.tools[0].parameters.properties).toEqual({
    trays: { type: 'string', description: expect.stringMatching(/ArrayList.*long/) },
  });
});

test.each([
  ['{"minutes": 5, "heat": 180, "dish": "RYE-bread", "fan": {"mode": "Low"}, "steps": [{"act": "turn"}]}', null],
  ['{"minutes": 5.0}', 'type_error:simple'],
  ['{"minutes": 6}', 'value_error:others'],
  ['{}', 'simple_function_checker:missing_required'],
  ['{"minutes": 5, "constructor": 1}', 'simple_function_checker:unexpected_param'],
  ['{"minutes": 5, "dish": "rye\\tbread"}', 'value_error:string'],
  ['{"minutes": 5, "racks": [2, 1]}', 'value_error:list/tuple'],
  ['{"minutes": 5, "fan": {}}', 'value_error:dict_key'],
  ['{"minutes": 5, "fan": {"mode": "high"}}', 'value_error:dict_value'],
  ['{"minutes": 5, "steps": [{}, {}]}', 'value_error:list_dict_count'],
  ['{"minutes": 5, "steps": ["turn"]}', 'type_error:nested'],
  ['{"minutes": 5', 'ast_decoder:decoder_failed'],
  ['[5]', 'ast_decoder:decoder_wrong_output_format'],
])('%s gets %s', (args, error) => {
  expect(official('simple_python', [args])).toBe(error);
});

test.each([
  [{}, 'simple_function_checker:wrong_count'],
  [{ text: 'No.' }, 'ast_decoder:decoder_failed'],
  [{ unparsable: 'Cut off.' }, 'ast_decoder:decoder_failed'],
  [{ raw: { choices: [{ message: { content: null } }] } }, 'ast_decoder:decoder_failed'],
])('a reply of %j without calls gets %s', (rest, error) => {
  expect(official('simple_python', [], '', rest)).toBe(error);
});

test('blank arguments cannot be decoded', () => {
  const raw = { choices: [{ message: { tool_calls: [{ function: { name: 'oven_bake', arguments: '' } }] } }] };
  expect(official('simple_python', ['{}'], 'oven_bake', { raw })).toBe('ast_decoder:decoder_failed');
});

test('parallel calls are paired without backtracking', () => {
  expect(official('parallel', ['{"minutes": 2}', '{"minutes": 1}'])).toBeNull();
  expect(official('parallel', ['{"minutes": 1}', '{"minutes": 2}'])).toMatch(/cannot_find_match/);
});

test('Java arguments are source text', () => {
  expect(official('simple_java', ['{"trays": "new ArrayList<>(Arrays.asList(1L, 2L))"}'], 'Oven_load')).toBeNull();
  expect(official('simple_java', ['{"trays": [1, 2]}'], 'Oven_load')).toBe('type_error:java');
  expect(official('simple_java', ['{}'], 'Oven_load')).toBe('simple_function_checker:missing_optional');
});

test('relevance asks only whether a call can be decoded', () => {
  expect(official('irrelevance', ['{}'], 'other')).toBe('irrelevance_error:decoder_success');
  expect(official('irrelevance', ['{'])).toBeNull();
  expect(official('live_relevance', ['{}'], 'other')).toBeNull();
  expect(official('live_relevance', [])).toBe('relevance_error:decoder_failed');
});

test('prompt mode sends no tools, and reads the calls after a think block', () => {
  const [question] = ask('simple_python', true);
  expect(question.request).toMatchObject({
    tools: [],
    prompted: false,
    messages: [{ role: 'system' }, { role: 'user' }],
  });
  const marked = question.mark({ text: '<think>Hm.</think>\n[oven.bake(minutes=5, heat=180.0)]', calls: [], raw: {} });
  expect(marked.official).toBeNull();
  expect(marked.reply.calls).toMatchObject([{ name: 'oven.bake', arguments: expect.stringContaining('180.0') }]);
});

test("format sensitivity is prompted, and is checked by the case's own category", () => {
  const questions = ask('format_sensitivity');
  expect(new Set(questions.map(({ request }) => request.messages[0].content)).size).toBe(26);
  expect(new Set(questions.map(({ tools }) => tools)).size).toBe(1);
  expect(questions[0].entry).toEqual({ id: 'parallel_0', category: 'format_sensitivity' });
  const reply = { text: '[oven.bake(minutes=2), oven.bake(minutes=1)]', calls: [], raw: {} };
  expect(questions.filter((question) => question.mark(reply).official === null)).toHaveLength(5);
});
