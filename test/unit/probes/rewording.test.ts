import fc from 'fast-check';
import { expect, test } from 'vitest';
import { descriptionsOf, lostInRewording } from '../../../server/src/eval/probes/rewording';

test.each([
  ['At most 50.', 'No more than 500.', ['50']],
  ['At most 1,000 rows.', 'Up to 1000 rows.', []],
  ['From 1-100.', 'Between 1 and 100.', []],
  ['A 10-day forecast.', 'The forecast for 10 days.', []],
  ['Up to 2.5 kg.', 'Up to 2 or 5 kg.', ['2.5']],
  ['Takes order_id or userName.', 'Takes the order id or userName.', ['order_id']],
  ['As YYYY-MM-DD.', 'As DD-MM-YYYY.', ['YYYY-MM-DD']],
  ['A list of IDs.', 'One ID for each.', []],
  ['Pass "open" or `all`.', "Either 'open' or, finally, nothing.", ['all']],
  ["The user's name, e.g. a well-known one.", 'What they are called.', []],
  ['Reads package.json, as --dry-run does.', 'Reads the manifest.', ['package.json', '--dry-run']],
  ['1. Find it.\n2. Open it.', 'Find it, then open it.', []],
  ['最多50条，如“北京”。', '如“上海”，不超过50条。', ['北京']],
])('%s → %s', (original, reworded, lost) => {
  expect(lostInRewording(original, reworded)).toEqual(lost);
});

test('a text loses nothing of itself', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aB1_-., "`\'\n/') });
  fc.assert(
    fc.property(text, (each) => void expect(lostInRewording(each, each)).toEqual([])),
    { numRuns: 3000 },
  );
});

test('descriptions are listed once, nested ones too', () => {
  const properties = {
    a: { description: 'A.' },
    description: { items: { description: 'B.' } },
    c: { description: 'A.' },
  };
  expect(descriptionsOf({ name: 't', description: 'T.', parameters: { properties } })).toEqual(['T.', 'A.', 'B.']);
});
