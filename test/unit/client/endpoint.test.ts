import { homedir } from 'node:os';
import { describe, expect, it } from 'vitest';
import {
  ProviderConnection,
  nameFor,
  originOf,
  parseHeader,
  type EndpointSetting,
} from '../../../client/src/model/endpoint';

function keychain() {
  const stored = new Map<string, string>();
  const secrets = {
    get: async (name: string) => stored.get(name),
    store: async (name: string, value: string) => void stored.set(name, value),
    delete: async (name: string) => void stored.delete(name),
  };
  const connect = (provider: string, endpoint?: EndpointSetting, env = {}) =>
    new ProviderConnection(provider, endpoint, secrets, env);
  return { stored, connect };
}

const SECRETS = { apiKey: 'sk-one', headers: { 'x-team': 'secret' } };

describe('stored credentials', () => {
  it('go to their origin, whatever the path, and win over a header in the settings', async () => {
    const { connect } = keychain();
    await connect('work', { baseUrl: 'https://a.test/v1' }).store(SECRETS);
    const endpoint = { baseUrl: 'https://a.test/v2', headers: { 'X-Team': 'open', 'X-Region': 'eu' } };
    expect(await connect('work', endpoint).choose('work:m')).toEqual({
      model: 'work:m',
      baseUrl: 'https://a.test/v2',
      apiKey: 'sk-one',
      headers: { 'x-team': 'secret', 'x-region': 'eu' },
    });
  });

  it.each(['https://b.test/v1', 'http://a.test/v1', 'https://a.test:8443/v1', 'a.test'])(
    'stay behind when the URL becomes %s',
    async (baseUrl) => {
      const { connect } = keychain();
      await connect('work', { baseUrl: 'https://a.test/v1' }).store(SECRETS);
      expect(await connect('work', { baseUrl }).choose('work:m')).toEqual({ model: 'work:m', baseUrl, headers: {} });
    },
  );

  it('for OpenAI do not follow OPENAI_BASE_URL', async () => {
    const { connect } = keychain();
    await connect('openai').store(SECRETS);
    expect((await connect('openai').choose('openai:m')).apiKey).toBe('sk-one');
    const elsewhere = await connect('openai', undefined, { OPENAI_BASE_URL: 'https://b.test/v1' }).choose('openai:m');
    expect(elsewhere).toEqual({ model: 'openai:m', baseUrl: 'https://b.test/v1', headers: {} });
  });

  it('for a known provider are sent with the address that they were stored for', async () => {
    const { connect } = keychain();
    expect(await connect('anthropic').lacksKey()).toBe(true);
    expect(await connect('anthropic', undefined, { ANTHROPIC_API_KEY: 'k' }).lacksKey()).toBe(false);
    await connect('anthropic').store(SECRETS);
    expect(await connect('anthropic').lacksKey()).toBe(false);
    expect(await connect('anthropic', { api: 'prompt' }).choose('anthropic:m')).toMatchObject({
      baseUrl: 'https://api.anthropic.com/v1',
      api: 'prompt',
      apiKey: 'sk-one',
    });
    const relayed = connect('anthropic', undefined, { ANTHROPIC_BASE_URL: 'https://b.test' });
    expect([relayed.needsKey, await relayed.credentials()]).toEqual([false, {}]);
  });

  it('for Azure wait for an address', () => {
    const { connect } = keychain();
    expect(['azure', 'gemini', 'ollama', 'work'].filter((name) => connect(name).needsAddress)).toEqual(['azure']);
    expect(connect('azure', undefined, { AZURE_OPENAI_ENDPOINT: 'https://a.test/' })).toMatchObject({
      origin: 'https://a.test',
      needsAddress: false,
      needsKey: true,
    });
  });

  it('are deleted when emptied, and never kept for an unknown address', async () => {
    const { connect, stored } = keychain();
    await connect('openai').store(SECRETS);
    await connect('openai').store({ headers: {} });
    await connect('ollama').store(SECRETS);
    expect(stored.size).toBe(0);
  });
});

it('names an endpoint after its host, with no colon and no clash', () => {
  expect(nameFor('http://localhost:8000/v1', ['localhost', 'localhost-2'])).toBe('localhost-3');
  expect(nameFor('http://[::1]:8000', [])).not.toContain(':');
});

it('takes only HTTP URLs', () => {
  expect(['HTTPS://A.test/v1', 'localhost:8000', 'http://', 'file:///a'].map(originOf)).toEqual([
    'https://a.test',
    undefined,
    undefined,
    undefined,
  ]);
});

it('reads a header line', () => {
  expect(parseHeader(' X-Key: a:b ')).toEqual(['x-key', 'a:b']);
  expect(parseHeader('X-Key:')).toEqual(['x-key', '']);
  expect(['token', 'two words: x', 'a: ключ'].map(parseHeader)).toEqual([undefined, undefined, undefined]);
});

it.each(['http://127.0.0.1:8080/v1', 'http://[::1]:8000'])('names %s localhost', (url) => {
  expect(nameFor(url, [])).toBe('localhost');
});

it("passes an endpoint's concurrency on", async () => {
  const connection = keychain().connect('work', { baseUrl: 'https://a.test/v1', concurrency: 1 });
  expect(await connection.choose('work:m')).toMatchObject({ concurrency: 1 });
});

describe('a token', () => {
  const baseUrl = 'https://a.test';

  it('from a command goes with the choice, and no key is asked for', async () => {
    const connection = keychain().connect('azure', { baseUrl, tokenCommand: 'az-token' });
    expect(await connection.lacksKey()).toBe(false);
    expect(await connection.choose('azure:m')).toMatchObject({ tokenCommand: 'az-token', tokenFolder: homedir() });
  });

  it('in the environment spares the key too', async () => {
    const { connect } = keychain();
    expect(await connect('azure', { baseUrl }).lacksKey()).toBe(true);
    expect(await connect('azure', { baseUrl }, { AZURE_OPENAI_AD_TOKEN: 'made-up' }).lacksKey()).toBe(false);
  });
});

describe('Bedrock', () => {
  const region = { AWS_REGION: 'eu-west-1' };

  it("is at its region's address, which is asked for if there is no region", () => {
    const { connect } = keychain();
    expect(connect('bedrock').needsAddress).toBe(true);
    expect(connect('bedrock', undefined, region)).toMatchObject({
      needsAddress: false,
      origin: 'https://bedrock-runtime.eu-west-1.amazonaws.com',
    });
  });

  it('needs no key beside access keys, which stay out of the choice', async () => {
    const { connect } = keychain();
    const keys = { ...region, AWS_ACCESS_KEY_ID: 'made-up', AWS_SECRET_ACCESS_KEY: 'made-up' };
    expect(await connect('bedrock', undefined, region).lacksKey()).toBe(true);
    expect(await connect('bedrock', undefined, keys).lacksKey()).toBe(false);
    expect(JSON.stringify(await connect('bedrock', undefined, keys).choose('bedrock:m'))).not.toContain('made-up');
  });
});
