import { expect, onTestFinished, test } from 'vitest';
import { Budget } from '../../../server/src/eval/runner/budget';
import { openModel } from '../../../server/src/models/open';
import { mockServer, never } from './mock-server';

const request = { messages: [{ role: 'user' as const, content: 'Hi' }], tools: [] };

async function askerOf(body: object, choice = {}, env = {}) {
  const { baseUrl, requests } = await mockServer({ body });
  const model = await openModel({ model: 'anthropic:m', baseUrl, apiKey: 'made-up-key', ...choice }, { env });
  onTestFinished(() => model.close());
  return { ask: () => model.complete(request, never), requests };
}

test('a reply that was cut off counts towards the cap at its real cost', async () => {
  const usage = { input_tokens: 10, output_tokens: 16_000 };
  const { ask, requests } = await askerOf({ content: [], stop_reason: 'max_tokens', usage });
  const [budget, price] = [new Budget({ cost: 0.3 }), { input: 3, output: 15 }];
  await expect(budget.spend(request, price, ask)).rejects.toMatchObject({ cause: 'cut-off' });
  await expect(budget.spend(request, price, ask)).rejects.toMatchObject({ cause: 'budget' });
  expect(requests).toHaveLength(1);
});

test("a tool search that was unavailable is not the model's failure", async () => {
  const content = (error_code: string) => [
    { type: 'tool_search_tool_result', content: { type: 'tool_search_tool_result_error', error_code } },
    { type: 'text', text: 'I cannot.' },
  ];
  const ask = async (fault: string) => (await askerOf({ content: content(fault), stop_reason: 'end_turn' })).ask();
  await expect(ask('unavailable')).rejects.toMatchObject({ cause: 'server' });
  expect(await ask('invalid_tool_input')).toMatchObject({ text: 'I cannot.' });
});

test("the user's own Authorization header keeps AWS credentials from a gateway", async () => {
  const env = {
    AWS_REGION: 'eu-west-1',
    AWS_ACCESS_KEY_ID: 'id',
    AWS_SECRET_ACCESS_KEY: 'made-up',
    AWS_SESSION_TOKEN: 'made-up-session',
  };
  const { ask, requests } = await askerOf(
    { output: { message: { content: [{ text: 'Hi' }] } }, stopReason: 'end_turn' },
    { model: 'bedrock:m', apiKey: undefined, headers: { Authorization: 'Bearer own' } },
    env,
  );
  await ask();
  expect(requests[0].headers.authorization).toBe('Bearer own');
  expect(JSON.stringify(requests[0].headers)).not.toContain('made-up');
});
