import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import { KNOWN_PROVIDERS } from '../../server/src/models/providers/registry';

fc.configureGlobal({ seed: 20261225, numRuns: 200 });

// A developer's own key or endpoint must never reach a test.
const variables = KNOWN_PROVIDERS.flatMap(({ keyVariable, urlVariable }) => [keyVariable, urlVariable]);
for (const name of Object.keys(process.env)) {
  if (
    variables.includes(name) ||
    name.startsWith('AWS_') ||
    KNOWN_PROVIDERS.some((provider) => name.startsWith(`${provider.name.toUpperCase()}_`))
  )
    delete process.env[name];
}

// Nor does a test write to the developer's cache folder.
const cache = mkdtempSync(join(tmpdir(), 'toolgauge-cache-'));
process.env.TOOLGAUGE_CACHE = cache;
afterAll(() => rmSync(cache, { recursive: true, force: true }));

// What a module remembers of one test file must not reach the next in the same worker.
vi.resetModules();
