import fc from 'fast-check';
import { expect, test } from 'vitest';
import { repr } from '../../../server/src/base/python/value';
import {
  CONFIGURATIONS,
  decodeBfclReply,
  DEFAULT_CONFIGURATION,
  systemPromptFor,
} from '../../../server/src/eval/suites/bfcl/prompt';

const DOCS = [
  {
    name: 'bikes.rent',
    description: 'Rents bicycles.',
    parameters: {
      type: 'dict',
      properties: {
        shop: { type: 'string', description: 'Where to collect them.' },
        sizes: { type: 'array', items: { type: 'integer' } },
        gears: { type: 'string', enum: ['hub', 'chain'] },
      },
      required: ['shop'],
    },
  },
];
const PARAMS = [
  ['shop', 'string', 'Ann &amp; Bo'],
  ['count', 'integer', '-2'],
  ['hours', 'float', '3.0'],
  ['helmet', 'boolean', 'true'],
  ['sizes', 'array', '[54, 56]'],
  ['rider', 'dict', "{'age': None}"],
];
const xml = (params: string) =>
  `<functions>\n<function name="bikes.rent">${params}</function>\n<function name="pay"/></functions>`;
const REPLIES = {
  python: '[bikes.rent(shop="Ann & Bo", count=-2, hours=3.0, helmet=True, sizes=[54, 56], rider={"age": None}), pay()]',
  json: '[{"function": "bikes.rent", "parameters": {"shop": "Ann & Bo", "count": -2, "hours": 3.0, "helmet": true, "sizes": [54, 56], "rider": {"age": null}}}, {"function": "pay", "parameters": {}}]',
  'verbose-xml': xml(
    `<params>${PARAMS.map(([name, type, value]) => `<param name="${name}" value="${value}" type="${type}"/>`).join('')}</params>`,
  ),
  'concise-xml': xml(
    PARAMS.map(([name, type, value]) => `<param name="${name}" type="${type}"> ${value} </param>`).join(''),
  ),
};

const read = (
  text: string,
  configuration = DEFAULT_CONFIGURATION,
  language: Parameters<typeof decodeBfclReply>[2] = 'python',
) =>
  decodeBfclReply(text, configuration, language)
    ?.map(({ name, args }) => name + repr(args))
    .join(' ');
const named = (name: string) => CONFIGURATIONS.find((each) => each.name === name)!;

test('there are 26 configurations, each with a name and a prompt of its own', () => {
  expect(new Set(CONFIGURATIONS.map(({ name }) => name)).size).toBe(26);
  expect(new Set(CONFIGURATIONS.map((each) => systemPromptFor(DOCS, each, 'python'))).size).toBe(26);
  expect(named('python-bare-json')).toEqual(DEFAULT_CONFIGURATION);
});

test.each(CONFIGURATIONS)('$name: a right reply gives the same calls', (configuration) => {
  const reply = REPLIES[configuration.reply];
  expect(read(configuration.isTagged ? `Sure. <TOOLCALL>\n${reply}\n</TOOLCALL>` : reply, configuration)).toBe(
    "bikes.rent{'shop': 'Ann & Bo', 'count': -2, 'hours': 3.0, 'helmet': True, 'sizes': [54, 56], 'rider': {'age': None}} pay{}",
  );
  if (configuration.isTagged) expect(read(reply, configuration)).toBeUndefined();
});

test.each(CONFIGURATIONS)('$name: the prompt holds the whole doc, and an example that decodes', (configuration) => {
  const prompt = systemPromptFor(DOCS, configuration, 'python');
  for (const part of ['bikes.rent', 'Rents bicycles.', 'Where to collect them.', 'sizes', 'hub', 'required'])
    expect(prompt).toContain(part);
  const example = prompt.split('\n').find((line) => line.includes('first_function'))!;
  expect(read(example, configuration)).toBe(
    "first_function{'argument': 'text', 'other_argument': 2} second_function{}",
  );
});

const concise = (param: string) => `<functions><function name="f">${param}</function></functions>`;

test.each([
  ['python-bare-json', '```\nf(a=1)\n```', "f{'a': 1}"],
  ['python-bare-json', '```python\n[f(a=1)]\n```', undefined],
  ['python-bare-json', 'No function fits.', undefined],
  ['python-bare-json', '', ''],
  ['python-tagged-json', "<TOOLCALL>'f(a=1)'</TOOLCALL>", "f{'a': 1}"],
  ['json-bare-json', '```json\n[{"function": "f", "parameters": {}}]\n```', 'f{}'],
  ['json-bare-json', 'No function fits.', ''],
  ['json-bare-json', '[{"function": "f", "parameters": {"a": [{"b": 1}]}}]', ''],
  ['json-bare-json', '[{"name": "f", "parameters": {}}]', undefined],
  ['concise-xml-bare-json', concise('<param name="a"><![CDATA[<&>]]></param>'), "f{'a': '<&>'}"],
  ['concise-xml-bare-json', concise('<param name="a" type="int">1</param>'), "f{'a': '1'}"],
  ['concise-xml-bare-json', concise('<param name="a" type="integer">1.0</param>'), undefined],
  ['concise-xml-bare-json', concise('<param name="a" type="array">[true]</param>'), undefined],
  ['concise-xml-bare-json', concise('<param name="a">Ann & Bo</param>'), undefined],
  ['concise-xml-bare-json', concise('<param name="a">'), undefined],
  ['verbose-xml-bare-json', concise('<param name="a" value="x\ny"/>'), "f{'a': 'x y'}"],
])('%s reads %j as %s', (name, text, calls) => expect(read(text, named(name))).toBe(calls));

test.each([
  ['java', '"a, b"', 'a, b'],
  ['java', String.raw`"a\"b"`, String.raw`a\"b`],
  ['java', '- 5L', '-5L'],
  ['java', 'new int[] {1, 2}', 'new int[]{1,2}'],
  ['java', 'new ArrayList<>( Arrays.asList("a",  "b") )', 'new ArrayList<>(Arrays.asList("a",  "b"))'],
  ['java', 'new HashMap<String, Object>() {{ put("a", 1); }}', 'new HashMap<String,Object>()'],
  ['java', '[1, 2]', undefined],
  ['java', '/usr/bin', undefined],
  ['java', '{"a": 1}', undefined],
  ['javascript', "'a, b'", 'a, b'],
  ['javascript', '{a: [1,  2]}', '{a: [1,  2]}'],
  ['javascript', '(a, b) => a + b', '(a, b) => a + b'],
  ['javascript', 'two words', undefined],
  ['javascript', '1, value=2', undefined],
] as const)('in %s, %s is the string %s', (language, written, value) => {
  const [call] = decodeBfclReply(`[Shop.rent(value=${written}, last=true)]`, DEFAULT_CONFIGURATION, language) ?? [];
  expect(call && [call.name, ...call.args.values()]).toEqual(value && ['Shop.rent', value, 'true']);
});

test('a damaged reply is refused or gives calls, and never throws', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...CONFIGURATIONS.filter(({ isTagged }) => !isTagged)),
      fc.constantFrom('python', 'java', 'javascript'),
      fc.nat(),
      fc.string({ unit: fc.constantFrom(...`[](){}<>&'"\\,:=/ a1`), maxLength: 4 }),
      (configuration, language, place, junk) => {
        const reply = REPLIES[configuration.reply];
        const at = place % reply.length;
        const calls = decodeBfclReply(reply.slice(0, at) + junk + reply.slice(at + 1), configuration, language);
        expect(calls ?? []).toBeInstanceOf(Array);
      },
    ),
    { numRuns: 1000 },
  );
});
