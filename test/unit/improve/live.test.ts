import { expect, test } from 'vitest';
import { readFromDisk } from '../../../server/src/base/syntax/source';
import { worstTool } from '../../../server/src/eval/improve/failures';
import { proposalRequest } from '../../../server/src/eval/improve/prompt';
import { openTask } from '../../../server/src/eval/improve/task';
import { judgeCandidate } from '../../../server/src/eval/improve/verdict';
import { makeProject } from '../../support/project';
import { tool } from '../probes/play';
import { marked, runOf } from '../summary/runs';
import { subjectIn } from './setting';

const FIND = tool('find', 'Find orders.', { query: { type: 'string' }, limit: { type: 'integer' } });
const REFUSED = { reply: 0, call: 0, tool: 'find', args: { query: 'a', limit: 500 }, error: 'limit is at most 50' };
const refusedRun = (marks) => runOf(marked(marks, { served: [REFUSED] }));

async function taskOf(run, callable?: string[]) {
  const { root } = makeProject({ 'tools.json': JSON.stringify([{ type: 'function', function: FIND }]) });
  return openTask(await subjectIn(root, 'tools.json'), readFromDisk, run, 'find', undefined, callable);
}

test("the proposer sees the server's errors, and may edit the parameter that they name", async () => {
  const { messages, replySchema } = proposalRequest(await taskOf(refusedRun('+-')));
  expect(messages[0].content).toContain('"limit is at most 50", to 2 calls such as {"query":"a","limit":500}');
  expect(Object.keys(replySchema.properties.brief.properties.parameters.properties)).toEqual(['limit']);
});

test('a tool that was only refused needs a server that takes its calls', async () => {
  const run = refusedRun('++');
  expect(worstTool(run)).toBe('find');
  await expect(taskOf(run)).rejects.toThrow('only the server can show whether an edit helps. Give --live.');
  await expect(taskOf(run, ['other'])).rejects.toThrow('--live all');
});

test('its edits are then judged by the refusals, and those of a tool that failed by the cases alone', async () => {
  const [before, after] = [refusedRun('+'.repeat(40)), runOf(marked('+'.repeat(40)))];
  const gainOf = async (run) => judgeCandidate(await taskOf(run, ['find']), before, after, 1).comparison.calls.mean;
  expect([await gainOf(refusedRun('++')), await gainOf(refusedRun('+-'))]).toEqual([1, 0]);
});
