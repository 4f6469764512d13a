import fc from 'fast-check';
import { KNOWN_PROVIDERS } from '../../server/src/models/known';

fc.configureGlobal({ seed: 20261225, numRuns: 200 });

// A developer's own key or endpoint must never reach a test.
const variables = KNOWN_PROVIDERS.flatMap(({ keyVariable, urlVariable }) => [keyVariable, urlVariable]);
for (const name of Object.keys(process.env)) {
  if (
    variables.includes(name) ||
    KNOWN_PROVIDERS.some((provider) => name.startsWith(`${provider.name.toUpperCase()}_`))
  )
    delete process.env[name];
}
