import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { failuresIn, textOf } from '../../../media/src/failures';
import type { Run, TrialRecord } from '../../../server/src/run/record';
import { summarize } from '../../../server/src/summary/summary';
import { DEFAULT_THRESHOLDS } from '../../../server/src/score/gates';
import { FAILURE_KINDS } from '../../../server/src/score/verdict';

const TOOLS = ['find', 'refund'];

function runOf(trials: Partial<TrialRecord>[]): Run {
  const header = {
    toolset: { tools: TOOLS.map((name) => ({ name })) },
    cases: [{ id: 'a' }, { id: 'b' }, { id: 'derived', origin: 'schema' }],
    settings: { thresholds: DEFAULT_THRESHOLDS },
  };
  const complete = ({ problems = [], ...rest }: Partial<TrialRecord>) => ({
    status: problems.length > 0 ? 'failed' : 'passed',
    expected: [{ tool: 'find' }],
    problems,
    ...rest,
  });
  return { header, trials: trials.map(complete) } as Run;
}

describe('failed calls', () => {
  it("are exactly those that a tool's row counts", () => {
    const problem = fc.record({
      kind: fc.constantFrom(...FAILURE_KINDS),
      tool: fc.constantFrom(...TOOLS, null),
      message: fc.constant(''),
    });
    const trial = fc.record({
      case: fc.constantFrom('a', 'b', 'derived'),
      probe: fc.constantFrom('baseline', 'abstain', 'format'),
      problems: fc.array(problem, { maxLength: 3 }),
    });
    fc.assert(
      fc.property(fc.array(trial), (trials) => {
        const run = runOf(trials);
        const { tools, schemaTools } = summarize(run);
        for (const row of [...tools, ...schemaTools]) {
          const listed = failuresIn(run, { type: 'tool', name: row.name, fromSchema: schemaTools.includes(row) });
          const kinds = FAILURE_KINDS.flatMap((kind) => Array(row.failures[kind]).fill(kind));
          expect(listed.map((failure) => failure.problem.kind)).toEqual(kinds);
        }
      }),
    );
  });

  it('under a format change start with those that the change broke', () => {
    const problems = [{ kind: 'no-call' as const, tool: 'find', message: '' }];
    const run = runOf([
      { case: 'a', probe: 'baseline', problems },
      { case: 'b', probe: 'baseline' },
      ...['a', 'b', 'derived'].map((id) => ({ case: id, probe: 'format', variant: 'noise', problems })),
      { case: 'b', probe: 'format', variant: 'reorder-tools', problems },
    ]);
    const listed = failuresIn(run, { type: 'format', variant: 'noise' });
    expect(listed.map(({ trial, brokenByChange }) => [trial.case, brokenByChange])).toEqual([
      ['b', true],
      ['a', false],
    ]);
  });
});

it('shows the parts and calls of a message as text', () => {
  const call = { id: '1', type: 'function' as const, function: { name: 'find', arguments: '{}' } };
  expect(textOf({ role: 'assistant', content: [{ type: 'text', text: 'Looking.' }], tool_calls: [call] })).toBe(
    'Looking.\nfind({})',
  );
});
