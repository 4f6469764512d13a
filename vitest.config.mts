import { defineConfig } from 'vitest/config';

const project = (name: string, folders: string[], timeout: number) => ({
  test: {
    name,
    include: folders.map((folder) => `test/${folder}/**/*.test.{ts,tsx}`),
    setupFiles: ['test/support/setup.ts'],
    testTimeout: timeout,
    hookTimeout: timeout,
  },
});

export default defineConfig({
  test: {
    projects: [
      project('core', ['unit', 'lsp', 'cli'], 60_000),
      project('editor', ['editor'], 240_000),
      project('conformance', ['conformance'], 900_000),
    ],
  },
});
