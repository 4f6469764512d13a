import type { Case } from '../../../server/src/eval/cases/case';
import type { Run, RunHeader, TrialRecord } from '../../../server/src/eval/results/record';
import { DEFAULT_THRESHOLDS } from '../../../server/src/eval/results/gates';
import type { Problem } from '../../../server/src/eval/verdicts/verdict';

export const NO_CALL: Problem = { kind: 'no-call', tool: 'find', message: 'No call was made.' };

/** A baseline trial that expects `find`. It fails if it has problems, and errors if it has an error. */
export function trial(id: string, { problems = [], ...rest }: Partial<TrialRecord> = {}): TrialRecord {
  return {
    case: id,
    probe: 'baseline',
    variant: null,
    repeat: 0,
    offer: 0,
    status: rest.error ? 'errored' : problems.length > 0 ? 'failed' : 'passed',
    kind: problems[0]?.kind ?? null,
    parameter: problems[0]?.parameter ?? null,
    problems,
    expected: [{ tool: 'find' }],
    messages: [{ role: 'user', content: `Request ${id}` }],
    ...rest,
  };
}

/** One trial for each mark, of the cases c0, c1 and so on: `+` passes, and anything else fails. */
export function marked(marks: string, rest: Partial<TrialRecord> = {}): TrialRecord[] {
  return [...marks].map((mark, index) => trial(`c${index}`, { problems: mark === '+' ? [] : [NO_CALL], ...rest }));
}

/** A whole run of these trials. `edits` changes cases, by their id. */
export function runOf(
  trials: TrialRecord[],
  header: Partial<RunHeader> = {},
  edits: Record<string, Partial<Case>> = {},
): Run {
  const ids = [...new Set(trials.map((each) => each.case))];
  return {
    header: {
      version: 1,
      startedAt: '2026-03-02T09:00:00.000Z',
      model: 'openai:scripted',
      toolset: { name: 'shop', files: [], tools: ['find', 'refund'].map((name) => ({ name, parameters: {} })) },
      caseFile: 'shop.cases.yaml',
      agent: {},
      cases: ids.map((id) => ({ id, user: `Request ${id}`, expect: [{ tool: 'find' }], ...edits[id] })),
      settings: { probes: ['baseline'], seed: 1, repeat: 1, thresholds: DEFAULT_THRESHOLDS },
      planned: trials.length,
      notRun: [],
      changedTools: [],
      offers: [[0, 1]],
      ...header,
    },
    trials,
  };
}

export function fileOf({ header, trials }: Run): string {
  return [header, ...trials].map((line) => `${JSON.stringify(line)}\n`).join('');
}

const WRONG_TOOL: Problem = {
  kind: 'wrong-tool',
  tool: 'find',
  call: 0,
  called: 'refund',
  message: '`refund` was called instead of `find`.',
};
const COERCED: Problem = {
  kind: 'type-coercion',
  tool: 'find',
  call: 0,
  parameter: '/id',
  message: '`id` must be a string.',
};
const UNWANTED: Problem = {
  kind: 'unwanted-call',
  tool: 'find',
  call: 0,
  message: '`find` was called, and no call is right.',
};

/** A run with something for every section of a report. */
export function fullRun(header: Partial<RunHeader> = {}): Run {
  const under = (probe: string, variants: Record<string, string>) =>
    Object.entries(variants).flatMap(([variant, marks]) => marked(marks, { probe, variant }));
  const missing = { probe: 'abstain', variant: 'missing', expected: [] };
  const trials = [
    ...marked('++++++++++'),
    ...marked('+++++++++-', { repeat: 1 }),
    trial('c10', { problems: [WRONG_TOOL], detour: ['refund'], recovered: true }),
    trial('c11', { problems: [COERCED], reply: { text: '', calls: [], raw: null, forced: ['`strict` was dropped.'] } }),
    trial('c12', { error: { cause: 'network', message: 'The connection was reset.' } }),
    trial('m0', missing),
    trial('m1', { ...missing, problems: [UNWANTED], lookup: true }),
    trial('m2', { ...missing, problems: [UNWANTED], invented: true }),
    trial('c0', { probe: 'abstain', variant: 'removed', expected: [] }),
    ...under('format', { noise: '---------+--', 'reorder-tools': '+++++-----+-' }),
    ...under('scale', { '20': '++++++------', '5': '++++++++++--', '1': '++++++++++++' }),
    ...under('remedies', { retry: '++++++++++++', router: '+++++++++++' }),
    trial('c11', { probe: 'remedies', variant: 'router', problems: [NO_CALL], routerMiss: true }),
    ...under('prompt', { 'json-json': '+++++++++---', 'xml-python': '+++---------' }),
  ];
  const usage = { input: 300, output: 20, cost: 0.001 };
  return runOf(
    trials.map((each, index) => ({ ...each, usage, latencyMs: 100 + index, cached: index < 5 })),
    { notRun: [{ probe: 'format', variant: 'paraphrase', reason: 'the case file has no paraphrases' }], ...header },
    { m0: { expect: [] }, m1: { expect: [] }, m2: { expect: [] } },
  );
}
