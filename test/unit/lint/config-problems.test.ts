import { expect, test } from 'vitest';
import { configSchema } from '../../../server/src/config/config';
import { configProblems } from '../../../server/src/lint/config-problems';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { parseTyped } from '../../../server/src/base/syntax/typed';

test.each([
  [{ rules: { syntax: 'off' } }, '`syntax` is always an error and cannot be turned off.'],
  [{ ignore: [{ rule: 'syntax' }] }, '`syntax` is always an error and cannot be turned off.'],
  [{ rules: { 'no-such': 'off' } }, 'There is no rule `no-such`.'],
])('%j is refused with its reason', (config, reason) => {
  const file = parseTyped(new SourceFile('toolgauge.json', JSON.stringify(config)), configSchema);
  expect(configProblems(file)).toMatchObject([{ message: expect.stringContaining(reason) }]);
});
