import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lintFile } from '../../../server/src/lint/engine';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { ToolReader } from '../../../server/src/tools/readers/read';
import { tool } from '../../support/lint';
import { ROOT } from '../../support/project';

const samples = (kind: string) => {
  const folder = join(ROOT, 'test/fixtures/findings', kind);
  return readdirSync(folder).map((name) => ({ name, ...JSON.parse(readFileSync(join(folder, name), 'utf8')) }));
};
const findings = (file: unknown) => lintFile(new ToolReader().read(new SourceFile('tools.json', JSON.stringify(file))));
const levels = (file: unknown, id: string) =>
  findings(file)
    .filter(({ rule }) => rule === id)
    .map(({ severity }) => severity)
    .join();
const PURPOSE = 'Book a courier for the parcel.';
const taking = (properties: object, purpose = PURPOSE, more = {}) => [tool('ship', purpose, properties, more)];

test.each(samples('false-alarms'))('$name is not reported', ({ file, rule }) => {
  expect(levels(file, rule)).toBe('');
});

test.each(samples('faults'))(
  '$name is flagged at its place, and its repair is not',
  ({ name, severity, pointer, bad, good }) => {
    const levelsAt = (file: unknown) =>
      findings(file)
        .filter((each) => each.pointer === pointer)
        .map((each) => each.severity);
    expect(levelsAt(bad)).toContain(name.includes('path-base') ? 'info' : severity);
    expect(findings(good).map(({ message }) => message)).toEqual([]);
  },
);

describe('a parameter without a description', () => {
  const level = (properties: object, purpose?: string) =>
    levels(taking(properties, purpose), 'missing-parameter-description');

  test.each([
    ['info', 'timeout', { type: 'integer' }],
    ['info', 'start_date', { type: 'string' }],
    ['info', 'box_type', { type: 'string' }],
    ['info', 'options', { type: 'object' }],
    ['info', 'fragile', { type: 'boolean' }],
    ['info', 'sender', { type: 'string' }],
    ['hint', 'filepath', { type: 'string' }],
  ])('is %s: %s %j', (severity, name, schema) => {
    expect(level({ [name]: schema })).toBe(severity);
  });

  test.each(['Args:\n    girth (float): In cm.', ':param girth: In cm.', '- girth - in cm', 'Give `girth` in cm.'])(
    'is explained by %j',
    (text) => {
      expect(level({ girth: { type: 'number' } }, `${PURPOSE}\n\n${text}`)).toBe('');
    },
  );
});

test.each([
  ['', 'JSON list of boxes. Each has:\n- size (required): In cm\n- label (optional): Its text'],
  ['', 'JSON with these keys: size, label (optional)'],
  ['warning', 'The label (optional).'],
  ['warning', 'Optional: the label.'],
])('a required parameter gets %j for %j', (severity, description) => {
  const file = taking({ x: { type: 'string', description } }, PURPOSE, { required: ['x'] });
  expect(levels(file, 'contradicting-description')).toBe(severity);
});

test('a list of other things does not excuse a missing enum', () => {
  const file = taking(
    { box: { type: 'string', description: 'One of: s, m, l.' } },
    `${PURPOSE} Labels are comma-separated.`,
  );
  expect(levels(file, 'missing-enum')).toBe('info');
});

test.each([
  ['', 'Args:\n    size: In cm.\n    tool_context: Given by the framework.'],
  ['', 'Try ship(size, [{"label": "a"}]) or ship(size, {"label": "a"}).'],
  ['warning', 'Try ship({"label": "a"}).'],
  ['info', 'When hasMore is true, ask again.'],
])('unknown-mention is %j for %j', (severity, text) => {
  expect(levels(taking({ size: { type: 'integer' } }, `${PURPOSE}\n${text}`), 'unknown-mention')).toBe(severity);
});

test.each([
  ['warning', 'line', 'The line, 0-based.', 'start_line', 'First line to show, starting at 1.'],
  ['warning', 'page', 'Page (zero-indexed).', 'pageNumber', 'The first page is 1.'],
  ['warning', 'timeout', 'Timeout in seconds.', 'timeout', 'In ms. Default: 30000 (30 seconds).'],
  ['warning', 'amount', 'In cents.', 'amount', 'In dollars.'],
  ['warning', 'opacity', 'From 0 to 1.', 'opacity', 'From 0 to 100.'],
  ['warning', 'timeout', '超时秒数', 'timeout', '超时毫秒数'],
  ['info', 'duration', 'In minutes.', 'duration', 'In days.'],
  ['', 'timeout_s', 'In seconds.', 'timeout_ms', 'In milliseconds.'],
  ['', 'line', 'The line, 1-based.', 'column', 'The column, 0-based.'],
  ['', 'timeout', 'In milliseconds.', 'timeout', 'In milliseconds, at most 30 seconds.'],
])('inconsistent-measure is %j for %s %j beside %s %j', (severity, one, first, other, second) => {
  const file = [
    tool('ship', PURPOSE, { [one]: { type: 'number', description: first } }),
    tool('track', 'Say where it is.', { [other]: { type: 'number', description: second } }),
  ];
  expect(levels(file, 'inconsistent-measure')).toBe(severity);
});

test.each([
  ['error', { kwargs: { title: 'Kwargs' } }],
  ['error,error', { args: { type: 'string' }, kwargs: { type: 'string' } }],
  ['error', { self: { title: 'Self', type: 'string' } }],
  ['', { args: { type: 'string' } }],
  ['', { kwargs: { type: 'object' } }],
  ['', { kwargs: { type: 'string', description: 'Further options, as JSON.' } }],
])('leaked-parameter is %j for %j', (severity, properties) => {
  expect(levels(taking(properties, PURPOSE, { required: Object.keys(properties) }), 'leaked-parameter')).toBe(severity);
});

test.each([
  ['warning', '\\d{4}|[a-z]+', '^(\\d{4}|[a-z]+)$'],
  ['info', '^https:', undefined],
  ['info', '\\S', undefined],
])('unanchored-pattern is %s for %j', (severity, pattern, repaired) => {
  const [finding] = findings(taking({ x: { type: 'string', description: 'The label.', pattern } }));
  expect(finding).toMatchObject({ rule: 'unanchored-pattern', severity });
  expect(finding.fixes?.[0].edits[0]).toEqual(repaired && expect.objectContaining({ value: repaired }));
});

test.each([
  ['warning', 'depot_code'],
  ['info', 'code'],
  ['info', 'target'],
])('another name for what siblings call station_code is %s: %s', (severity, name) => {
  const file = ['station_code', 'station_code', name].map((each, index) =>
    tool(
      `step_${index}`,
      PURPOSE,
      { [each]: { type: 'string', description: 'Where it is handed in.' } },
      { required: [each] },
    ),
  );
  expect(levels(file, 'inconsistent-naming')).toBe(severity);
});

test('a list that the tool names by any word of the parameter needs no enum', () => {
  const properties = { check_type: { type: 'string', description: 'One of: size, weight, label.' } };
  expect(levels(taking(properties), 'missing-enum')).toBe('info');
  expect(levels(taking(properties, `${PURPOSE} Give a comma-separated list of checks.`), 'missing-enum')).toBe('');
});

test.each([
  ['', 'sort', 'Timestamp sort order.'],
  ['', 'by_date', 'One of: newest, oldest.'],
  ['info', 'order_date', 'When it was ordered.'],
])('unstated-format is %j for %s %j', (severity, name, description) => {
  expect(levels(taking({ [name]: { type: 'string', description } }), 'unstated-format')).toBe(severity);
});

describe('what code leaves unknown is not missing', () => {
  const rulesIn = async (name: string, text: string) => {
    const file = await new ToolReader().load(new SourceFile(join(ROOT, name), text));
    expect(file.tools).toHaveLength(1);
    return lintFile(file).map(({ rule }) => rule);
  };

  test.each([
    ['z.array(z.enum(keysOf(Size)))', false],
    ['z.array(z.enum(keysOf(Size))).nullable()', false],
    ['z.array(z.string())', true],
  ])('%s lacks an enum: %s', async (schema, isMissing) => {
    const text = `import { z } from 'zod';
server.tool('ship', '${PURPOSE}', { boxes: ${schema}.describe('One of: small, large.') }, run);`;
    expect((await rulesIn('a.ts', text)).includes('missing-enum')).toBe(isMissing);
  });

  test.each([
    ['Annotated[float, "Centimetres around it."]', false],
    ['float', true],
  ])("%s under a project's own decorator lacks a description: %s", async (hint, isMissing) => {
    const text = `from typing import Annotated
def depot_tool(description):
    def keep(fn):
        ALL.append(fn)
        return fn
    return keep
@depot_tool(description="${PURPOSE}")
def ship(girth: ${hint}): ...`;
    expect((await rulesIn('a.py', text)).includes('missing-parameter-description')).toBe(isMissing);
  });
});
