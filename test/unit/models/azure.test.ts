import { AzureOpenAI } from 'openai';
import { expect, onTestFinished, test } from 'vitest';
import { resolveEndpoint } from '../../../server/src/models/endpoint';
import type { ModelChoice } from '../../../server/src/models/model';
import { listModels, openModel } from '../../../server/src/models/open';
import { mockServer, never, type Seen } from './mock-server';

const body = { choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }], status: 'completed', output: [] };
const messages = [{ role: 'user' as const, content: 'Hi' }];
const [KEY, TOKEN, VERSION] = ['made-up-azure-key', 'made-up-entra-token', '2024-10-21'];
const wayIn = ({ path, headers }: Seen) => [path, headers['api-key'], headers.authorization];

async function ask(env: NodeJS.ProcessEnv, choice: Partial<ModelChoice> = {}) {
  const model = await openModel({ model: 'azure:shop', ...choice }, { env });
  onTestFinished(() => model.close());
  return model.complete({ messages, tools: [] }, never);
}

test.each([
  [`/openai/deployments/shop?api-version=${VERSION}`, { AZURE_OPENAI_API_KEY: KEY }],
  [`/openai/deployments/shop/chat/completions?api-version=${VERSION}`, { AZURE_OPENAI_AD_TOKEN: TOKEN }],
  ['/openai/deployments/shop/', { AZURE_OPENAI_API_KEY: KEY, OPENAI_API_VERSION: VERSION }],
])('%s with %j is asked as by the SDK', async (path, env: NodeJS.ProcessEnv) => {
  const { origin, requests } = await mockServer({ body, headers: { 'content-type': 'application/json' } });
  const sdk = new AzureOpenAI({
    baseURL: `${origin}/openai`,
    apiVersion: VERSION,
    ...(env.AZURE_OPENAI_API_KEY ? { apiKey: KEY } : { apiKey: '', azureADTokenProvider: async () => TOKEN }),
  });
  await sdk.chat.completions.create({ model: 'shop', messages });
  expect((await ask({ ...env, AZURE_OPENAI_ENDPOINT: origin + path })).forced).toBeUndefined();
  await sdk.responses.create({ model: 'shop', input: 'Hi' });
  await ask(env, { baseUrl: origin + path, api: 'responses' });

  expect(wayIn(requests[1])).toEqual(wayIn(requests[0]));
  expect(requests[1].body).toEqual(requests[0].body);
  expect(wayIn(requests[3])).toEqual(wayIn(requests[2]));
});

test('the address of the Responses API, as the portal shows it, is taken too', async () => {
  const { origin, requests } = await mockServer({ body });
  await ask({ AZURE_OPENAI_API_KEY: KEY }, { baseUrl: `${origin}/openai/responses?api-version=${VERSION}` });
  expect(wayIn(requests[0])).toEqual([`/openai/responses?api-version=${VERSION}`, KEY, undefined]);
});

test('a resource stays on /openai/v1, where a key comes before a token, which is hidden', async () => {
  const { origin, requests } = await mockServer(({ headers }) => ({ body: { ...body, echo: headers.authorization } }));
  const env = { AZURE_OPENAI_ENDPOINT: origin, OPENAI_API_VERSION: VERSION, AZURE_OPENAI_AD_TOKEN: TOKEN };
  expect((await ask(env)).raw).toMatchObject({ echo: 'Bearer [hidden]' });
  await ask({ ...env, AZURE_OPENAI_API_KEY: KEY });
  expect(requests.map(wayIn)).toEqual([TOKEN, KEY].map((it) => ['/openai/v1/responses', undefined, `Bearer ${it}`]));
});

test('the deployment in the address is the only model, and a run of another name says so', async () => {
  const { origin } = await mockServer({ body });
  const baseUrl = `${origin}/openai/deployments/other?api-version=${VERSION}`;
  expect((await ask({}, { baseUrl })).forced).toEqual([expect.stringMatching(/`other`.*not `shop`/)]);
  expect(await listModels({ model: 'azure:', baseUrl }, {}, never)).toEqual(['other']);
});

test('a deployment needs a version of the API', () => {
  const choice = { model: 'azure:shop', baseUrl: 'https://shop.test/openai/deployments/shop' };
  expect(() => resolveEndpoint(choice, {})).toThrow(/api-version.*OPENAI_API_VERSION/);
});
