import { expect, onTestFinished, test } from 'vitest';
import type { ModelChoice, ModelRequest } from '../../../server/src/models/model';
import { openModel } from '../../../server/src/models/open';
import { mockServer, never } from './mock-server';

const body = { choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }], status: 'completed', output: [] };

async function ask(request: Partial<ModelRequest>, choice: Partial<ModelChoice> = {}) {
  const { baseUrl, requests } = await mockServer({ body });
  const model = await openModel({ model: 'ollama:m', baseUrl, ...choice }, { env: {} });
  onTestFinished(() => model.close());
  const { forced = [] } = await model.complete({ messages: [], tools: [], ...request }, never);
  return { forced, sent: requests[0].body! };
}
const toldOf = async (parameters) => (await ask({ tools: [{ name: 'ship', parameters }] })).forced;
const ref = { $ref: '#/$defs/place' };
const $defs = { place: { oneOf: [{ type: 'string' }], additionalProperties: false } };

test.each([
  [{ properties: { to: ref }, $defs }, 'the `$ref` of `to`'],
  [{ properties: { to: { anyOf: [ref, ref, { type: 'null' }] } }, $defs }, 'the `$ref` of `to`'],
  [{ properties: { box: { properties: { size: { oneOf: [ref] } } } } }, 'the `oneOf` of `box.size`'],
  [{ properties: { a: { allOf: [ref] }, b: ref } }, 'the `allOf` of `a` and the `$ref` of `b`'],
  [{ anyOf: [{ properties: { to: ref } }] }, 'the `anyOf` of the whole schema'],
  [{ properties: { tags: { additionalProperties: { type: 'string' } } } }, 'the `additionalProperties` of `tags`'],
])('the tool and the parameter that lose their shape are named: %j', async (parameters, loss) => {
  expect((await toldOf(parameters))[0]).toContain(`In \`ship\`, Ollama drops ${loss}, so`);
});

test('a closed object is told of once for all tools', async () => {
  const tools = ['a', 'b'].map((name) => ({ name, parameters: { additionalProperties: false } }));
  expect((await ask({ tools })).forced).toEqual([expect.stringContaining('drops `additionalProperties`')]);
});

test('what it passes on whole, and a parameter named like a keyword, lose nothing', async () => {
  expect(await toldOf({ properties: { stops: { items: ref }, oneOf: { type: 'string' } }, $defs })).toEqual([]);
});

test('settings that /v1 does not read are told of, with what to do instead', async () => {
  const settings = { options: { num_ctx: 9 }, num_ctx: 9, think: false, top_k: 3, seed: 1, reasoning_effort: 'low' };
  expect((await ask({ settings })).forced).toEqual([
    expect.stringMatching(/ignores `options`.*Modelfile/),
    expect.stringMatching(/ignores `num_ctx`.*OLLAMA_CONTEXT_LENGTH/),
    expect.stringMatching(/ignores `think`.*reasoning_effort/),
    "Ollama's /v1 ignores `top_k`.",
  ]);
  const { forced } = await ask({ settings: { seed: 1, max_completion_tokens: 9 } }, { api: 'responses' });
  expect(forced).toEqual(["Ollama's /v1 ignores `seed`."]);
});

test('a token limit goes under the name that it reads', async () => {
  const { forced, sent } = await ask({ settings: { max_completion_tokens: 9 } });
  expect(sent).toEqual({ model: 'm', messages: [], max_tokens: 9 });
  expect(forced).toEqual([expect.stringContaining('sent as `max_tokens`')]);
});
