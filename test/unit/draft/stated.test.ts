import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groundArguments } from '../../../server/src/eval/drafting/grounding';
import { dayAfter, numbersInWords, relativeDays, statesDate } from '../../../server/src/eval/drafting/stated';
import { matches } from '../../../server/src/eval/cases/matchers';
import { NOW } from './drafting';

test.each([
  ['two hundred and five, or someone', [205]],
  ['three thousand two hundred', [3200]],
  ['two dozen', [24]],
  ['二十五个', [25]],
])('%j holds %j', (text, numbers) => {
  expect(numbersInWords(text)).toEqual(numbers);
});

test.each([
  ['übermorgen, bitte', ['2026-03-04']],
  ['我明天到', ['2026-03-03']],
  ['3 days ago', ['2026-02-27']],
  ['some time next week', []],
])('%j means %j', (text, days) => {
  expect([...new Set(relativeDays(text, NOW))]).toEqual(days);
});

test('a date in words states that day, and not the next', () => {
  const words = fc.constantFrom('en', 'de', 'zh', 'fr', 'ru');
  fc.assert(
    fc.property(fc.integer({ min: -900, max: 900 }), words, (days, locale) => {
      const text = new Date(dayAfter(NOW, days)).toLocaleDateString(locale, { dateStyle: 'long', timeZone: 'UTC' });
      expect([days, days + 1].map((each) => statesDate(text, dayAfter(NOW, each)))).toEqual([true, false]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a phone number is expected by its digits, in whichever form', () => {
  const schema = { type: 'object', properties: { mobile: { type: 'string' } }, required: ['mobile'] };
  const { mobile } = groundArguments(schema, { mobile: '555 0142' }, 'Ring me on 555 0142', {});
  expect(['(555) 01-42', '+1 5550142', '555 0143'].map((value) => matches(mobile, value))).toEqual([true, true, false]);
});

test("a time is expected on the user's clock, in whichever zone it is written", () => {
  const schema = { type: 'object', properties: { at: { type: 'string' } }, required: ['at'] };
  const { at } = groundArguments(schema, { at: '2026-03-03T15:00:00Z' }, 'Tomorrow at 3pm', { now: NOW });
  const calls = ['2026-03-03T15:00:00+01:00', '2026-03-03T14:00:00Z', '2026-03-03T03:00:00+01:00'];
  expect(calls.map((value) => matches(at, value))).toEqual([true, true, false]);
});
