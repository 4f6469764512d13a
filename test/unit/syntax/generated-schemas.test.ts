import { expect, test } from 'vitest';
import * as z from 'zod';
import { caseFileSchema } from '../../../server/src/eval/cases/format';
import { configSchema } from '../../../server/src/config/config';
import { scenarioFileSchema } from '../../../server/src/eval/scenarios/format';

// `npx vitest run --project core -u` writes these files anew.
test.each([
  ['toolgauge', configSchema],
  ['cases', caseFileSchema],
  ['scenarios', scenarioFileSchema],
])('syntaxes/%s.schema.json is generated from its zod definition', async (name, schema) => {
  const generated = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
  await expect(`${JSON.stringify(generated, null, 2)}\n`).toMatchFileSnapshot(`../../../syntaxes/${name}.schema.json`);
});
