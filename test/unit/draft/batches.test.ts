import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { draftCases, nothingDrafted } from '../../../server/src/eval/drafting/draft';
import { Dispatcher } from '../../../server/src/eval/runner/dispatcher';
import { scripted } from './drafting';

const tools = [
  {
    name: 'get_invoice',
    description: 'Get an invoice.',
    parameters: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  },
];

const setOf = (prompt: string) => Number(/This is set (\d)/.exec(prompt)?.[1] ?? 0);

/** Drafts 18 cases for one tool. The reply to a prompt numbers its invoices from `firstId`, and takes `turns` to come. */
async function draft(
  concurrency: number,
  firstId: (prompt: string) => number,
  turns: (prompt: string) => number = () => 1,
) {
  const { dispatcher, prompts } = scripted((prompt) => {
    const first = firstId(prompt);
    const entries = [...prompt.matchAll(/^- (\w+) \([\w, ]+\): /gm)].map(([, key], index) => [
      key,
      { request: `Show me bill ${first + index}.`, arguments: { id: `${first + index}` } },
    ]);
    return JSON.stringify({ cases: Object.fromEntries(entries) });
  });
  let [underWay, most] = [0, 0];
  const complete = async (request, signal) => {
    most = Math.max(most, ++underWay);
    for (let turn = turns(request.messages[0].content); turn > 0; turn--) await setImmediate();
    underWay--;
    return dispatcher.model.complete(request, signal);
  };
  const drafter = new Dispatcher({ id: 'scripted', concurrency, complete }, new AbortController().signal);
  // As after Improve's proposal: until a model has answered, it is asked one thing at a time.
  await drafter.ask({ messages: [{ role: 'user', content: 'Hello' }], tools: [] });
  const drafted = nothingDrafted();
  const job = { tools, wanted: tools, agent: {}, existing: [], perTool: 18, probes: [] };
  await draftCases(job, drafter, drafted, () => {});
  return { ...drafted, most, requests: drafted.cases.map(({ user }) => user), prompts };
}

it("asks for a tool's batches side by side, and keeps them in order whichever comes first", async () => {
  const firstId = (prompt: string) => 1000 * setOf(prompt);
  const inOrder = await draft(8, firstId);
  expect(inOrder.most).toBe(3);
  expect(inOrder.requests).toHaveLength(18);
  expect((await draft(8, firstId, (prompt) => 30 - 9 * setOf(prompt))).cases).toEqual(inOrder.cases);
});

it('refuses what another batch wrote too, and asks again with all that was kept', async () => {
  const { requests, refused } = await draft(8, (prompt) =>
    prompt.includes('exist already:') ? 1000 * setOf(prompt) : 500,
  );
  expect(refused.map(({ reason }) => reason)).toEqual(Array(12).fill(expect.stringContaining('exists already')));
  expect(new Set(requests).size).toBe(18);
});

it('shows the earlier batches to a model that answers one at a time', async () => {
  let first = 0;
  const { prompts, requests } = await draft(1, () => (first += 1000));
  expect(requests).toHaveLength(18);
  expect(prompts.findLast((prompt) => prompt.includes('exist already:'))).toContain(requests[11]);
  expect(prompts.some(setOf)).toBe(false);
});
