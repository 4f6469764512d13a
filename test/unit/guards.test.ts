import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isConfined } from '../../server/src/base/confine';
import { readCaseFile } from '../../server/src/eval/cases/file';
import { findProject } from '../../server/src/config/project';
import { KNOWN_PROVIDERS } from '../../server/src/models/providers/registry';
import { readScenarioFile } from '../../server/src/eval/scenarios/file';
import { withoutModelKeys } from '../../server/src/tools/mcp/secrets';
import { makeProject } from '../support/project';

test.skipIf(process.platform === 'win32').each([
  ['new/deep/file', true],
  ['within/file', true],
  ['within/new', true],
  ['..file', true],
  ['.', true],
  ['../out/file', false],
  ['../alias/sub/file', false],
  ['away', false],
  ['away/new/file', false],
  ['dangling', false],
  ['dangling/file', false],
  ['loop', false],
])('%s is confined: %s', (name, expected) => {
  const { path } = makeProject({ 'p/sub/file': '', 'out/file': '' });
  for (const [link, target] of Object.entries({ within: 'sub', away: '../out', dangling: 'none', loop: 'loop' }))
    symlinkSync(target, path(`p/${link}`));
  symlinkSync('p', path('alias'));
  expect(isConfined(path('p'), name)).toBe(expected);
  if (!name.includes('alias')) expect(isConfined(path('alias'), name)).toBe(expected);
});

describe('a file that is sent to the model', () => {
  const systemFrom = (file: string, { path, root, write } = makeProject({ [file]: 'Be brief.' })) => {
    write('a.cases.yaml', { system: { file } });
    return readCaseFile(path('a.cases.yaml'), { root, config: {} }).agent.system;
  };

  test.each(['.env', 'a/.ENV.local', 'prod.env', '.git/config', '.npmrc', 'id_rsa', 'tls.key', '.aws/credentials'])(
    'cannot be %s',
    (file) => expect(() => systemFrom(file)).toThrow(/a\.cases\.yaml:3:13: .*keys are usually kept/),
  );

  test.each(['environment.md', '.github/prompt.md', 'secrets.md', 'keys/prompt.txt'])('can be %s', (file) =>
    expect(systemFrom(file)).toBe('Be brief.'),
  );

  test.skipIf(process.platform === 'win32')('cannot be a link to one with keys', () => {
    const project = makeProject({ '.env': 'KEY=1' });
    mkdirSync(project.path('docs'));
    symlinkSync('../.env', project.path('docs/prompt.md'));
    expect(() => systemFrom('docs/prompt.md', project)).toThrow('keys are usually kept');
  });

  test.each([{ state: 'credentials.json' }, { policy: { text: './.env' } }])('is checked in %j too', (file) => {
    const { path, root } = makeProject({ 'credentials.json': {}, '.env': 'KEY=1', 'a.scenarios.yaml': file });
    expect(() => readScenarioFile(path('a.scenarios.yaml'), { root, config: {} })).toThrow('keys are usually kept');
  });
});

describe('`request`', () => {
  const read = (request: object) => {
    const { path, root } = makeProject({ 'a.cases.yaml': { request } });
    return readCaseFile(path('a.cases.yaml'), { root, config: {} }).agent.request;
  };

  test.each(['api_base', 'models', 'store', 'background', 'provider', 'previous_response_id', 'extra_body'])(
    'cannot set %s',
    (key) => expect(() => read({ [key]: { model: 'other' } })).toThrow(new RegExp(`:3:\\d+: \`${key}\` cannot be set`)),
  );

  test('suggests the name that was meant', () =>
    expect(() => read({ temprature: 0 })).toThrow('Did you mean `temperature`?'));

  test("takes each provider's spelling", () => {
    const request = {
      repetition_penalty: 1.1,
      store: false,
      thinking: { type: 'enabled' },
      chat_template_kwargs: { enable_thinking: false },
      extra_body: { google: { thinking_config: { thinking_budget: 0 } } },
    };
    expect(read(request)).toEqual(request);
  });
});

test('an unknown key of the config may be that of a newer release', () => {
  const { root } = makeProject({ 'toolgauge.json': { telescope: 1 } });
  expect(() => findProject(root, root)).toThrow('A newer Toolgauge');
});

test("no provider's key reaches an MCP server", () => {
  const keys = KNOWN_PROVIDERS.flatMap(({ keyVariable }) => keyVariable ?? []);
  expect(withoutModelKeys(Object.fromEntries(keys.map((name) => [name, 'key'])))).toEqual({});
});
