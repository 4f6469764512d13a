import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { docsOf, RULES } from '../../../server/src/lint/rules';
import { loadExtractor } from '../../../server/src/tools/readers/code/read';
import { lintText } from '../../support/lint';
import { ROOT } from '../../support/project';

// An example is a block that starts with the comment "Reported" or "Sound", with an optional " for <target>".
const EXAMPLE = /```(yaml|py|ts)\n((?:#|\/\/) (Reported|Sound)(?: for ([\w-]+))?\n[^]*?)```/g;
/** These report a size, which no short example has. */
const WITHOUT_EXAMPLES = ['provider-limit', 'description-cut', 'too-many-tools', 'token-weight', 'repeated-text'];

beforeAll(() => Promise.all([loadExtractor('python'), loadExtractor('typescript')]));

test.each(RULES.map(({ id }) => id))('%s has a section whose examples are linted as it says', (id) => {
  const page = readFileSync(join(ROOT, docsOf(id).split('#')[0]), 'utf8');
  const section = page.split(/^## /m).find((each) => each.startsWith(`${id}\n`));
  expect(section).toBeDefined();

  const examples = [...section!.matchAll(EXAMPLE)];
  expect([...new Set(examples.map((example) => example[3]))]).toEqual(
    WITHOUT_EXAMPLES.includes(id) ? [] : ['Reported', 'Sound'],
  );
  for (const [, extension, text, verdict, target] of examples) {
    const findings = lintText(text, `tools.${extension}`, { targets: target ? [target as 'mcp'] : [] });
    if (verdict === 'Reported') expect(findings.map((finding) => finding.split(' ')[1])).toContain(id);
    else expect(findings.filter((finding) => finding.split(' ')[1] === id || finding.startsWith('error'))).toEqual([]);
  }
});
