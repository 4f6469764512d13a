import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project';
import { refundFiles } from '../support/shop';
import { mockServer } from '../unit/models/mock-server';
import { files } from '../unit/models/tiny-llama';

test('the built command downloads and converts a model from the hub', async () => {
  const hub = await mockServer(({ path }) => ({ body: files[path.split('/').at(-1) as keyof typeof files] }));
  const project = makeProject(refundFiles(1));
  const env = { HF_ENDPOINT: hub.origin, TOOLGAUGE_CACHE: project.path('cache') };
  const { stderr } = await project.start(
    ['run', 'tools.json', '--model', 'local:acme/tiny', '--probes', 'baseline'],
    env,
  ).ended;
  expect(stderr).not.toMatch(/Could not (download|load)/);
  expect(readdirSync(project.path('cache/models'))).toEqual(['acme--tiny.Q4_0.gguf']);
});
