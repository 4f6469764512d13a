import { describe, expect, it } from 'vitest';
import { draftCases, nothingDrafted } from '../../../server/src/eval/drafting/draft';
import { withLookUps } from '../../../server/src/eval/drafting/reads';
import { Dispatcher } from '../../../server/src/eval/runner/dispatcher';
import { judgeEndedRoute } from '../../../server/src/eval/verdicts/route';
import { shownIn, verdictOn } from '../../support/scripted-server';
import { passesAll, type Judge } from './drafting';

const parameters = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] };
const tools = ['touch', 'peek', 'list', 'wipe'].map((name) => ({ name, parameters }));
const risks = { touch: 'write', peek: 'write', list: 'read', wipe: 'irreversible' } as const;
const setting = { tools, agent: {}, risks, guessedWrites: ['touch', 'peek'] };

async function draft(judge: Judge) {
  const cases = ['a1.txt', 'b2.txt'].map((path) => ({ request: `Refresh ${path}.`, arguments: { path } }));
  const complete = async ({ messages: [{ content }] }) => {
    const verdicts = shownIn(content)?.map(judge);
    return { text: JSON.stringify({ cases: verdicts ?? cases, reads: ['peek', 'wipe'] }), calls: [], raw: null };
  };
  const drafted = nothingDrafted();
  const model = new Dispatcher({ id: 'scripted', concurrency: 1, complete }, new AbortController().signal);
  await draftCases({ ...setting, wanted: [tools[0]], existing: [], perTool: 1, probes: [] }, model, drafted, () => {});
  return drafted;
}

describe('a guessed write that the reviewer takes for a read', () => {
  it('may be looked up, beside the other reads', async () => {
    const { reads, cases } = await draft(verdictOn);
    expect(reads).toEqual(['peek']);
    const route = ['peek', 'list', 'touch'].map((name) => ({
      text: '',
      calls: [{ id: name, name, arguments: '{"path": "a1.txt"}' }],
    }));
    expect(judgeEndedRoute(route, { testCase: cases[0], tools, risks }).status).toBe('passed');
  });

  it('stays a write if the reviewer is not trusted', async () => {
    const { reads, cases } = await draft(passesAll);
    expect([reads, cases[0].via]).toEqual([[], undefined]);
  });

  it('is no look-up where it, or any call, is unwanted', () => {
    const viaOf = (because) => withLookUps({ expect: [], because }, 'peek', ['peek'], setting).via;
    expect(['missing', 'irrelevant', 'answered'].map(viaOf)).toEqual([['list'], undefined, undefined]);
  });
});
