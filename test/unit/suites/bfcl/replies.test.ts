import { expect, test } from 'vitest';
import { bfcl } from '../../../../server/src/eval/suites/bfcl';
import { suiteVerdict } from '../../../../server/src/eval/suites/verdict';
import { jsonLines, makeData } from './made-up';

const id = 'simple_python_0';
const FAILED = 'ast_decoder:decoder_failed';

function read(rows: unknown[], choice = {}) {
  const { root, path } = makeData({ 'replies.json': jsonLines(...rows) });
  const replies = bfcl.readReplies(root, [path('replies.json')], { prompted: false, ...choice });
  return { ...replies, errors: replies.saved.map(({ question, reply }) => question.mark(reply).official) };
}

const results = (...written: unknown[]) => read(written.map((result) => ({ id, result }))).errors;

test('rows are judged in order, whatever they say of themselves, with 5.0 apart from 5', () => {
  const row = (minutes: string) =>
    `{"id": "${id}", "calls": [{"name": "oven.bake", "arguments": {"minutes": ${minutes}}}], "valid": true}`;
  const { errors, saved } = read([row('5.0'), row('5'), { id, text: '' }, { id, text: null }]);
  expect(errors).toEqual(['type_error:simple', null, 'simple_function_checker:wrong_count', FAILED]);
  expect(saved[0].reply.calls[0].arguments).toContain('5.0');
});

test.each([
  ['dotted', [{ 'oven.bake': '{"minutes": 5}' }]],
  ['underscored', [{ oven_bake: '{"minutes": 5}' }]],
  ['prompted', '[oven.bake(minutes=5)]'],
  ['Qwen', '<tool_call>\n{"name": "oven.bake", "arguments": {"minutes": 5}}\n</tool_call>'],
  ['Llama', '<|python_tag|>{"name": "oven.bake", "parameters": {"minutes": 5}}'],
])('reads a %s result', (_, result) => {
  expect(results(result)).toEqual([null]);
});

test("Llama's lone call with `true` in it fails as it does officially, and is still shown as a call", () => {
  const { saved, errors } = read([{ id, result: '{"name": "oven.bake", "parameters": {"minutes": true}}' }]);
  expect(errors).toEqual([FAILED]);
  expect(saved[0].question.mark(saved[0].reply).reply.calls).toMatchObject([{ name: 'oven.bake' }]);
});

test('a result that strays from the form of its file fails', () => {
  const native = [{ oven_bake: '{"minutes": 5}' }];
  expect(results(native, native, [{ 'oven.bake': '{"minutes": 5}' }], '[oven.bake(minutes=5)]')).toEqual([
    null,
    null,
    'simple_function_checker:wrong_func_name',
    FAILED,
  ]);
});

test('V3 ids are read, with tokens and latency, and what cannot be judged is named', () => {
  const { saved, notes, questions } = read([
    { id: 'simple_0', result: [], input_token_count: 9, output_token_count: 2, latency: 1.5 },
    { id: 'java_0', result: 'Error during inference: timed out' },
    { id: 'live_relevance_7-7-0', result: [] },
    { id: 'multi_turn_base_0', result: [[]] },
  ]);
  expect(saved[0]).toMatchObject({ reply: { usage: { input: 9, output: 2 } }, latencyMs: 1500 });
  expect(questions.map(({ entry }) => entry.id)).toEqual([id, 'simple_java_0']);
  expect(notes.join('\n')).toMatch(/multi-turn.*\n.*live_relevance_7-7-0/);
  expect(saved[1].fault?.message).toContain('replies.json:2: The request failed');
});

test('a result of format sensitivity is read in its configuration', () => {
  const name = 'ret_fmt=python&tool_call_tag=True&func_doc_fmt=xml&prompt_fmt=plaintext&style=classic';
  const result = '<TOOLCALL>[oven.bake(minutes=2), oven.bake(minutes=1)]</TOOLCALL>';
  const { saved, errors } = read([{ id: `format_sensitivity_3:${name}:parallel_0`, result }]);
  expect(saved[0].question).toMatchObject({ variant: 'python-tagged-xml', entry: { category: 'format_sensitivity' } });
  expect(errors).toEqual([null]);
});

test('the chosen categories filter the rows', () => {
  const rows = [id, 'irrelevance_0'].map((each) => ({ id: each, text: 'No.' }));
  expect(read(rows, { categories: ['irrelevance'] }).errors).toEqual([null]);
  expect(read(rows, { categories: ['irrelevance'] }).notes).toEqual(['Left out 1 row of other categories.']);
  expect(() => read(rows, { categories: ['parallel'] })).toThrow('There is no reply to judge in `parallel`');
});

test.each([
  [{ id: 'simple_python_9', text: '' }, 'BFCL V4 has no case `simple_python_9`'],
  [{ id }, 'This row holds no reply'],
  [{ id, calls: [{}] }, 'Each of `calls` needs'],
  [{ accuracy: 1 }, 'This row has no `id`. This is a score file'],
])('refuses %j with its line', (row, message) => {
  expect(() => read([{ id, text: '' }, row])).toThrow(`replies.json:2: ${message}`);
});

test('a result that is a list of text blocks is text, and no broken call', () => {
  const [{ question, reply }] = read([{ id, result: ['For how long?'] }]).saved;
  expect(suiteVerdict(question, reply)).toMatchObject({ official: FAILED, kind: 'no-call' });
});

test('a JSON reply that the official decoder cuts short is still shown as its call', () => {
  const configuration = 'ret_fmt=json&tool_call_tag=False&func_doc_fmt=json&prompt_fmt=plaintext&style=classic';
  const result = '[{"function": "oven.bake", "parameters": {"minutes": [{"at": 5}]}}]';
  const [{ question, reply }] = read([{ id: `format_sensitivity_0:${configuration}:${id}`, result }]).saved;
  expect(suiteVerdict(question, reply)).toMatchObject({
    official: 'simple_function_checker:wrong_count',
    reply: { calls: [{ name: 'oven.bake' }] },
  });
});

test.each(['NaN', 'Infinity', '-Infinity'])('%s is a float in arguments, and no figure elsewhere', (word) => {
  const call = `{"name": "oven.bake", "arguments": {"minutes": ${word}}}`;
  const asText = { id, result: [{ 'oven.bake': `{"minutes": ${word}}` }] };
  const { saved, errors } = read([`{"id": "${id}", "calls": [${call}], "latency": ${word}}`, asText]);
  expect(errors).toEqual(['type_error:simple', 'type_error:simple']);
  expect(saved[0].latencyMs).toBeUndefined();
  expect(saved[0].reply.calls[0].arguments).not.toContain('null');
});
