import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const project = (name: string, folders: string[], timeout: number, more = {}) => ({
  test: {
    name,
    include: folders.map((folder) => `test/${folder}/**/*.test.{ts,tsx}`),
    setupFiles: ['test/support/setup.ts'],
    testTimeout: timeout,
    hookTimeout: timeout,
    unstubEnvs: true,
    ...more,
  },
});

const SIDE_BY_SIDE = {
  // The spare worker uses the time in which another waits for a process that it started.
  maxWorkers: availableParallelism() + 1,
  // Every process would parse these certificates at its start, and these tests reach only loopback.
  env: { NODE_EXTRA_CA_CERTS: '' },
  // Projects with different numbers of workers cannot run at once.
  sequence: { groupOrder: 1 },
};

export default defineConfig({
  test: {
    projects: [
      // A worker loads each package once. The setup file still gives each test file fresh modules of ours.
      project('core', ['unit', 'lsp', 'cli'], 60_000, { ...SIDE_BY_SIDE, isolate: false }),
      // A mocked module outlives its file in a shared worker, where it can hang a later one.
      project('mocking', ['mocking'], 60_000, SIDE_BY_SIDE),
      project('editor', ['editor'], 240_000),
      project('conformance', ['conformance'], 900_000),
    ],
  },
});
