import { expect, test } from 'vitest';
import { scenarioFaults } from '../../../server/src/eval/scenarios/faults';
import { EMPTY_SET } from '../../../server/src/eval/scenarios/referee';

const messagesOf = (more: object) =>
  scenarioFaults({ ...EMPTY_SET, ...more }, []).map(({ severity, message }) => `${severity}: ${message}`);
const ofRule = (must: string) => messagesOf({ policy: { rules: [{ id: 'rule', must }] } });
const ofMilestone = (that: string) =>
  messagesOf({ scenarios: [{ id: 's', user: { script: [] }, expect: { milestones: [{ id: 'm', that }] } }] });

test.each([
  ['$not("a" in [call.tool])', /^warning: `call` matches nothing.*Did you mean `calls`/],
  ['$count(calls[tol = "a"]) = 0', /^warning: `tol` matches nothing: `calls` has.*Did you mean `tool`/],
  ['turn.txt = ""', /`turn` has/],
  ['$exists(turn.calls.result)', /`turn.calls` has/],
  ['$exists(messages[role = "user"])', /`messages` has/],
])('%s gets one warning', (expression, message) => {
  expect(ofRule(expression)).toEqual([expect.stringMatching(message)]);
  expect(ofMilestone(expression)).toEqual([expect.stringMatching(message)]);
});

test.each([
  '$exists(calls[tool = $$.tool and by = "agent" and $not($exists(error))].result.any.thing)',
  '$count(turn.calls[args.id = 1]) = 1 and turn.text = ""',
  'messages[-1].consent = true',
  '$exists(calls^(tool).{"name": tool}.name)',
  '$exists($filter(calls, function($call) { $call.tool = tool }))',
  '$exists(calls@$call.messages[text = $call.tool])',
])('%s gets none', (expression) => {
  expect(ofRule(expression)).toEqual([]);
});

test('only a milestone sees the result', () => {
  expect(ofMilestone('result.ok')).toEqual([]);
  expect(ofRule('result.ok')).toHaveLength(1);
});
