import { expect, test } from 'vitest';
import { matches } from '../../../server/src/eval/cases/matchers';
import { groundArguments } from '../../../server/src/eval/drafting/grounding';

const ground = (name: string, type: string, value, said: string) =>
  groundArguments({ type: 'object', properties: { [name]: { type } } }, { [name]: value }, said, {})[name];

test.each([
  ['address', '40 Mill Lane Leeds', '40 Mill Lane, Leeds', '4 High Street York'],
  ['address', '杭州市西湖区文三路18号', '杭州市西湖区文三路18号', '上海市静安区'],
  ['path', 'Old Notes/Garden Plan For May.txt', 'Old Notes/Garden Plan For May.txt', 'Old Notes/other.txt'],
  ['path', 'src/App.ts', 'src/App.ts', 'src/app.ts'],
])('a stated %s such as %s is not free text', (name, value, right, wrong) => {
  const expected = ground(name, 'string', value, `It is ${value} that I mean`);
  expect([matches(expected, right), matches(expected, wrong)]).toEqual([true, false]);
});

test('the order of a list counts where it is one of arguments', () => {
  const said = 'Use red and blue';
  expect(matches(ground('args', 'array', ['red', 'blue'], said), ['blue', 'red'])).toBe(false);
  expect(matches(ground('tags', 'array', ['red', 'blue'], said), ['blue', 'red'])).toBe(true);
});

test('a value that the request denies, or does not mean, is not expected', () => {
  expect(ground('recursive', 'boolean', true, 'Delete it, recursive please')).toBe(true);
  expect(ground('recursive', 'boolean', true, 'Delete it, but not recursive')).toBeUndefined();
  expect(ground('count', 'integer', 1, 'Show me one hotel')).toBe(1);
  expect(ground('count', 'integer', 1, 'Which one is best?')).toBeUndefined();
});
