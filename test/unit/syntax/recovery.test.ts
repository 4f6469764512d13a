import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { lintFile } from '../../../server/src/lint/engine';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { ToolReader } from '../../../server/src/tools/readers/read';

const NAMES = ['water_plants', 'book_flight', 'rename_file', 'play_song'];
const TOOLS = NAMES.map((name, index) => ({
  name,
  description: ['Start the sprinklers.', '预订一张机票。', 'Give a file a {new} name.', 'Включить песню.'][index],
  input_schema: {
    type: 'object',
    properties: { mode: { description: 'How to do it.', anyOf: [{ type: 'string' }, { type: 'null' }] } },
    required: ['mode', 'absent'],
  },
}));
const CHAT = TOOLS.map(({ input_schema, ...rest }) => ({
  type: 'function',
  function: { ...rest, parameters: input_schema },
}));

const read = (text: string, path: string) => new ToolReader().read(new SourceFile(path, text));
const findings = (text: string, path: string) =>
  lintFile(read(text, path)).map(({ rule, pointer, tool, message }) => ({
    rule,
    pointer,
    message,
    tool: tool?.spec.name,
  }));

const indented = (text: string, by: string) => text.replace(/^/gm, by);
const pretty = (tool: object) => JSON.stringify(tool, null, 2);
const LAYOUTS: [string, string, string, string[], string, string][] = [
  ['pretty JSON', 't.json', '[\n', TOOLS.map((tool) => indented(pretty(tool), '  ')), ',\n', '\n]\n'],
  [
    'a request',
    't.json',
    '{\n  "tools": [\n',
    CHAT.map((tool) => indented(pretty(tool), '    ')),
    ',\n',
    '\n  ],\n  "messages": [\n    {}\n  ]\n}\n',
  ],
  ['a tool per line', 't.json', '[\n', CHAT.map((tool) => JSON.stringify(tool)), ',\r\n', '\n]'],
  ['one line', 't.json', '{"tools":[', TOOLS.map((tool) => JSON.stringify(tool)), ',', ']}'],
  ['a YAML list', 't.yaml', '', TOOLS.map((tool) => stringify([tool])), '', ''],
  [
    'YAML under a key',
    't.yaml',
    'tools:\n',
    CHAT.map((tool) => indented(stringify([tool]).trim(), '  ')),
    '\n',
    '\nmodel: m\n',
  ],
];

test.each(LAYOUTS)('in %s, a slip in one tool spares the others', (_, path, head, entries, separator, tail) => {
  const clean = findings(head + entries.join(separator) + tail, path);
  expect(clean.filter(({ rule }) => rule === 'unknown-required')).toHaveLength(NAMES.length);
  const slip = fc.constantFrom('', '', '', '', ...'{}[],:"');
  fc.assert(
    fc.property(fc.nat(NAMES.length - 1), fc.noBias(fc.nat(9999)), slip, (index, place, typed) => {
      const entry = entries[index];
      const opening = entry.search(/\S/) + (path === 't.yaml' ? 2 : 1);
      const places = [...entry.matchAll(typed ? /[^]/g : /[{}[\],:"]/g)]
        .map((match) => match.index)
        .filter((at) => !typed || at >= opening);
      const at = places[place % places.length];
      const edited = entry.slice(0, at) + typed + entry.slice(typed ? at : at + 1);
      const found = findings(head + entries.with(index, edited).join(separator) + tail, path);
      fc.pre(found.some(({ rule }) => rule === 'syntax'));
      // With no layout to go by, a tool that lacks its opening brace cannot be told from the one before it.
      fc.pre(at > 0 || separator !== ',');
      expect(found.filter(({ rule }) => rule !== 'syntax')).toEqual(clean.filter(({ tool }) => tool !== NAMES[index]));
    }),
  );
});

test('each broken tool has one syntax error, and can still be read', () => {
  const text = pretty(TOOLS).replace('"book_flight",', '"book_flight"').replace('"play_song",', '"play_song", "ti"');
  const { tools, problems } = read(text, 't.json');
  expect(tools.map(({ spec, broken }) => [spec.name, broken])).toEqual(
    NAMES.map((name, index) => [name, index % 2 ? true : undefined]),
  );
  expect(problems).toHaveLength(2);
});

test('a file that stops half way keeps its whole tools', () => {
  const text = pretty({ tools: TOOLS });
  const found = findings(text.slice(0, text.lastIndexOf('"anyOf"')), 't.json');
  expect(found.filter(({ rule }) => rule === 'unknown-required')).toHaveLength(3);
  expect(found.filter(({ rule }) => rule === 'syntax')).toHaveLength(1);
});

const shared = TOOLS.map((tool) => ({ ...tool, input_schema: TOOLS[0].input_schema }));
test.each([
  ['comments and CRLF', `# tools\n${stringify(TOOLS).replaceAll('\n-', '\n\n# next\n-')}`.replaceAll('\n', '\r\n')],
  ['anchors', stringify(shared)],
  ['a document per tool', TOOLS.map((tool) => `---\n${stringify(tool)}`).join('')],
  ['a list per document', `${stringify(TOOLS.slice(0, 2))}---\n${stringify(TOOLS.slice(2))}---\n`],
  ['flow style', pretty(TOOLS)],
  ['a list inside a block of text', stringify({ note: 'tools:\n- a: 1\n- b: [\n', tools: TOOLS })],
])('YAML with %s gives the findings of JSON', (_, text) => {
  const said = (...file: [string, string]) =>
    findings(...file)
      .map(({ tool, message }) => `${tool} ${message}`)
      .sort();
  expect(said(text, 't.yaml')).toEqual(said(pretty(TOOLS), 't.json'));
});

test('a YAML tool that gains a duplicate key gets a new spec', () => {
  const reader = new ToolReader();
  const spec = (more: string) =>
    reader.read(new SourceFile('t.yaml', `- name: a\n${more}  inputSchema: {}\n`)).tools[0].spec;
  expect(spec('')).not.toBe(spec('  name: a\n'));
});
