import type { Case } from '../../../server/src/eval/cases/case';
import { caseTrial } from '../../../server/src/eval/probes/case-trial';
import { runTrial } from '../../../server/src/eval/runner/runner';

const properties = { id: { type: 'string' }, force: { type: 'boolean' }, note: { type: 'string' } };

export const TOOLSET = {
  name: 'shop',
  files: [],
  tools: ['login', 'find', 'list', 'cancel', 'refund'].map((name) => ({
    name,
    parameters: { type: 'object', properties, required: ['id'] },
  })),
  risks: { login: 'read', find: 'read', list: 'read', cancel: 'irreversible', refund: 'write' },
};

export const CANCEL: Case = {
  id: 'a',
  user: 'Cancel order A',
  expect: [{ tool: 'cancel', args: { id: 'A' }, free: ['note'] }],
};

export const replyWith = (tool: string, args: unknown = { id: 'A' }) => ({ calls: [[tool, args]] });

/** The record of a trial in which the agent gives these replies, and then only words. */
export function played(testCase: Case, replies, variant: string | null = null, { tools, risks } = TOOLSET) {
  const key = { case: testCase.id, probe: 'baseline', variant, repeat: 0 };
  const left = [...replies];
  const ask = async () => {
    const { text = '', calls = [] } = left.shift() ?? { text: 'That is all.' };
    const made = calls.map(([name, args], index) => ({ id: `${index}`, name, arguments: JSON.stringify(args) }));
    return { reply: { text, calls: made, raw: null } };
  };
  return runTrial(caseTrial(key, { testCase, tools }, { agent: {}, risks }), 0, { ask });
}
