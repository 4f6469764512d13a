import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { parseStringPromise } from 'xml2js';
import { runJson } from '../../../server/src/report/run-json';
import { runJunit } from '../../../server/src/report/run-junit';
import { runMarkdown } from '../../../server/src/report/run-markdown';
import { reportsOf } from '../../../server/src/report/run-report';
import { runText } from '../../../server/src/report/run-text';
import { painter } from '../../../server/src/report/terminal';
import { percent } from '../../../server/src/report/wording';
import type { Run } from '../../../server/src/run/record';
import { fullRun, marked, runOf, trial } from '../summary/runs';

const textOf = (runs: Run[], baseline?: Run) => runText(reportsOf(runs, baseline), painter(false));

/** A run with this text wherever a user, a model or a provider has a say. */
function runSaying(text: string): Run {
  const problems = [
    { kind: 'wrong-tool' as const, tool: text, called: `${text}2`, parameter: `/${text}`, message: text },
  ];
  const reply = { text, calls: [{ id: '', name: text, arguments: text }], forced: [text], raw: null };
  return runOf(
    [
      trial(text, { problems, reply, messages: [{ role: 'user', content: text }] }),
      trial(text, { probe: 'format', variant: text }),
      trial('other', { error: { cause: 'network', message: text } }),
    ],
    { model: text, startedAt: text, notRun: [{ probe: text, variant: null, reason: text }] },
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
    'Accuracy gate: passed',
    'Tools, worst first',
    'Skills',
    'Reliability',
  ]);
});

test('rounding never hides why a gate failed, or that something did', () => {
  expect(textOf([runOf(marked('+++++++++++--'))])).toContain('84.6% of 13 baseline cases passed');
  expect([0, 0.004, 0.996, 1].map(percent)).toEqual(['0%', '<1%', '>99%', '100%']);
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
      expect(testsuites.$).toMatchObject({ tests: '4', failures: '2', errors: '1' });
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
