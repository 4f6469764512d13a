import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { flatMapAsync } from '../../server/src/base/collections';
import { sideEffectOf } from '../../server/src/tools/side-effects/side-effect';
import { loadToolFiles } from '../../server/src/tools/search/load';
import { data } from './shared';

const LABELS: Record<string, Record<string, string>> = JSON.parse(
  readFileSync(data('tau2-bench/exported/tool-types.json'), 'utf8'),
);

// tau2-bench has no class for what cannot be undone. Its "generic" tools (a calculator, a hand-over to a person)
// leave its database alone, which says nothing of their risk, so they are left out.
const labelled = (
  await flatMapAsync(Object.entries(LABELS), async ([domain, labels]) =>
    (await loadToolFiles([data(`tau2-bench/exported/${domain}.tools.json`)])).files[0].tools.map(({ spec }) => ({
      name: spec.name,
      label: labels[spec.name],
      classed: sideEffectOf(spec).risk === 'read' ? 'read' : 'write',
    })),
  )
).filter(({ label }) => label !== 'generic');
const misjudged = labelled.filter(({ label, classed }) => label !== classed);

// "Checks the settings" is worded as "checks the guest" is, and a doubtful tool is never a read.
const DOUBTFUL_READ = 'check_apn_settings';

test("wording agrees with tau2-bench's labels on at least 67 of 68 tools, and takes no write for a read", () => {
  expect(labelled).toHaveLength(68);
  expect(misjudged.filter(({ name, label }) => name !== DOUBTFUL_READ || label !== 'read')).toEqual([]);
});

test.fails('wording agrees with all of the labels', () => {
  expect(misjudged).toEqual([]);
});
