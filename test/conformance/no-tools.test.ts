import { globSync } from 'tinyglobby';
import { beforeAll, expect, test } from 'vitest';
import { readFromDisk } from '../../server/src/base/syntax/source';
import { loadParser, withCode } from '../../server/src/tools/readers/code/parser';
import { mayDefineScriptTools } from '../../server/src/tools/readers/typescript/candidate';
import { extractScriptTools } from '../../server/src/tools/readers/typescript/extract';
import { ROOT } from '../support/project';

/** Linters' rules, schemas, command lines, and clients that send and receive tools but define none. */
const PACKAGES = 'eslint,@typescript-eslint,ajv,zod,commander,openai,@modelcontextprotocol,yaml,preact,fast-check';

const sourcesIn = (folders: string) =>
  globSync(`${folders}/**/*.{ts,tsx,js,mjs,cjs}`, { cwd: ROOT, absolute: true }).map(readFromDisk);

beforeAll(async () => {
  await loadParser('typescript');
  await loadParser('tsx');
});

// Every file is parsed, also those that the cheap test would spare.
test.each([
  // The `host` probe does define one: the search that it offers the model.
  ['{server,client,media}/src', 200, [expect.stringMatching(/probes.host.search\.ts: /)]],
  [`node_modules/{${PACKAGES}}`, 3000, []],
])('%s has no other tools', (folders, least, known) => {
  const sources = sourcesIn(folders);
  const found = sources.flatMap((source) =>
    withCode(readFromDisk, (context) => extractScriptTools(source, context)).map(
      ({ fields }) => `${source.path}: ${fields.name}`,
    ),
  );
  expect(sources.length).toBeGreaterThan(least);
  expect(found).toEqual(known);
});

test('the cheap test spares nearly all files of node_modules', () => {
  const sources = sourcesIn('node_modules');
  expect(sources.filter(({ text }) => mayDefineScriptTools(text)).length / sources.length).toBeLessThan(0.03);
});
