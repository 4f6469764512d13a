import fc from 'fast-check';

fc.configureGlobal({ seed: 20261225, numRuns: 200 });

// A developer's own key or endpoint must never reach a test.
for (const name of Object.keys(process.env)) {
  if (/^(OPENAI|AZURE_OPENAI|ANTHROPIC|GEMINI|OPENROUTER|OLLAMA)_/.test(name)) delete process.env[name];
}
