import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { worstTool } from '../../../server/src/eval/improve/failures';
import { openTask } from '../../../server/src/eval/improve/task';
import { testsAllowedFor } from '../../../server/src/eval/improve/verdict';
import { describeWait } from '../../../server/src/eval/results/view/wording';
import { readFromDisk } from '../../../server/src/base/syntax/source';
import { EDITS, hasResult, improvableShop, isProposing, shopFiles } from '../../support/improvable';
import { call, drafts, fault, type Asked } from '../../support/scripted-server';
import { afterRun, subjectIn } from './setting';

const tracking = ({ tools }: Asked) => tools.find(({ name }) => name === 'track_order')?.description;

describe('improving a tool', () => {
  it('tells a helpful edit from a useless one, and from one that steals calls', async () => {
    const { improve, run, project, server } = await afterRun(improvableShop('useless', 'stealing', 'helpful').script);
    expect(worstTool(run)).toBe('track_order');
    const { candidates, cases, tried } = await improve();
    expect(candidates.map(({ definition, outcome }) => [definition.description, outcome])).toEqual([
      [EDITS.helpful, 'better'],
      [EDITS.useless, 'inconclusive'],
      [EDITS.stealing, 'worse'],
    ]);
    // It gains more than it loses, so the total alone would not have shown it.
    expect(candidates[2]!.comparison.calls!.mean).toBeGreaterThan(0);
    expect(candidates[2]!.caveat).toContain('12 of the 12 cases of `get_order`');
    expect(candidates[0]!.tools.map(({ name }) => name)).toEqual([
      'track_order',
      'get_order',
      'search_products',
      'book_repair',
    ]);
    expect(cases).toBeGreaterThanOrEqual(30);

    const [proposal, ...later] = server.requests;
    expect(later.filter(isProposing)).toEqual([]);
    expect(proposal!.user).toContain('Where is my parcel?');
    expect(proposal!.user).toContain('get_order: Get the details of an order.');
    expect(tried!.cases.filter(({ user }) => proposal!.user.includes(user!))).toEqual([]);
    expect(later.filter(({ draftingFor, user }) => draftingFor && user.includes('Track the delivery'))).toEqual([]);
    expect(new Set(later.filter(tracking).map(({ tools }) => tools.length))).toEqual(new Set([4]));

    for (const [name, text] of Object.entries(shopFiles())) expect(project.read(name)).toBe(text);
    expect(readdirSync(project.path('.toolgauge/runs')).filter((name) => name.endsWith('.jsonl'))).toHaveLength(1);
  });

  it('pools a further look with the first, under a stricter test', async () => {
    const { improve, estimate, server } = await afterRun(improvableShop('helpful').script);
    const first = await improve();
    // The estimate counts on a further reply after each of the user's answers, and each look-up that a case provides for.
    const further = first.tried!.cases.flatMap(({ answers = [], results = {} }) => [
      ...answers,
      ...Object.keys(results),
    ]);
    expect((await estimate(first)).cached).toBe((first.cases + further.length) * 2);
    server.requests.length = 0;
    const second = await improve(JSON.parse(JSON.stringify(first)));
    expect(server.requests.filter(isProposing)).toEqual([]);
    expect(second.tried!.cases.slice(0, first.cases)).toEqual(first.tried!.cases);
    expect(new Set(second.tried!.cases.map(({ id }) => id)).size).toBe(second.cases);
    // Every case of the tool is fixed, and the looks get 1/2 and 1/6. The other group is too small to count for Holm.
    expect(second.candidates[0]!.comparison.noCalls!.n).toBeLessThan(6);
    expect(first.candidates[0]!.comparison.calls!.p / (2 * 0.5 ** 24)).toBeCloseTo(2);
    expect(second.candidates[0]!.comparison.calls!.p / (2 * 0.5 ** 48)).toBeCloseTo(6);
  });

  it("tells the time of its trials from the run's pace, on the run's model alone", async () => {
    const { run, estimate } = await afterRun(improvableShop('helpful').script);
    run.trials.forEach((trial, index) => (trial.latencyMs = index === 0 ? 900_000 : 20_000));
    const { requests, draftRequests, trialsMs } = await estimate();
    expect(trialsMs).toBe(Math.ceil((requests - draftRequests) / 4) * 20_000);
    run.header.model = 'openai:another';
    expect((await estimate()).trialsMs).toBeUndefined();
  });

  it.each([
    [undefined, undefined],
    [59_000, undefined],
    [61_000, '1 minute.'],
    [55.4 * 60_000, '55 minutes.'],
    [200 * 60_000, '3.3 hours.'],
  ])('words a wait of %s ms', (trialsMs, words) => {
    expect(describeWait(trialsMs)).toEqual(words && expect.stringContaining(`about ${words}`));
  });

  it('stays within its level over any number of looks', () => {
    const shares = Array.from({ length: 1000 }, (_, look) => 3 / testsAllowedFor(3, look + 1));
    expect(shares.reduce((a, b) => a + b)).toBeLessThan(1);
  });

  it('never says better on fewer than 30 cases, and counts no copy', async () => {
    const shop = improvableShop('helpful');
    const { improve, server } = await afterRun((asked) =>
      asked.draftingFor && asked.draftingFor !== 'track_order'
        ? drafts(['What did I buy in order 1042?', { order_id: '1042' }])
        : shop.script(asked),
    );
    const { candidates, notes, cases } = await improve();
    expect(cases).toBeLessThan(30);
    expect(candidates[0]).toMatchObject({ outcome: 'inconclusive', comparison: { change: { outcome: 'better' } } });
    expect(candidates[0]!.tools.map(({ name }) => name)).toEqual(['track_order']);
    expect(notes![0]).toMatch(/No edit can be called better: .* of the 30/);
    expect(server.requests.filter(({ draftingFor }) => draftingFor).length).toBeLessThan(40);
  });

  it('does not say better when the sibling that it may steal from got no answers', async () => {
    const shop = improvableShop('stealing');
    const { improve } = await afterRun((asked) =>
      tracking(asked) === EDITS.stealing && asked.user.startsWith('Which items')
        ? { text: 'Let me', finish: 'length' }
        : shop.script(asked),
    );
    const { candidates, errored, notes } = await improve();
    expect(errored).toBe(12);
    expect(notes![0]).toContain('12 trials got no answer (cut-off)');
    expect(candidates[0]).toMatchObject({ outcome: 'inconclusive', comparison: { broken: [] } });
    expect(candidates[0]!.caveat).toContain('0 fresh cases for `get_order`');
  });

  it('stops at a fault of the provider', async () => {
    const shop = improvableShop();
    const { improve } = await afterRun((asked) => (isProposing(asked) ? fault(401, 'Bad key') : shop.script(asked)));
    await expect(improve()).rejects.toMatchObject({ cause: 'auth' });
  });

  it('asks once more with the reasons, and drafts nothing without an edit', async () => {
    const shop = improvableShop();
    const { improve, server } = await afterRun((asked) =>
      isProposing(asked) ? { text: '{"brief": {"description": "For order 3307."}}' } : shop.script(asked),
    );
    const { candidates, notes } = await improve();
    expect(candidates).toEqual([]);
    expect(notes).toContain('brief: it copies `"3307"` from a case.');
    expect(server.requests.map(({ user }) => user.includes('it copies'))).toEqual([false, true]);
  });

  it('drafts more cases that expect no call for a tool that is called unasked', async () => {
    const shop = improvableShop();
    const calm = await afterRun(shop.script);
    const eager = await afterRun((asked) =>
      asked.user.startsWith('Thanks') ? call('track_order', { order_id: '1' }) : shop.script(asked),
    );
    expect((await eager.estimate()).cases - (await calm.estimate()).cases).toBe(10);
    expect(eager.server.requests).toEqual([]);
  });
});

describe('an edit that takes calls from elsewhere', () => {
  /** With the helpful edit, the requests that match go to `track_order` if `takes` says so of their turn. */
  async function taking(requests: RegExp, takes: (turn: number) => boolean) {
    const shop = improvableShop('helpful');
    // A request that comes again after a look-up keeps its turn.
    const seen = new Set<string>();
    const turnOf = (request: string) => [...seen.add(request)].indexOf(request);
    const { improve, estimate, server } = await afterRun((asked) =>
      tracking(asked) === EDITS.helpful && requests.test(asked.user) && takes(turnOf(asked.user))
        ? hasResult(asked)
          ? { text: 'It is on its way.' }
          : call('track_order', { order_id: '1' })
        : shop.script(asked),
    );
    const announced = await estimate();
    const { candidates, cases } = await improve();
    expect(cases).toBeLessThanOrEqual(announced.cases + announced.followUp!.cases);
    expect(server.requests.length).toBeLessThanOrEqual(announced.requests + announced.followUp!.requests);
    return candidates[0]!;
  }

  it.each([
    [/^Book/, 1, 'of `book_repair`'],
    [/^Which items/, 4, 'of `get_order`'],
    [/cycled/, 1, 'that expect no call'],
  ])('is worse once further cases bear that out: %s', async (requests, every, part) => {
    expect(await taking(requests, (turn) => turn % every === 0)).toMatchObject({
      outcome: 'worse',
      caveat: expect.stringContaining(part),
    });
  });

  it('is inconclusive while they leave it open', async () => {
    expect(await taking(/^Which items/, (turn) => turn < 4)).toMatchObject({
      outcome: 'inconclusive',
      caveat: expect.stringContaining('4 of the 36 cases of `get_order`'),
    });
  });

  it('is better if they show it to be a slip', async () => {
    expect((await taking(/^Which items/, (turn) => turn === 0)).outcome).toBe('better');
  });
});

describe('cases that have changed since the run', () => {
  it('are not shown to the proposer', async () => {
    const { project, run } = await afterRun(improvableShop().script);
    const subject = await subjectIn(project.root, 'tools.json');
    const jobWith = (cases) => openTask({ ...subject, cases }, readFromDisk, run, 'track_order');
    const corrected = subject.cases.map((each) =>
      each.id === 'parcel-arrival' ? { ...each, also: [[{ tool: 'get_order' }]] } : each,
    );
    expect(jobWith(corrected).failures.map(({ testCase }) => testCase.id)).toEqual(['parcel-whereabouts']);
    expect(() => jobWith(corrected.filter(({ id }) => id !== 'parcel-whereabouts'))).toThrow('changed or deleted');
  });
});
