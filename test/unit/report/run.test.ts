import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { parseStringPromise } from 'xml2js';
import { runJson } from '../../../server/src/report/run-json';
import { runJunit } from '../../../server/src/report/run-junit';
import { runMarkdown } from '../../../server/src/report/run-markdown';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { runText } from '../../../server/src/report/run-text';
import { painter } from '../../../server/src/report/terminal';
import { percent, percentRange } from '../../../server/src/eval/results/view/wording';
import type { Run } from '../../../server/src/eval/results/record';
import { fullRun, marked, runOf, trial } from '../summary/runs';

const textOf = (runs: Run[], baseline?: Run) => runText(reportsOf(runs, baseline), painter(false));

/** A run with this text wherever a user, a model or a provider has a say. */
function runSaying(text: string): Run {
  const problems = [
    { kind: 'wrong-tool' as const, tool: text, called: `${text}2`, parameter: `/${text}`, message: text },
  ];
  const reply = { text: `${text}.`, calls: [{ id: '', name: text, arguments: text }], forced: [text], raw: null };
  return runOf(
    [
      trial(text, { problems, reply, messages: [{ role: 'user', content: text }] }),
      trial(text, { probe: 'format', variant: text }),
      trial('other', { error: { cause: 'network', message: text } }),
    ],
    { model: text, startedAt: text, notRun: [{ probe: text, variant: null, reason: `<${text}` }] },
  );
}

const awkward = fc.string({
  unit: fc.constantFrom(
    ...['`', '```', '|', '\\', '\n', '\r', ' ', '*', '# ', '<b>', '&amp;', '"', ']]>', '[a](b)', '![a](b)'],
    ...['http://example.com', '@name', '\0', '\x1b[2J', '\ud800', '\udc00', '\uffff', '😀', 'a'],
  ),
});

test('the text report of every probe, two models and a baseline', async () => {
  const runs = [fullRun(), runOf(marked('--++++++++++'), { model: 'ollama:small' })];
  await expect(`${textOf(runs, runOf(marked('+++++++-++++++')))}\n`).toMatchFileSnapshot('full-report.txt');
});

test('a plain run has no empty section', () => {
  const titles = textOf([runOf(marked('++'))])
    .split('\n\n')
    .map((section) => section.split('\n')[0]);
  expect(titles).toEqual([
    'shop on openai:scripted',
    'Accuracy gate: met for only 1 of 2 tools',
    'Tools, worst first',
    'Skills',
    'Reliability',
  ]);
});

test('a table lines up under names whose characters are two columns wide', () => {
  const names = ['查询订单', 'refund'];
  const toolset = { name: 'shop', files: [], tools: names.map((name) => ({ name, parameters: {} })) };
  const run = runOf(
    names.map((tool) => trial(tool, { expected: [{ tool }] })),
    { toolset },
  );
  const table = ['  tool      pass', '  查询订单  100%', '  refund    100%'];
  for (const start of table) expect(textOf([run])).toContain(`\n${start}`);
});

test('rounding never hides why a gate failed, or that something did', () => {
  expect(textOf([runOf(marked('+++++++++++--'))])).toContain('84.6% of 13 baseline cases passed');
  expect([0, 0.004, 0.996, 1].map(percent)).toEqual(['0%', '<1%', '>99%', '100%']);
});

test('an interval never rounds to a certainty', () => {
  expect([percentRange([0, 0.004]), percentRange([0.996, 1])]).toEqual(['0–1%', '99–100%']);
});

test('the gate says how many cases passed without a call', () => {
  const run = runOf([trial('a', { expected: [] })], {}, { a: { also: [[]] } });
  expect(textOf([run])).toContain('1 case passed without the expected call');
  expect(JSON.parse(runJson(reportsOf([run]))).gates.accuracy.withoutCall).toBe(1);
});

test('a significant change has no smallest change, and an open gate names its interval', () => {
  const changed = ['a', 'b', 'c'].flatMap((variant) => marked('---+++++++++', { probe: 'format', variant }));
  const text = textOf([runOf([...marked('++++++++++++'), ...changed])]);
  expect(text).toContain('the interval of the change is approximate, and spans zero');
  expect(text).toContain(
    'the interval of the pass rate spans 85%, and the interval of the format changes spans −8 points',
  );
  expect(text).not.toContain('smallest change');
});

test("JUnit shows a detour's own call", () => {
  const step = { id: '1', type: 'function' as const, function: { name: 'refund', arguments: '{}' } };
  const messages = [
    { role: 'user' as const, content: 'Hi' },
    { role: 'assistant' as const, tool_calls: [step] },
  ];
  expect(runJunit(reportsOf([runOf(marked('-', { messages }))]))).toContain('Call: refund({})');
});

test.each([
  ['`a` was called instead of `@b`.', '- `a` was called instead of `@b`.'],
  ['`a` failed, see www.example.com.', '- `` `a` failed, see www.example.com. ``'],
  ['`a` @b `c` was called.', '- `` `a` @b `c` was called. ``'],
])('Markdown shows the sentence %s as prose only if it is inert', (message, shown) => {
  const run = runOf([trial('a', { problems: [{ kind: 'no-call', tool: 'find', message }] })]);
  expect(runMarkdown(reportsOf([run]))).toContain(shown);
});

test('every format is the same for any order of the lines', () => {
  const run = fullRun();
  const shown = (trials: Run['trials']) => {
    const reports = reportsOf([{ ...run, trials }, run], { ...run, trials: trials.toReversed() });
    return [runText, runJson, runJunit, runMarkdown].map((format) => format(reports, painter(false)));
  };
  const inOrder = shown(run.trials);
  const shuffled = fc.shuffledSubarray(run.trials, { minLength: run.trials.length });
  fc.assert(
    fc.property(shuffled, (trials) => void expect(shown(trials)).toEqual(inOrder)),
    { numRuns: 10 },
  );
});

test('JUnit is well-formed for any text, and tells errors from failures', async () => {
  await fc.assert(
    fc.asyncProperty(awkward, async (text) => {
      const xml = runJunit(reportsOf([runSaying(text)]));
      expect(xml).toMatch(/^[\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]*$/u);
      const { testsuites } = await parseStringPromise(xml);
      expect(testsuites.$).toMatchObject({ tests: '5', failures: '2', errors: '1' });
      expect(testsuites.testsuite[1].testcase).toMatchObject([
        { failure: [{ $: { type: 'wrong-tool' } }] },
        { error: [{ $: { type: 'network' } }] },
      ]);
    }),
    { numRuns: 50 },
  );
});

test('JUnit of a run that was stopped has an error', () => {
  expect(runJunit(reportsOf([runOf(marked('++'), { planned: 5 })]))).toContain('<error message="Incomplete, 2 of 5');
});

test("Markdown renders the same page whatever others' text says, with that text in code", () => {
  const renderer = new MarkdownIt({ html: true, linkify: true });
  const outsideCode = (text: string) =>
    renderer.render(runMarkdown(reportsOf([runSaying(text)], runSaying(text)))).replace(/<code>[^<]*<\/code>/g, '…');
  const plain = outsideCode('plain');
  expect(plain).toContain('<table>');
  fc.assert(
    fc.property(
      awkward.filter((text) => text !== ''),
      (text) => void expect(outsideCode(text)).toBe(plain),
    ),
  );
});

test('Markdown fits a job summary, however much failed', () => {
  const long = (index: number) => `${index}${'語'.repeat(400)}`;
  const trials = Array.from({ length: 40 }, (_, index) => runSaying(long(index)).trials.slice(0, 1)).flat();
  const markdown = runMarkdown(reportsOf(Array(40).fill(runOf(trials))));
  expect(Buffer.byteLength(markdown)).toBeLessThan(1024 * 1024);
  expect(markdown).toMatch(/The report is cut here.*$/);
});

test('JUnit gives the controls as properties of the gates', async () => {
  const propertiesOf = async (header) =>
    (await parseStringPromise(runJunit(reportsOf([runOf([trial('a')], header)])))).testsuites.testsuite[0].properties;
  const controls = { planted: 9, caught: 7, freed: 0, unplayed: 0, loose: 0, loosest: [] };
  expect((await propertiesOf({ controls }))[0].property.map(({ $ }) => $)).toEqual([
    { name: 'controls.planted', value: '9' },
    { name: 'controls.caught', value: '7' },
  ]);
  expect(await propertiesOf({})).toBeUndefined();
});
