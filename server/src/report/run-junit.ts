import { groupBy } from '../base/collections';
import { truncate } from '../base/text';
import { messagesOf } from '../eval/results/record-parts';
import type { TrialRecord } from '../eval/results/record';
import type { Thresholds } from '../eval/results/gates';
import { sum } from '../eval/results/statistics/statistics';
import { byProbe } from '../eval/results/order';
import { canGate, isEmulated, reasonsFor, verdictOn, VERDICTS, type VerdictName } from '../eval/results/verdicts';
import { problemsOf } from '../eval/results/filter';
import type { RunReport } from '../eval/results/run-report';
import { plainText } from '../eval/results/view/text';
import { failureRemarks, lastUserText } from '../eval/results/view/sections/failures';
import { regression } from '../eval/results/view/sections/comparison';
import { gates } from '../eval/results/view/sections/gates';
import { countsLine } from '../eval/results/view/sections/heading';
import { describeShard } from '../eval/results/view/suite-wording';
import { printable } from './terminal';

interface TestCase {
  name: string;
  seconds?: number;
  /** Absent when it passed. */
  result?: { element: 'failure' | 'error' | 'skipped'; type?: string; message: string; details?: string[] };
}

const MAX_LINE = 2000;

/** A suite for each run's gates and for each of its probes or categories, and a test for each trial or each of its verdicts. */
export function runJunit(reports: readonly RunReport[]): string {
  const suites = reports.flatMap((report) => {
    const { toolset, shard } = report.header;
    const parts = [...groupBy(report.trials, partOf)].sort(([a], [b]) => byProbe(a, b));
    const run = `${toolset.name} on ${report.label}${shard ? `, ${describeShard(shard)}` : ''}`;
    const nameOf = (part: string): string => `${run}: ${part}`;
    const lengths = new Map(report.header.cases.map((each) => [each.id, messagesOf(each).length]));
    return [
      { name: nameOf('gates'), tests: gateTests(report) },
      ...parts.map(([part, trials]) => ({
        name: nameOf(part),
        tests: trials.flatMap((trial) => [
          ...verdictTests(trial, report.header.settings.thresholds),
          ...(trial.conversation && !trial.error ? [] : [trialTest(trial, lengths.get(trial.case))]),
        ]),
      })),
    ];
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: 'toolgauge', ...totalsOf(suites.flatMap(({ tests }) => tests)) })}>`,
    ...suites.flatMap(({ name, tests }) => [
      `  <testsuite${attributes({ name, ...totalsOf(tests), skipped: countOf('skipped', tests) })}>`,
      ...tests.map((test) => testElement(name, test)),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ].join('\n');
}

function partOf({ probe, entry }: TrialRecord): string {
  if (!entry) return probe;
  return entry.language === undefined ? entry.category : `${entry.category} (${entry.language})`;
}

function gateTests(report: RunReport): TestCase[] {
  const tests = [...gates(report), ...regression(report)].map(({ name, status, lines = [], items = [] }): TestCase => {
    if (status === 'passed') return { name };
    const message = [
      ...(status === 'cached' ? ['Undecided: met by cached replies.'] : []),
      ...[...lines, ...items.map(({ text }) => text)].map(plainText),
    ].join(' ');
    return { name, result: { element: status === 'failed' ? 'failure' : 'skipped', message } };
  });
  // Trials that never ran have no test of their own, and a stopped run must not look green.
  const stopped: TestCase = { name: 'complete', result: { element: 'error', message: countsLine(report) } };
  const message = `Not tested: ${report.untested.join(', ')}.`;
  const untested: TestCase = { name: 'untested tools', result: { element: 'skipped', message } };
  return [
    ...tests,
    ...(report.untested.length > 0 ? [untested] : []),
    ...(report.trials.length < report.header.planned ? [stopped] : []),
  ];
}

function nameOfTrial({ case: id, variant, repeat }: TrialRecord): string {
  return `${id}${variant === null ? '' : ` [${variant}]`}${repeat > 0 ? ` (repeat ${repeat + 1})` : ''}`;
}

/** A failure that may not gate is skipped, since it would fail the build all the same. */
function verdictTests(trial: TrialRecord, thresholds: Thresholds): TestCase[] {
  const { conversation, latencyMs = 0 } = trial;
  if (!conversation) return [];
  const judged = VERDICTS.flatMap((part) => {
    const status = verdictOn(part, trial);
    return status ? { part, passed: status === 'passed', details: reasonsFor(part, conversation) } : [];
  });
  const problems = problemsOf(trial).map(({ message }) => message);
  const calls =
    (conversation.outcome ?? trial.error)
      ? []
      : [{ part: 'calls' as const, passed: problems.length === 0, details: problems }];
  const elementOf = (part: VerdictName | 'calls'): 'failure' | 'skipped' =>
    canGate(part === 'calls' ? 'outcome' : part, trial, thresholds) ? 'failure' : 'skipped';
  return [...judged, ...calls].map(({ part, passed, details }, index) => ({
    name: `${nameOfTrial(trial)}: ${part}${isEmulated(trial) ? ' (emulated)' : ''}${part === 'outcome' && conversation.outcome?.recorded ? ' (recorded reward)' : ''}`,
    seconds: index === 0 ? latencyMs / 1000 : 0,
    ...(!passed && { result: { element: elementOf(part), type: part, message: details[0] ?? '', details } }),
  }));
}

/** The first `given` messages are the case's own, and the rest are the model's steps. */
function trialTest(trial: TrialRecord, given = Infinity): TestCase {
  const { status, kind, problems, error, reply, official, note, latencyMs = 0 } = trial;
  const test = { name: nameOfTrial(trial), seconds: latencyMs / 1000 };
  if (status === 'passed') return test;
  if (status === 'errored')
    return { ...test, result: { element: 'error', type: error?.cause, message: error?.message ?? '' } };
  const request = lastUserText(trial);
  const details = [
    ...problems.map(({ message }) => message),
    ...(note ? [note] : []),
    ...(official ? [`Official error: ${official}`] : []),
    ...failureRemarks(trial).map((remark) => `Note: ${remark}.`),
    ...(request ? [`Request: ${request}`] : []),
    ...trial.messages
      .slice(given)
      .flatMap(({ tool_calls = [] }) =>
        tool_calls.map(({ function: call }) => `Earlier call: ${call.name}(${call.arguments})`),
      ),
    ...(reply?.text ? [`Reply: ${reply.text}`] : []),
    ...(reply?.calls ?? []).map((call) => `Call: ${call.name}(${call.arguments})`),
  ];
  const message = problems[0]?.message ?? note ?? official ?? '';
  return { ...test, result: { element: 'failure', type: kind ?? official ?? undefined, message, details } };
}

function testElement(classname: string, { name, seconds = 0, result }: TestCase): string {
  const start = `    <testcase${attributes({ classname, name, time: seconds.toFixed(3) })}`;
  if (!result) return `${start}/>`;
  const { element, type, message, details = [] } = result;
  const body = `<${element}${attributes({ type, message })}>${details.map(escape).join('\n')}</${element}>`;
  return `${start}>\n      ${body}\n    </testcase>`;
}

function countOf(element: string, tests: readonly TestCase[]): number {
  return tests.filter(({ result }) => result?.element === element).length;
}

function totalsOf(tests: readonly TestCase[]): Record<string, string | number> {
  return {
    tests: tests.length,
    failures: countOf('failure', tests),
    errors: countOf('error', tests),
    time: sum(tests.map(({ seconds = 0 }) => seconds)).toFixed(3),
  };
}

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escape(String(value))}"`))
    .join('');
}

/** XML 1.0 has no way to write control characters, lone surrogates, U+FFFE or U+FFFF. */
function escape(text: string): string {
  return printable(truncate(text, MAX_LINE))
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
