import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openModel } from '../../../server/src/models/open';
import { DEFINITION_FORMATS } from '../../../server/src/models/prompted/definitions';
import { parseWrittenCalls } from '../../../server/src/models/prompted/parse';
import { renderPrompt } from '../../../server/src/models/prompted/render';
import { serveModel } from '../../support/project';

const FORMATS = ['json', 'xml', 'python'] as const;
const find = {
  name: 'find',
  description: 'Finds <things>.',
  parameters: {
    type: 'object',
    properties: {
      id: { type: 'string', description: 'Its id.' },
      n: { $ref: '#/$defs/count', default: 5 },
      note: { anyOf: [{ type: 'string' }, { type: 'null' }] },
      size: { enum: ['1', '2'] },
      rows: { type: 'array', items: { type: 'object', properties: { on: { type: 'boolean' } }, required: ['on'] } },
    },
    required: ['id'],
    $defs: { count: { type: 'integer' } },
  },
};
const tools = [find];

describe('XML values', () => {
  test.each([
    ['id', '1042', '"1042"'],
    ['id', 'null', '"null"'],
    ['id', 'a & b &lt;&#x41;<![CDATA[</parameter>]]><b>', '"a & b <A</parameter><b>"'],
    ['id', '\n    one\n  ', '"one"'],
    ['id', '\n  one\n  two\n', '"  one\\n  two"'],
    ['size', '1', '"1"'],
    ['note', '1042', '"1042"'],
    ['note', 'null', 'null'],
    ['note', '"null"', '"null"'],
    ['n', ' 5 ', '5'],
    ['undeclared', '5', '5'],
    // The model's own type errors are kept.
    ['n', '"5"', '"5"'],
    ['n', 'five', '"five"'],
    ['n', '5.5', '5.5'],
    ['rows', '{"on": "true"}', '{"on": "true"}'],
  ])('%s written as %j is %s', (name, text, json) => {
    const written = `<invoke name="find"><parameter name='${name}'>${text}</parameter></invoke>`;
    expect(parseWrittenCalls(written, tools, 'xml').calls[0].arguments).toBe(`{"${name}":${json}}`);
  });
});

test.each([
  ['xml', '<invoke name="find"><parameter name="id">1</invoke>'],
  ['xml', '<invoke name="find"><parameter name="id">1<parameter name="n">2</parameter></invoke>'],
  ['xml', '<invoke name="find"><parameter name="n"/><parameter name="n"/></invoke>'],
  ['xml', '<tool_call><find id="1"/></tool_call>'],
  ['xml', 'find(id="1")'],
  ['python', 'find("1")'],
  ['python', '{"name": "find", "arguments": {}}'],
  ['python', '<tool_call>[{"name": "find", "arguments": {}}]</tool_call>'],
] as const)('in %s, %s is unparsable', (format, written) => {
  expect(parseWrittenCalls(written, tools, format)).toMatchObject({ calls: [], unparsable: expect.any(String) });
});

test.each([
  'find(id="1")',
  'Sure: [find(id="1")]',
  '```python\nfind(id="1")\n```',
  '<think>find(x)</think>[find(id="1")]',
])('in Python, %j is one call', (written) => {
  const { text, ...read } = parseWrittenCalls(written, tools, 'python');
  expect(read).toEqual({ calls: [{ id: 'call_1', name: 'find', arguments: '{"id":"1"}' }] });
  expect(text).toMatch(/^(Sure:)?$/);
});

describe.each(FORMATS)('replies in %s', (reply) => {
  test.each(['Which id?', 'I could use find(id) if you give one.', 'Item(s): [see (a)]', '<tool_call></tool_call>'])(
    '%j is no call',
    (written) => expect(parseWrittenCalls(written, tools, reply)).toEqual({ text: expect.any(String), calls: [] }),
  );

  test('history reads back as the calls that were made', () => {
    const unit = fc.constantFrom(...'"\'\\&<\n\r 5', '</tool_call>', '</parameter>', '&lt;', 'null', '<think>');
    const text = fc.string({ unit });
    const args = fc.record({ id: text, note: fc.option(text), 'a "b"': fc.oneof(text, fc.jsonValue({ maxDepth: 2 })) });
    fc.assert(
      fc.property(fc.array(args, { minLength: 1, maxLength: 2 }), (list) => {
        const made = list.map((each) => JSON.stringify(each));
        const tool_calls = made.map((each) => ({
          id: '',
          type: 'function' as const,
          function: { name: 'find', arguments: each },
        }));
        const turns = renderPrompt(
          { tools, messages: [{ role: 'assistant', tool_calls }] },
          { definitions: 'json', reply },
        );
        const { calls } = parseWrittenCalls(turns[1].content, tools, reply);
        expect(calls.map((call) => JSON.stringify(JSON.parse(call.arguments)))).toEqual(made);
      }),
      { numRuns: 500 },
    );
  });
});

describe('definitions', () => {
  test('read naturally in Python', () => {
    expect(DEFINITION_FORMATS.python(tools)).toMatchInlineSnapshot(`
      "
      def find(*, id: str, n: Any = 5, note: str | None = ..., size: Literal["1", "2"] = ..., rows: list[dict] = ...):
          """Finds <things>.

          JSON Schema: {"$defs": {"count": {"type": "integer"}}}

          Args:
              id (str, required): Its id.
              n (Any, optional): JSON Schema: {"$ref": "#/$defs/count", "default": 5}
              note (str | None, optional): JSON Schema: {"anyOf": [{"type": "string"}, {"type": "null"}]}
              size (Literal["1", "2"], optional): JSON Schema: {"enum": ["1", "2"]}
              rows (list[dict], optional):
                  Each item (dict):
                      on (bool, required):
          """
      "
    `);
  });

  test('read naturally in XML', () => {
    expect(DEFINITION_FORMATS.xml(tools)).toMatchInlineSnapshot(`
      "
      <tool name="find">
        <description>Finds &lt;things>.</description>
        <parameters type="object">
          <parameter name="id" required="true" type="string">
            <description>Its id.</description>
          </parameter>
          <parameter name="n" required="false">
            <keyword name="$ref">"#/$defs/count"</keyword>
            <keyword name="default">5</keyword>
          </parameter>
          <parameter name="note" required="false">
            <keyword name="anyOf">[{"type": "string"}, {"type": "null"}]</keyword>
          </parameter>
          <parameter name="size" required="false">
            <keyword name="enum">["1", "2"]</keyword>
          </parameter>
          <parameter name="rows" required="false" type="array">
            <items type="object">
              <parameter name="on" required="true" type="boolean"/>
            </items>
          </parameter>
          <keyword name="$defs">{"count": {"type": "integer"}}</keyword>
        </parameters>
      </tool>
      "
    `);
  });

  test.each(FORMATS)('show every keyword, at any depth, in %s', (format) => {
    const keyword = fc.constantFrom(
      ...Object.entries({ type: 'string', description: 'd', enum: [1], default: null, required: ['z'], items: false }),
      ...Object.entries({ type: ['string', 'null'], items: { type: 'integer' }, properties: { z: false }, 'x-own': 1 }),
      ...Object.entries({ additionalProperties: false, pattern: '^<', constructor: 1, oneOf: [{ const: 1 }] }),
    );
    const nesting = fc.array(
      fc.constantFrom(
        (s) => ({ items: s }),
        (s) => ({ properties: { p: s } }),
      ),
      { maxLength: 3 },
    );
    fc.assert(
      fc.property(fc.array(keyword), keyword, nesting, (others, [name, value], wraps) => {
        const without = Object.fromEntries(others.filter(([other]) => other !== name));
        const [plain, changed] = [without, { ...without, [name]: value }].map((schema) => {
          const p = wraps.reduce((inner, wrap) => wrap(inner), schema);
          return DEFINITION_FORMATS[format]([{ name: 'f', parameters: { type: 'object', properties: { p } } }]);
        });
        expect(changed).not.toBe(plain);
      }),
    );
  });
});

describe('a model over HTTP', () => {
  const request = {
    tools,
    messages: [{ role: 'user' as const, content: 'Find 7' }],
    settings: { tool_choice: 'required' },
  };
  async function ask(text: string, api, more = {}) {
    const server = await serveModel(() => ({ text }));
    const model = await openModel({ model: 'mock:scripted', baseUrl: server.url, api }, { env: {} });
    const reply = await model.complete({ ...request, ...more }, new AbortController().signal);
    return { reply, sent: server.requests[0].body };
  }

  test('gets no tools under the prompt API, and its text is read', async () => {
    const { reply, sent } = await ask('<tool_call>{"name": "find", "arguments": {"id": 7}}</tool_call>', 'prompt');
    expect(Object.keys(sent)).toEqual(['model', 'messages']);
    expect(sent.messages[0].content).toMatch(/<tools>\[\{"type".*must call at least one/s);
    expect(reply).toMatchObject({ text: '', calls: [{ name: 'find', arguments: '{"id":7}' }] });
  });

  test('is prompted for one request that asks for it', async () => {
    const { reply, sent } = await ask('[find(id="7")]', 'chat', { prompted: { definitions: 'xml', reply: 'python' } });
    expect(sent.tools).toBeUndefined();
    expect(sent.messages[0].content).toContain('<tool name="find">');
    expect(reply.calls).toMatchObject([{ arguments: '{"id":"7"}' }]);
    expect((await ask('[find(id="7")]', 'chat')).reply.calls).toEqual([]);
  });
});
