import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judge } from '../../../server/src/eval/verdicts/judge';
import { FAILURE_KINDS, type Problem } from '../../../server/src/eval/verdicts/verdict';
import { evidenceOf } from '../../../server/src/eval/results/evidence';
import { filterOfCell, problemMatching, RATED, trialsMatching } from '../../../server/src/eval/results/filter';
import { caseRate } from '../../../server/src/eval/results/scores';
import { SKILLS } from '../../../server/src/eval/results/skills';
import { summarize } from '../../../server/src/eval/results/summary';
import { fullRun, marked, runOf, trial } from './runs';

const parameters = {
  type: 'object',
  properties: { limit: { type: 'integer', maximum: 9 }, tags: { type: 'array', items: { type: 'string' } } },
  required: ['limit'],
};
const TOOLS = ['find', 'refund'].map((name) => ({ name, parameters }));
const ARGUMENTS = ['{"limit":5}', '{"limit":"5"}', '{"limit":6}', '{"limit":50}', '{"x":1}', '{', '{"tags":[1,2]}'];

/** Verdicts come from the real judge. No tool is expected or called twice, since the confusion matrix counts calls. */
const runs = fc
  .array(
    fc.record({
      wanted: fc.subarray(['find', 'refund']),
      called: fc.shuffledSubarray(['find', 'refund', 'ghost']),
      args: fc.constantFrom(...ARGUMENTS),
      at: fc.constantFrom(['baseline', null], ['parameters', null], ['abstain', 'removed'], ['format', 'noise']),
      errors: fc.constantFrom(false, false, false, true),
      lookup: fc.boolean(),
      origin: fc.constantFrom(undefined, 'drafted', 'schema'),
    }),
    { maxLength: 30, size: 'max' },
  )
  .map((plans) => {
    const expectOf = (wanted) => wanted.map((tool) => ({ tool, args: { limit: 5 } }));
    const trials = plans.map(({ wanted, called, args, at: [probe, variant], errors, lookup }, index) => {
      const expected = variant === 'removed' ? [] : expectOf(wanted);
      const calls = called.map((name) => ({ id: name, name, arguments: args }));
      const end = errors ? { error: { cause: 'network', message: 'Reset.' } } : judge({ calls }, [expected], TOOLS);
      return trial(`c${index}`, { probe, variant, expected, lookup: lookup && expected.length === 0, ...end });
    });
    const edits = plans.map(({ wanted, origin }, index) => [`c${index}`, { expect: expectOf(wanted), origin }]);
    return runOf(trials, {}, Object.fromEntries(edits));
  });

const forAllRuns = (check) => fc.assert(fc.property(runs, check), { seed: 6, numRuns: 60 });

describe('a filter finds the trials that a summary counts', () => {
  test('for tools', () =>
    forAllRuns((run) => {
      const { tools, schemaTools } = summarize(run);
      for (const own of [...tools, ...schemaTools]) {
        const count = (more) =>
          trialsMatching(run, { ...RATED, fromSchema: schemaTools.includes(own), tool: own.name, ...more }).length;
        for (const status of ['passed', 'failed', 'errored']) expect(count({ status })).toBe(own[status]);
        for (const kind of FAILURE_KINDS) expect(count({ kind })).toBe(own.failures[kind]);
      }
    }));

  test('for confusion and parameters', () =>
    forAllRuns((run) => {
      const { confusion, parameters } = summarize(run);
      for (const cell of confusion) expect(trialsMatching(run, filterOfCell(cell))).toHaveLength(cell.count);
      for (const { tool, parameter, failures } of parameters)
        for (const kind of FAILURE_KINDS)
          expect(trialsMatching(run, { ...RATED, tool, parameter, kind })).toHaveLength(failures[kind]);
    }));

  test('for skills', () =>
    forAllRuns((run) => {
      const { skills } = summarize(run);
      for (const skill of SKILLS) {
        const [passed, failed] = (['passed', 'failed'] as const).map(
          (status) => trialsMatching(run, { ...RATED, skill, status }).length,
        );
        expect(passed + failed).toBe(skills[skill].n);
        expect(passed).toBeCloseTo((skills[skill].rate ?? 0) * skills[skill].n);
      }
    }));

  test('for variants', () => {
    const run = fullRun();
    const summary = summarize(run);
    for (const probe of ['format', 'abstain', 'scale', 'remedies', 'prompt'])
      for (const { variant, rate, n } of summary[probe])
        expect(caseRate(trialsMatching(run, { probe, variant, status: 'any' }))).toMatchObject({ rate, n });
  });

  test('for evidence, each with the problem that it speaks of', () =>
    forAllRuns((run) => {
      for (const { filter, count, outOf, kind } of evidenceOf(run)) {
        const found = trialsMatching(run, filter);
        expect(found).toHaveLength(count);
        expect(count).toBeLessThanOrEqual(outOf);
        for (const each of found) expect(problemMatching(each, filter).kind).toBe(kind);
      }
    }));
});

test('a search wants all its words, in any case', () => {
  const found = (search) => trialsMatching(fullRun(), { ...RATED, search }).map((each) => each.case);
  expect([found('REFUND instead'), found('refund string')]).toEqual([['c10'], []]);
});

const AS_TEXT: Problem = { kind: 'type-coercion', tool: 'find', parameter: '/limit', message: '', actual: '5' };
const CONFUSED: Problem = { kind: 'wrong-tool', tool: 'find', called: 'refund', message: '' };
const failing = (problem: Problem, count: number, outOf: number, prefix = 'c') =>
  Array.from({ length: outOf }, (_, index) => trial(`${prefix}${index}`, { problems: index < count ? [problem] : [] }));

test('a parameter is counted among the calls to its tool, and a confusion among the requests for it', () => {
  const run = runOf([...failing(AS_TEXT, 10, 33), ...failing(CONFUSED, 2, 2, 'd')]);
  expect(evidenceOf(run).map(({ text, strength }) => [text, strength])).toEqual([
    ['`limit` was sent as a string in 10 of 33 calls', 'strong'],
    ['`refund` was chosen instead of `find` in 2 of 35 requests', 'some'],
  ]);
});

test.each([
  [1, 30, 'slight'],
  [1, 1, 'some'],
  [3, 30, 'some'],
  [2, 5, 'strong'],
])('%i failures in %i are %s', (count, outOf, strength) => {
  expect(evidenceOf(runOf(failing(AS_TEXT, count, outOf)))).toMatchObject([{ strength }]);
});

test('repeats of one case are not strong', () => {
  const repeats = Array.from({ length: 10 }, (_, repeat) => trial('c0', { repeat, problems: [AS_TEXT] }));
  expect(evidenceOf(runOf(repeats))).toMatchObject([{ count: 10, strength: 'some' }]);
});

test('it says when it rests on drafts, and takes cases from a schema only for want of others', () => {
  const withOrigin = (origin, trials) => evidenceOf(runOf(trials, {}, { c0: { origin } }));
  expect(withOrigin('drafted', failing(AS_TEXT, 1, 2))).toMatchObject([{ onDrafts: true }]);
  expect(withOrigin(undefined, failing(AS_TEXT, 1, 2))).toMatchObject([{ onDrafts: false }]);
  expect(withOrigin('schema', failing(AS_TEXT, 1, 2))).toEqual([]);
  expect(withOrigin('schema', failing(AS_TEXT, 1, 1))).toMatchObject([{ filter: { fromSchema: true } }]);
});

test('failures under changed definitions count only as a significant drop', () => {
  const under = (marks) => runOf([...marked('++++++++++'), ...marked(marks, { probe: 'format', variant: 'noise' })]);
  expect(evidenceOf(under('++++++++--'))).toEqual([]);
  const run = under('++--------');
  const [drop] = evidenceOf(run);
  expect(drop).toMatchObject({ kind: 'format', tool: 'find', count: 8, outOf: 10 });
  expect(drop.text).toContain('from 100% to 20% on 10 cases');
  expect(trialsMatching(run, drop.filter)).toHaveLength(8);
});
