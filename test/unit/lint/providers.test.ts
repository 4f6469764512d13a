import { expect, test } from 'vitest';
import { lint, tool, withParameter } from '../../support/lint';

const limits = (...args: Parameters<typeof lint>) =>
  lint(...args).filter((finding) => /^\w+ (provider-|strict-|host-|description-cut|implicit-)/.test(finding));
const closed = { required: ['x'], additionalProperties: false };
const many = (count: number, properties = {}, more = {}) =>
  Array.from({ length: count }, (_, index) => ({
    ...tool(`t${index}`, 'Do it.', properties, { additionalProperties: false }),
    ...more,
  }));
const mcp = (name: string, inputSchema: object, more = {}) => [
  {
    name,
    description: 'Start the sprinklers.',
    inputSchema: { type: 'object', properties: {}, ...inputSchema },
    ...more,
  },
];
const nested = (levels: number) =>
  levels === 0 ? { type: 'string' } : { type: 'object', properties: { x: nested(levels - 1) }, ...closed };

test.each([
  ['openai', 'a'.repeat(65), 'a'.repeat(64)],
  ['anthropic', 'a'.repeat(129), 'a'.repeat(128)],
  ['gemini', '1st', 'a.b:c'],
  ['bedrock', '天气', 'a_b'],
  ['vscode', 'vscode_open', 'a-b'],
] as const)('%s rejects the name %s', (target, bad, good) => {
  expect(limits([tool(bad, 'Do it.', { x: { type: 'string' } })], target)).toEqual([
    expect.stringMatching(/^error provider-name/),
  ]);
  expect(limits([tool(good, 'Do it.', { x: { type: 'string' } })], target)).toEqual([]);
});

test.each([
  ['openai', { type: 'string', pattern: '^\\p{L}+$' }, /«"\^/],
  ['mcp', { type: 'object', 'x-mcp-header': 'Region' }, /a string, an integer or a boolean/],
  ['mcp', { type: 'string', 'x-mcp-header': 'My Region' }, /header name/],
] as const)('%s rejects %j', (target, schema, finding) => {
  expect(limits(withParameter(schema), target)).toEqual([expect.stringMatching(finding)]);
});

test.each([
  [{ type: 'string', format: 'uri' }, 'rejected', 'taken'],
  [{ type: 'integer', maximum: 9 }, 'taken', 'rejected'],
  [{ type: 'array', items: { type: 'string' }, minItems: 2 }, 'taken', 'rejected'],
  [{ type: 'array', items: { type: 'string' }, uniqueItems: true }, 'rejected', 'rejected'],
  [{ type: 'string', pattern: '\\bend' }, 'taken', 'rejected'],
  [{ type: 'string', pattern: '\\\\bin' }, 'taken', 'taken'],
  [{ oneOf: [{ type: 'string' }, { type: 'null' }] }, 'rejected', 'rejected'],
  [{ anyOf: [{ $ref: '#' }, { type: 'null' }] }, 'taken', 'rejected'],
  [{ enum: [[1], [2]] }, 'taken', 'rejected'],
  [nested(10), 'rejected', 'taken'],
  [nested(9), 'taken', 'taken'],
  [{ enum: Array.from({ length: 1001 }, (_, index) => index) }, 'rejected', 'taken'],
])('strict: true and %j: OpenAI %s, Anthropic %s', (schema, openai, anthropic) => {
  const tools = withParameter(schema, closed);
  const verdict = (target, strict = true) =>
    limits(
      tools.map((each) => ({ ...each, strict })),
      target,
    ).length > 0
      ? 'rejected'
      : 'taken';
  expect([verdict('openai'), verdict('anthropic')]).toEqual([openai, anthropic]);
  expect([verdict('openai', false), verdict('anthropic', false)]).toEqual(['taken', 'taken']);
});

test.each([
  ['openai', many(129), many(128)],
  ['gemini', many(513), many(512)],
  ['anthropic', many(21, {}, { strict: true }), [...many(20, {}, { strict: true }), tool('lax', 'Do it.')]],
  [
    'anthropic',
    many(13, { a: { type: 'string' }, b: { type: 'string' } }, { strict: true }),
    many(12, { a: { type: 'string' }, b: { type: 'string' } }, { strict: true }),
  ],
] as const)('%s has a limit on a whole request', (target, over, within) => {
  const counted = (tools) => lint(tools, target).filter((finding) => finding.startsWith('error provider-limit'));
  expect([counted(over).length, counted(within).length]).toEqual([1, 0]);
});

test('an MCP tool gets one warning for what OpenAI and Anthropic reject, unless its target is named', () => {
  expect(limits(mcp('garden.water', {}))).toEqual([
    expect.stringMatching(/^warning provider-name .* rejected by OpenAI and Anthropic\. Use only/),
  ]);
  expect(limits(mcp('garden.water', {}), 'mcp')).toEqual([]);
  expect(limits(mcp('water', { type: 'array', items: {} }))).toEqual([
    expect.stringMatching(/^error provider-schema «"array"»/),
  ]);
});

test("Gemini's parametersJsonSchema is not held to the subset", () => {
  const schema = { type: 'object', properties: { x: { const: 1 } }, additionalProperties: false };
  expect(limits({ functionDeclarations: [{ name: 'a', parametersJsonSchema: schema }] })).toEqual([]);
  expect(limits({ functionDeclarations: [{ name: 'a', parameters: schema }] })).toHaveLength(2);
});

test.each([
  [{ type: 'string', enum: ['', 'a'] }, /«""»/],
  [{ type: 'string', properties: {} }, /«"properties"»/],
  [{ type: 'integer', exclusiveMinimum: 0 }, /«"exclusiveMinimum"»/],
])('Gemini rejects %j only under `parameters`', (schema, finding) => {
  const [{ input_schema: parameters, ...named }] = withParameter(schema);
  const declaration = { ...named, parameters };
  for (const file of [{ functionDeclarations: [declaration] }, [declaration]])
    expect(limits(file, 'gemini')).toEqual([expect.stringMatching(finding)]);
  for (const key of ['parametersJsonSchema', 'inputSchema', 'input_schema'])
    expect(limits([{ ...named, [key]: parameters }], 'gemini')).toEqual([]);
});

test('Anthropic needs one entry that is not deferred, and caches no deferred tool', () => {
  const deferred = many(2, {}, { defer_loading: true });
  const search = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };
  expect(limits({ tools: deferred })).toEqual([expect.stringMatching(/^error .* every tool is deferred/)]);
  expect(limits([search, ...deferred])).toEqual([]);
  expect(limits([search, { ...deferred[0], cache_control: { type: 'ephemeral' } }])).toEqual([
    expect.stringMatching(/^error provider-envelope «"cache_control"»/),
  ]);
});

test('an input example that fails its schema is an error only for Anthropic', () => {
  const tools = [{ ...withParameter({ type: 'string' })[0], input_examples: [{ x: 'a' }, { x: 1 }] }];
  const examples = (target) => lint(tools, target).filter((finding) => finding.includes('invalid-example'));
  expect(examples('anthropic')).toEqual([expect.stringMatching(/^error .*Anthropic rejects/)]);
  expect(examples('openai')).toEqual([expect.stringMatching(/^warning/)]);
});

test("Bedrock's `strict` needs closed objects without bounds", () => {
  const spec = (strict, x, more) => {
    const [{ input_schema: json, ...named }] = withParameter(x, more);
    return [{ toolSpec: { ...named, strict, inputSchema: { json } } }];
  };
  const bounded = { type: 'integer', maximum: 9 };
  expect(limits(spec(true, bounded, {}))).toEqual([
    expect.stringMatching(/additionalProperties.* Bedrock in strict mode/),
    expect.stringMatching(/«"maximum"»/),
  ]);
  expect([...limits(spec(false, bounded, {})), ...limits(spec(true, { type: 'integer' }, closed))]).toEqual([]);
});
