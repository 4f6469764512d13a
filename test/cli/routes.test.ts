import { describe, expect, test } from 'vitest';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { drafts } from '../support/scripted-server';
import { refundsRightly, SHOP_TOOLS } from '../support/shop';

runCommandsInProcess();

const script = (asked) =>
  asked.draftingFor ? drafts(['Money back for 1042', { order_id: '1042' }]) : refundsRightly(asked);
const RUN = ['run', 'tools.json', '--tool', 'refund_order', '--probes', 'baseline'];

/** `home` stands in for each provider's own service. */
async function setUp(config: object) {
  const options = { models: ['m', 'big'] };
  const [gateway, home] = [await serveModel(script, options), await serveModel(script, options)];
  const project = makeProject({ 'tools.json': SHOP_TOOLS, 'toolgauge.json': config });
  const env = { OPENAI_BASE_URL: home.url, ANTHROPIC_BASE_URL: home.url, ANTHROPIC_API_KEY: 'not-for-the-gateway' };
  const cli = (...args: string[]) => project.start([...args, '--base-url', gateway.url, '--api', 'chat'], env).ended;
  const modelsAt = ({ requests }) => [...new Set(requests.map(({ body }) => body.model))];
  return { cli, reached: () => ({ gateway: modelsAt(gateway), home: modelsAt(home) }) };
}

describe('a model that a file names', () => {
  test('keeps its own address beside a --model of another provider', async () => {
    const { cli, reached } = await setUp({ draftModel: 'anthropic:big' });
    const { code, stderr } = await cli(...RUN, '--model', 'openai:m');
    expect(code, stderr).toBe(0);
    expect(reached()).toEqual({ gateway: ['m'], home: ['big'] });
  });

  test.each([
    [{ model: 'openai:m', draftModel: 'openai:big' }, []],
    [{ draftModel: 'anthropic:big' }, ['--model', 'anthropic:m']],
    [{ model: 'gateway:m', draftModel: 'gateway:big' }, []],
    [{ model: 'ollama:m', draftModel: 'ollama:big' }, []],
  ])('gets --base-url with %j and %j', async (config, flags) => {
    const { cli, reached } = await setUp(config);
    expect(await cli(...RUN, ...flags)).toMatchObject({ code: 0 });
    expect(reached()).toEqual({ gateway: ['big', 'm'], home: [] });
  });

  test.each([
    [{ model: 'anthropic:big' }, RUN, '--model'],
    [{ model: 'azure:big' }, RUN, '--model'],
    [{ draftModel: 'anthropic:big' }, ['cases', 'tools.json', '--model', 'openai:m'], '--draft-model'],
  ])('is refused where --base-url would go unused: %j', async (config, args, flag) => {
    const { cli, reached } = await setUp(config);
    expect(await cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(`the model with ${flag}.`) });
    expect(reached()).toEqual({ gateway: [], home: [] });
  });
});
