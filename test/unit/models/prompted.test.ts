import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseWrittenCalls } from '../../../server/src/models/prompted/parse';
import { renderPrompt } from '../../../server/src/models/prompted/render';

const parse = (text: string) => parseWrittenCalls(text, [{ name: 'find', parameters: {} }], 'json');
const render = (request) => renderPrompt(request, { definitions: 'json', reply: 'json' });
const CALL = '{"name": "find", "arguments": {"n": "5"}}';
const found = { id: 'call_1', name: 'find', arguments: '{"n":"5"}' };

const tricky = fc.string({
  unit: fc.constantFrom(
    '<tool_call>',
    '</tool_call>',
    '<think>',
    '</think>',
    '```',
    '"',
    '\\',
    '{',
    '}',
    '[',
    ']',
    '\n',
    ' ',
    'a',
    CALL,
  ),
});
const call = fc.record({
  name: fc.stringMatching(/^[a-z_]{1,8}$/),
  arguments: fc.dictionary(fc.string(), fc.oneof(tricky, fc.jsonValue({ maxDepth: 2 }))),
});
const calls = fc.array(call, { minLength: 1, maxLength: 3 });
const json = (value: unknown) => JSON.stringify(value);
const read = (text: string) => parse(text).calls.map(({ name, arguments: args }) => [name, args]);

describe('reading written calls', () => {
  test.each([
    [`<tool_call>[${CALL}]`, ''],
    [`Sure.\n<tool_call>\n\`\`\`json\n${CALL}\n\`\`\`\n</tool_call>`, 'Sure.'],
    [`I use {braces. ${CALL}`, 'I use {braces.'],
    [`<think>Maybe ${CALL}</think>${CALL}`, ''],
    [`Maybe ${CALL} in <tool_call> tags</think>${CALL}`, ''],
    ['{"name": "find", "parameters": {"n": "5"}}', ''],
    [`{"type": "function", "function": ${CALL}}`, ''],
  ])('%j is one call', (written, text) => expect(parse(written)).toEqual({ text, calls: [found] }));

  test.each(['Which order?', '{"name": "Ann", "age": 3}', 'Use {x} or [1].', '```js\nif (a) { b() }\n```'])(
    '%j is text',
    (text) => expect(parse(text)).toEqual({ text, calls: [] }),
  );

  test('an empty list is no call', () => expect(parse('<tool_call>[]</tool_call>')).toEqual({ text: '', calls: [] }));

  test.each([
    '<tool_call>',
    '<tool_call>find(n=5)</tool_call>',
    '<tool_call>{"arguments": {}}</tool_call>',
    '<tool_call>{"name": "find", "arguments": {"n": 5,}}</tool_call>',
    "{'name': 'find', 'arguments': {}}",
    '[find(n=5)]',
    '<invoke name="find"></invoke>',
  ])('%j is unparsable', (written) =>
    expect(parse(written)).toMatchObject({ calls: [], unparsable: expect.any(String) }),
  );

  test('any calls survive any wrapping, whatever their arguments hold', () => {
    const wrapping = fc.constantFrom<(list: object[]) => string>(
      (list) => `<tool_call>${json(list)}</tool_call>`,
      (list) => list.map((one) => `<tool_call>\n${json(one)}\n</tool_call>`).join('\n'),
      (list) => `Here:\n\`\`\`json\n${JSON.stringify(list, null, 2)}\n\`\`\``,
      (list) => `<think>Hm.</think>${list.map(json).join('\n')}`,
    );
    fc.assert(
      fc.property(calls, wrapping, (list, wrap) => {
        expect(read(wrap(list))).toEqual(list.map((one) => [one.name, json(one.arguments)]));
        expect(parse(wrap(list)).unparsable).toBeUndefined();
      }),
    );
  });

  test('a block that breaks off is never taken for an answer in words', () => {
    fc.assert(
      fc.property(call, fc.nat(), (one, cut) => {
        expect(parse(`<tool_call>${json(one).slice(0, cut % json(one).length)}`).unparsable).toBeDefined();
      }),
    );
  });

  test('junk yields only calls that it holds', () => {
    fc.assert(fc.property(tricky, (junk) => read(junk).length <= junk.split(CALL).length - 1));
  });
});

describe('writing the prompt', () => {
  const tools = [{ name: 'find', description: 'Finds,\n  things.', parameters: { type: 'object', properties: {} } }];
  const messages = [{ role: 'user' as const, content: 'Hi' }];

  test('offers the tools unchanged, after the system prompt', () => {
    const [system, ...rest] = render({ system: 'Be brief.', messages, tools });
    expect(system.content).toMatch(/^Be brief\.\n/);
    expect(JSON.parse(/<tools>(.*)<\/tools>/.exec(system.content)![1])).toEqual([
      { type: 'function', function: tools[0] },
    ]);
    expect(rest).toEqual(messages);
  });

  test('follows tool_choice', () => {
    expect(render({ messages, tools, settings: { tool_choice: 'none' } })).toEqual(messages);
    const tool_choice = { type: 'function', function: { name: 'find' } };
    expect(render({ messages, tools, settings: { tool_choice } })[0].content).toContain('must call find');
  });

  test('writes earlier calls as they would be read, and their results as one turn', () => {
    const tool_calls = [{ id: 'a', type: 'function' as const, function: { name: 'find', arguments: found.arguments } }];
    const results = ['1', '2'].map((content) => ({ role: 'tool' as const, content }));
    const [, assistant, user] = render({
      tools: [],
      messages: [...messages, { role: 'assistant', tool_calls }, ...results],
    });
    expect(parse(assistant.content).calls).toEqual([found]);
    expect(user).toEqual({
      role: 'user',
      content: '<tool_response>1</tool_response>\n<tool_response>2</tool_response>',
    });
  });
});
