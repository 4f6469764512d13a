import { expect, test } from 'vitest';
import { routeOf } from '../../../server/src/eval/results/route';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { runJson } from '../../../server/src/report/run-json';
import { runJunit } from '../../../server/src/report/run-junit';
import { runMarkdown } from '../../../server/src/report/run-markdown';
import { runText } from '../../../server/src/report/run-text';
import { painter } from '../../../server/src/report/terminal';
import { runOf, trial } from '../summary/runs';

const lookUp = (args, result) => [
  { role: 'assistant', tool_calls: [{ id: '1', type: 'function', function: { name: 'find', arguments: args } }] },
  { role: 'tool', tool_call_id: '1', content: result },
];
const replyOf = (name, args) => ({ text: '', calls: [{ id: '2', name, arguments: args }], raw: null });
const request = { role: 'user', content: 'Request a' };
const failed = trial('a', {
  expected: [{ tool: 'refund' }],
  problems: [{ kind: 'wrong-value', tool: 'refund', call: 0, parameter: '/id', message: 'The id is wrong.' }],
  messages: [
    request,
    ...lookUp('{}', 'W123'),
    { role: 'assistant', content: 'Shall I refund it?' },
    { role: 'user', content: 'Yes please' },
  ],
  reply: replyOf('refund', '{"id":"W9"}'),
  detour: ['find'],
  triedFirst: ['find'],
  unasked: [{ tool: 'refund', parameter: '/note', value: 'hasty' }],
  review: { claim: 'Sent an email' },
});
const ambiguities = [
  {
    tool: 'refund',
    parameter: '/amount',
    request: 'Refund 5',
    readings: ['In cents', 'In euros'],
    by: 'a:b',
    digest: '',
  },
];
const run = runOf([failed], { version: 2, ambiguities, reviewer: { model: 'a:b', planted: 2, caught: 2 } });
const printed = (format, of = run) => format(reportsOf([of]), painter(false));

test('a route has the words, calls, results and answers that follow the request', () => {
  expect(JSON.parse(printed(runJson)).trials[0].route).toEqual([
    { type: 'call', reply: 0, tool: 'find', arguments: '{}', result: 'W123', lookup: true, atFault: false },
    { type: 'words', reply: 1, text: 'Shall I refund it?' },
    { type: 'answer', reply: 1, text: 'Yes please' },
    { type: 'call', reply: 2, tool: 'refund', arguments: '{"id":"W9"}', lookup: false, atFault: true },
  ]);
});

test.each([runText, runMarkdown, runJunit])(
  '%o shows the route, what was unasked and what the reviewer said',
  (format) => {
    const output = printed(format).replaceAll('`', '').replaceAll('&#34;', '"');
    for (const part of [
      'Request a',
      'Look-up: find({}) → W123',
      'Agent: Shall I refund it?',
      'User: Yes please',
      'Call at fault: refund({"id":"W9"})',
      '"hasty"',
      'no other tool tried before: 0% of 1 case',
      '/amount of refund can be read in two ways (model-judged, by a:b).',
      'The other: In euros',
      'Claimed, and never done (model-judged, by a:b)',
      'Sent an email',
    ])
      expect(output).toContain(part);
  },
);

test('the fault may lie in an earlier reply, and the expected tool may also be looked up', () => {
  const messages = [request, ...lookUp('{"id":1}', 'one'), ...lookUp('{"id":2}', 'two')];
  const marks = (rest) =>
    routeOf(trial('a', { messages, reply: replyOf('find', '{}'), detour: ['find'], ...rest }), run.header.cases[0]).map(
      ({ isLookup, problems }) => (problems.length > 0 ? 'fault' : isLookup ? 'look-up' : 'call'),
    );
  expect(marks({})).toEqual(['look-up', 'look-up', 'call']);
  const problems = [{ kind: 'wrong-value', tool: 'find', reply: 1, call: 0, message: '' }];
  const lookupsAt = [0, 2].map((reply) => ({ reply, call: 0 }));
  expect(marks({ problems, lookupsAt })).toEqual(['look-up', 'fault', 'look-up']);
});

test('a long route keeps its start and its end, and long texts are cut', () => {
  const steps = Array.from({ length: 50 }, (_, index) => lookUp(`{"n":${index}}`, 'x'.repeat(100_000))).flat();
  const long = runOf([{ ...failed, messages: [request, ...steps] }]);
  expect(printed(runText, long)).toMatch(/"n":0[^]*… 27 more steps …[^]*Call at fault/);
  for (const format of [runText, runMarkdown, runJunit, runJson])
    expect(printed(format, long).length).toBeLessThan(150_000);
});
