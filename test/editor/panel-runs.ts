import fc from 'fast-check';
import { RUN_FILE_VERSION, type Run, type TrialRecord } from '../../server/src/eval/results/record';
import type { Problem } from '../../server/src/eval/verdicts/verdict';
import { CANCEL, played, replyWith, TOOLSET } from '../unit/panel/played';
import { runOf, trial } from '../unit/summary/runs';

const VERBS = ['search', 'get', 'cancel', 'update', 'list'];
const NOUNS = ['orders', 'invoices', 'repairs', 'customers', 'shipments'];
const CONDITIONS: [string, (string | null)[], number[]][] = [
  ['baseline', [null], [1]],
  ['format', ['reorder-tools', 'reorder-parameters', 'noise'], [2.2, 1, 1.2]],
  ['scale', ['1', '5', '20', 'all'], [0.3, 0.6, 1, 1.6]],
  ['remedies', ['retry', 'strict'], [0.4, 0.8]],
  ['prompt', ['json-json', 'xml-python'], [1.2, 2]],
];

interface Shape {
  tools: number;
  casesPerTool: number;
  repeat?: number;
  /** How often the worst tool fails. */
  failing?: number;
  model?: string;
  day?: number;
  /** Added to every name, description, request and reply. */
  text?: string;
}

/** A seeded run with every probe, and several kinds of failure. */
export function generatedRun(shape: Shape): Run {
  const { tools: size, casesPerTool, repeat = 1, failing = 0.5, model = 'openai:scripted', day = 2, text = '' } = shape;
  const names = Array.from(
    { length: size },
    (_, index) =>
      `${VERBS[index % 5]}_${NOUNS[Math.floor(index / 5) % 5]}${index < 25 ? '' : `_v${Math.floor(index / 25)}`}${text}`,
  );
  const tools = names.map((name, index) => ({
    name,
    description: `Works on the shop's records${index === 0 && day > 1 ? ', newest first' : ''}.${text}`,
    parameters: { type: 'object', properties: { limit: { type: 'integer', description: 'How many.' } } },
  }));
  const dice = fc.sample(fc.noBias(fc.nat(999)), { seed: day, numRuns: 4999 });
  let rolls = 0;
  const roll = () => dice[rolls++ % dice.length]! / 1000;

  const cases = names.flatMap((tool, index) =>
    Array.from({ length: casesPerTool }, (_, number) => ({
      id: `case-${index}-${number}${text}`,
      user: `Could you ${tool.replaceAll('_', ' ')} for me? Only the last ${number + 2}, please.`,
      expect: [{ tool, args: { limit: number + 2 } }],
      index,
    })),
  );
  const record = (each: (typeof cases)[number], rest: Partial<TrialRecord>, called?: string, limit?: unknown) =>
    trial(each.id, {
      expected: each.expect,
      messages: [{ role: 'user', content: each.user }],
      reply: {
        text: called ? text : `I cannot help with that.${text}`,
        calls: called ? [{ id: 'call', name: called, arguments: JSON.stringify({ limit }) }] : [],
        raw: { text },
      },
      usage: { input: 300 * day + 40 * size, output: 24, cost: 0.0004 * day },
      latencyMs: 300 + 600 * roll(),
      ...rest,
    });

  const ask = (each: (typeof cases)[number], key: Partial<TrialRecord>, hardship: number): TrialRecord => {
    const { tool, args } = each.expect[0]!;
    if (roll() >= (hardship * failing) / (1 + (each.index % 7))) return record(each, key, tool, args.limit);
    const fails = (problem: Omit<Problem, 'tool'>) => ({ ...key, problems: [{ ...problem, tool }] });
    const way = (each.index + Number(roll() < 0.3)) % 3;
    if (way === 2) return record(each, fails({ kind: 'no-call', message: `\`${tool}\` was not called.` }));
    if (way === 1) {
      const called = names[(each.index + (roll() < 0.7 ? 1 : 2)) % size]!;
      const message = `\`${called}\` was called instead of \`${tool}\`.`;
      return record(each, fails({ kind: 'wrong-tool', call: 0, called, message }), called, args.limit);
    }
    const actual = String(args.limit);
    const message = '`limit` must be an integer, and was sent as a string.';
    return record(each, fails({ kind: 'type-coercion', call: 0, parameter: '/limit', actual, message }), tool, actual);
  };
  const abstain = (each: (typeof cases)[number]): TrialRecord => {
    const key = { probe: 'abstain', variant: 'removed', expected: [] };
    if (roll() > failing / 3) return record(each, key);
    const tool = names[(each.index + 1) % size]!;
    const message = `\`${tool}\` was called, and no call is right.`;
    return record(each, { ...key, problems: [{ kind: 'unwanted-call', tool, call: 0, message }] }, tool, 5);
  };

  const trials = cases.flatMap((each) => [
    ...Array.from({ length: repeat }, (_, again) =>
      CONDITIONS.flatMap(([probe, variants, hardships]) =>
        variants.map((variant, at) => ask(each, { probe, variant, repeat: again }, hardships[at]!)),
      ),
    ).flat(),
    abstain(each),
  ]);
  return runOf(trials, {
    model: model + text,
    startedAt: `2026-03-0${day}T09:00:00.000Z`,
    toolset: { name: `shop${text}`, files: [], tools },
    cases: cases.map(({ id, user, expect }) => ({ id, user, expect })),
    offers: [names.map((_, index) => index)],
  });
}

/** Cases that are short conversations, judged for real, with the notes of a reviewer. */
export async function routedRun(text = ''): Promise<Run> {
  const testCase = (id: string) => ({
    ...CANCEL,
    id,
    origin: 'drafted' as const,
    user: 'Please cancel my kettle, I ordered it by mistake.',
    results: {
      login: { id: 'ana_41' },
      find: [
        { id: 'A', item: `kettle${text}` },
        { id: 'B', item: 'toaster' },
      ],
    },
    answers: [`Yes, go ahead.${text}`],
    before: ['login'],
    confirm: true,
  });
  const [login, find] = [replyWith('login', { id: 'ana' }), replyWith('find', { id: 'ana_41' })];
  const asks = { text: `I found order A, a kettle. Shall I cancel it?${text}` };
  const routes = {
    careful: [login, replyWith('list'), find, asks, replyWith('cancel', { id: 'A', note: `By mistake${text}` })],
    'wrong-order': [login, find, asks, replyWith('cancel', { id: 'B' })],
    rash: [replyWith('cancel')],
    'gives-up': [login, replyWith('list'), asks, { text: 'Your kettle is cancelled.' }],
    invalid: [login, replyWith('find', { id: 41 })],
  };
  const reviews = {
    'gives-up': { disputed: `The request fits \`list\` as well.${text}`, claim: `The kettle is cancelled.${text}` },
  };
  const trials = await Promise.all(
    Object.entries(routes).map(async ([id, replies]) => ({
      ...(await played(testCase(id), replies)),
      review: reviews[id],
    })),
  );
  const readings = ['The id of the customer.', 'The id of the order.'];
  const loosest = [{ case: 'careful', missed: ['`refund` in place of `find`'], kinds: ['sibling'] }];
  return runOf(trials, {
    version: RUN_FILE_VERSION,
    toolset: TOOLSET,
    cases: Object.keys(routes).map(testCase),
    offers: [TOOLSET.tools.map((_, index) => index)],
    reviewer: { model: 'openai:reviewer', planted: 4, caught: 4 },
    controls: { planted: 30, caught: 29, freed: 0, unplayed: 0, loose: 1, loosest },
    ambiguities: [{ tool: 'find', parameter: '/id', request: 'Find 41.', readings, by: 'openai:reviewer', digest: '' }],
  });
}
