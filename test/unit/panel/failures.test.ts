import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { facetOptions, offeredFacets } from '../../../media/src/facets';
import { inReadingOrder, leadProblem, messageText } from '../../../media/src/failures';
import type { Run, TrialRecord } from '../../../server/src/eval/results/record';
import { trialsMatching } from '../../../server/src/eval/results/filter';
import { recordedRequest } from '../../../server/src/eval/results/request';

const VALUES = {
  tool: ['find', 'refund'],
  kind: ['wrong-value', 'type-coercion'],
  probe: ['baseline', 'format'],
  parameter: ['/limit', '/tags/*'],
} as const;

function runOf(trials: Partial<TrialRecord>[]): Run {
  const complete = ({ problems = [], ...rest }: Partial<TrialRecord>) => ({
    case: 'a',
    status: problems.length > 0 ? 'failed' : 'passed',
    kind: problems[0]?.kind ?? null,
    expected: [{ tool: 'find' }],
    problems,
    ...rest,
  });
  return { header: { cases: [{ id: 'a', expect: [{ tool: 'find' }] }] }, trials: trials.map(complete) } as Run;
}

describe("a filter's choices", () => {
  it('are those that give a list, each with its length', () => {
    const problem = fc.record({
      kind: fc.constantFrom(...VALUES.kind),
      tool: fc.constantFrom(...VALUES.tool),
      parameter: fc.constantFrom('/limit', '/tags/0', '/tags/1', undefined),
      message: fc.constant(''),
    });
    const trial = fc.record({ probe: fc.constantFrom(...VALUES.probe), problems: fc.array(problem, { maxLength: 3 }) });
    const filter = fc.record(
      {
        status: fc.constantFrom('failed' as const, 'passed' as const, 'any' as const),
        tool: fc.constantFrom(...VALUES.tool),
        kind: fc.constantFrom(...VALUES.kind),
      },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(
        fc.array(trial),
        filter,
        fc.constantFrom(...offeredFacets(runOf([]).header)),
        (trials, set, facet) => {
          const run = runOf(trials);
          const lengths = VALUES[facet]
            .map((value) => [value, trialsMatching(run, { ...set, [facet]: value }).length] as const)
            .filter(([value, length]) => length > 0 || Object.values(set).some((each) => each === value));
          const choices = facetOptions(run, set, facet).map(({ value, count }) => [value, count] as const);
          expect(new Map(choices)).toEqual(new Map(lengths));
        },
      ),
    );
  });

  it('keep one that a picture made', () => {
    const run = runOf([{ probe: 'baseline' }, { probe: 'format' }]);
    expect(facetOptions(run, { status: 'any', probe: 'as-written' }, 'probe')[0]).toEqual({
      value: 'as-written',
      count: 1,
    });
  });
});

it('lists the cases as written first, then those that a format change broke', () => {
  const problems = [{ kind: 'no-call' as const, tool: 'find', message: '' }];
  const run = runOf([
    { case: 'a', probe: 'baseline', problems },
    { case: 'a', probe: 'format', problems },
    { case: 'b', probe: 'baseline' },
    { case: 'b', probe: 'format', problems },
  ]);
  expect(inReadingOrder(run).trials.map((trial) => `${trial.case} ${trial.probe}`)).toEqual([
    'a baseline',
    'b baseline',
    'b format',
    'a format',
  ]);
});

it('leads a row with the problem that the filter asks for', () => {
  const problems = VALUES.tool.map((tool) => ({ kind: 'no-call' as const, tool, message: '' }));
  expect(leadProblem(runOf([{ problems }]).trials[0]!, { tool: 'refund' })).toBe(problems[1]);
});

it('shows the parts and calls of a message as text', () => {
  const call = { id: '1', type: 'function' as const, function: { name: 'find', arguments: '{}' } };
  expect(messageText({ role: 'assistant', content: [{ type: 'text', text: 'Looking.' }], tool_calls: [call] })).toBe(
    'Looking.\nfind({})',
  );
});

describe('a recorded request', () => {
  const [find, refund, reworded] = ['find', 'refund', 'find'].map((name, at) => ({ name, description: `${at}` }));
  const header = {
    toolset: { tools: [find, refund] },
    changedTools: [reworded],
    offers: [[1, 2]],
    agent: { system: 'Be brief.', now: '2026-03-02T09:00:00+01:00', request: { temperature: 0 } },
    cases: [{ id: 'a', user: 'Hello' }],
  } as unknown as Run['header'];
  const requestOf = (variant: string, content: string) =>
    recordedRequest(header, runOf([{ variant, offer: 0, messages: [{ role: 'user', content }] }]).trials[0]!);

  it('has the date, the settings and the tools as they were offered', () => {
    expect(requestOf('paraphrase', 'Hello')).toMatchObject({
      system: expect.stringMatching(/^Be brief\..*2026-03-02.*Monday/s),
      settings: { temperature: 0 },
      tools: [refund, reworded],
    });
  });

  it("offers no tools with a precheck's own question", () => {
    expect(requestOf('precheck', 'Is a tool needed?').tools).toEqual([]);
    expect(requestOf('precheck', 'Hello').tools).toHaveLength(2);
  });
});
