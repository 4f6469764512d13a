import { expect, test } from 'vitest';
import { plainText } from '../../../server/src/eval/results/view/text';
import { guessedSideEffects } from '../../../server/src/eval/results/view/sections/caveats';

test('every guessed tool is named, however many there are', () => {
  const names = Array.from({ length: 30 }, (_, index) => `get_${index}`);
  const each = (value) => Object.fromEntries(names.map((name) => [name, value]));
  const toolset = { risks: each('read'), riskSources: each('wording') };
  const { lines } = guessedSideEffects({ header: { toolset } } as never);
  expect(lines.map(plainText)).toEqual([`read: ${names.join(', ')}.`]);
});
