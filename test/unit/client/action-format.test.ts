import { expect, test } from 'vitest';
import { parseAction } from '../../../client/src/run/action-format';
import { EMPTY_STATE, type PanelState } from '../../../media/src/messages';

const state = { ...EMPTY_STATE, file: '/ci/run.jsonl', history: [{ file: '/runs/a.jsonl' }] } as PanelState;

test.each([
  { type: 'ready' },
  { type: 'openRun' },
  { type: 'mend', remedy: 'setKey' },
  { type: 'runAgain', about: 'improve' },
  { type: 'reveal', tool: 't', focus: true, about: 'try' },
  { type: 'compare', before: '/runs/a.jsonl', after: '/ci/run.jsonl' },
  { type: 'editCase', edit: { type: 'also', case: 'a', calls: [{ tool: 't', args: { n: [1, { $any: true }] } }] } },
])('takes %j', (message) => {
  expect(parseAction(message, state)).toEqual(message);
});

test.each([
  null,
  { type: 'workbench.action.quit' },
  { type: 'acceptImprove', candidate: '0' },
  { type: 'mend', remedy: 'benchmark' },
  { type: 'rerun', cases: [], probes: [] },
  { type: 'editCase', edit: { type: 'add', user: 'Hi' } },
  { type: 'openRun', file: '/elsewhere.jsonl' },
  { type: 'compare', before: '/elsewhere.jsonl', after: '/ci/run.jsonl' },
])('ignores %j', (message) => {
  expect(parseAction(message, state)).toBeUndefined();
});
