import { expect, test } from 'vitest';
import { readLines, readReplyLines } from '../../../server/src/base/lines';
import { makeProject } from '../../support/project';

const FIRST = '{"id": "a", "score": NaN, "range": [-Infinity, Infinity], "text": "NaN \\" Infinity"}\r\n';
const fileOf = (content: string) => makeProject({ 'rows.jsonl': content }).path('rows.jsonl');

test("Python's NaN and Infinity are null, but not within text", () => {
  expect(readLines(fileOf(FIRST))[0]!.row).toEqual({
    id: 'a',
    score: null,
    range: [null, null],
    text: 'NaN " Infinity',
  });
});

test('a last line may be cut at any byte, and never gives part of a value', () => {
  const row = { id: 'b12', calls: [{ name: '订票', arguments: '{"a": "},"}' }], n: 125 };
  const last = Buffer.from(JSON.stringify(row));
  const project = makeProject();
  for (let length = 1; length < last.length; length++) {
    project.write('rows.jsonl', Buffer.concat([Buffer.from(FIRST), last.subarray(0, length)]));
    const [first, cut] = readReplyLines(project.path('rows.jsonl'));
    expect(first).toMatchObject({ row: { id: 'a' } });
    expect(cut!.cut).toContain('rows.jsonl:2: This line is cut off');
    for (const [key, value] of Object.entries(cut!.row)) expect(value).toEqual(row[key]);
  }
});

test.each([`{"id": "b\n${FIRST}`, `${FIRST}Traceback`, `${FIRST}{"id": b}`])('%j is refused with its line', (text) => {
  expect(() => readReplyLines(fileOf(text))).toThrow(/rows.jsonl:\d: Each line/);
});

test("a suite's data may not be cut", () => {
  expect(() => readLines(fileOf(`${FIRST}{"id": "b`))).toThrow('rows.jsonl:2: Each line');
});
