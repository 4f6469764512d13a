import { groupBy } from '../base/collections';
import { truncate } from '../base/text';
import { disputeLookup, routeOf, type Case, type Dispute } from '../eval/results/record-parts';
import type { TrialRecord } from '../eval/results/record';
import type { Thresholds } from '../eval/results/gates';
import { sum } from '../eval/results/statistics/statistics';
import { faultsOfCall, SERVER_FAULT_LABELS, SERVER_FAULTS } from '../eval/results/live/faults';
import type { LiveSummary } from '../eval/results/live/summary';
import { byProbe } from '../eval/results/order';
import { canGate, isEmulated, reasonsFor, verdictOn, VERDICTS, type VerdictName } from '../eval/results/verdicts';
import { problemsOf } from '../eval/results/filter';
import type { RunReport } from '../eval/results/run-report';
import { plainText } from '../eval/results/view/text';
import { failureRemarks } from '../eval/results/view/sections/failures';
import { regression } from '../eval/results/view/sections/comparison';
import { gates } from '../eval/results/view/sections/gates';
import { countsLine } from '../eval/results/view/sections/heading';
import { describeShard } from '../eval/results/view/suite-wording';
import { MAX_STEP_TEXT, openingRequest, routeLines } from '../eval/results/view/route-lines';
import { hasContent } from '../eval/results/view/section';
import { ambiguities, disputeLines, falseClaims, unheededReviewer } from '../eval/results/view/sections/review';
import { printable } from './terminal';

interface TestCase {
  name: string;
  seconds?: number;
  /** Absent when it passed. */
  result?: { element: 'failure' | 'error' | 'skipped'; type?: string; message: string; details?: string[] };
  /** What is worth knowing even of a test that passed. */
  output?: string[];
}

type Properties = Record<string, string | number>;

interface TestSuite {
  name: string;
  tests: TestCase[];
  properties?: Properties;
}

const MAX_LINE = 2000;

/** A suite for each run's gates and for each of its probes or categories, and a test for each trial or each of its verdicts. */
export function runJunit(reports: readonly RunReport[]): string {
  const suites = reports.flatMap((report): TestSuite[] => {
    const { toolset, shard, controls } = report.header;
    const parts = [...groupBy(report.trials, partOf)].sort(([a], [b]) => byProbe(a, b));
    const run = `${toolset.name} on ${report.label}${shard ? `, ${describeShard(shard)}` : ''}`;
    const nameOf = (part: string): string => `${run}: ${part}`;
    const cases = new Map(report.header.cases.map((each) => [each.id, each]));
    const disputeOf = disputeLookup(report.disputed);
    return [
      {
        name: nameOf('gates'),
        tests: gateTests(report),
        properties: {
          ...(controls && { 'controls.planted': controls.planted, 'controls.caught': controls.caught }),
          ...(report.live && liveProperties(report.live)),
        },
      },
      ...parts.map(([part, trials]) => ({
        name: nameOf(part),
        tests: trials.flatMap((trial) => [
          ...verdictTests(trial, report.header.settings.thresholds),
          ...(trial.conversation && !trial.error ? [] : [trialTest(trial, cases.get(trial.case), disputeOf(trial))]),
        ]),
      })),
    ];
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: 'toolgauge', ...totalsOf(suites.flatMap(({ tests }) => tests)) })}>`,
    ...suites.flatMap(({ name, tests, properties = {} }) => [
      `  <testsuite${attributes({ name, ...totalsOf(tests), skipped: countOf('skipped', tests) })}>`,
      ...propertyLines(properties),
      ...tests.map((test) => testElement(name, test)),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ].join('\n');
}

function liveProperties({ mode, notSent, sent, byEffect, served, faults }: LiveSummary): Properties {
  const ofTools = served.flatMap(({ name, calls, tokens, latencyMs }) => {
    const countOfKind = (kind: string): number =>
      sum(faults.filter((group) => group.tool === name && group.kind === kind).map(({ count }) => count));
    const figures: Properties = {
      calls,
      ...Object.fromEntries(SERVER_FAULTS.map((kind) => [kind, countOfKind(kind)])),
      ...(tokens && { 'tokens.n': tokens.n, 'tokens.median': tokens.median, 'tokens.max': tokens.max }),
      'latencyMs.median': Math.round(latencyMs.median),
      'latencyMs.p95': Math.round(latencyMs.p95),
    };
    return Object.entries(figures).map(([key, value]) => [`live.tool.${name}.${key}`, value] as const);
  });
  return {
    'live.mode': mode,
    'live.notSent': notSent.join(', '),
    'live.sent': sent,
    'live.byEffect': byEffect.trials,
    ...Object.fromEntries(ofTools),
  };
}

function partOf({ probe, entry }: TrialRecord): string {
  if (!entry) return probe;
  return entry.language === undefined ? entry.category : `${entry.category} (${entry.language})`;
}

function gateTests(report: RunReport): TestCase[] {
  const tests = [...gates(report), ...regression(report)].map(({ name, status, lines = [], items = [] }): TestCase => {
    if (status === 'passed') return { name, output: lines.map(plainText) };
    const message = [
      ...(status === 'cached' ? ['Undecided: met by cached replies.'] : []),
      ...(status === 'disputed' ? ['Undecided until disputed cases are settled.'] : []),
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
    ...reviewTests(report),
    ...(report.trials.length < report.header.planned ? [stopped] : []),
  ];
}

/** What a model says never fails a build, so it is skipped. */
function reviewTests(report: RunReport): TestCase[] {
  const sections = [ambiguities(report), falseClaims(report), unheededReviewer(report)].filter(hasContent);
  return sections.map(({ label, title, lines = [], items = [] }) => ({
    name: (label ?? plainText(title)).toLowerCase(),
    result: {
      element: 'skipped',
      message: plainText(title),
      details: [...lines, ...items.flatMap(({ text, details = [] }) => [text, ...details])].map(plainText),
    },
  }));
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

function remarksOn({ unasked = [], triedFirst = [], served = [], byEffect }: TrialRecord): string[] {
  return [
    ...(byEffect ? ['Passed by effect: other arguments gave the expected result.'] : []),
    ...served
      .flatMap(faultsOfCall)
      .map(({ kind, call, message }) => `${call.tool}: ${SERVER_FAULT_LABELS[kind]}${message && `: ${message}`}`),
    ...triedFirst.map((tool) => `Tried first: ${tool}`),
    ...unasked.map(
      ({ tool, parameter, value }) =>
        `Unasked argument of ${tool}: ${parameter}${value === undefined ? '' : ` = ${JSON.stringify(value)}`}`,
    ),
  ];
}

function trialTest(trial: TrialRecord, testCase: Case | undefined, dispute: Dispute | undefined): TestCase {
  const { status, kind, problems, error, official, note, latencyMs = 0 } = trial;
  const test = { name: nameOfTrial(trial), seconds: latencyMs / 1000, output: remarksOn(trial) };
  if (status === 'passed' && !dispute) return test;
  if (status === 'errored')
    return { ...test, result: { element: 'error', type: error?.cause, message: error?.message ?? '' } };
  const request = openingRequest(trial, testCase);
  const details = [
    ...problems.map(({ message }) => message),
    ...(note ? [note] : []),
    ...(official ? [`Official error: ${official}`] : []),
    ...failureRemarks(trial).map((remark) => `Note: ${remark}.`),
    ...(request ? [`Request: ${request}`] : []),
    ...routeLines(routeOf(trial, testCase), MAX_STEP_TEXT).map(plainText),
  ];
  if (dispute) {
    const message = `Disputed: ${disputeLines(dispute).map(plainText).join(' ')}`;
    return { ...test, result: { element: 'skipped', type: 'disputed', message, details } };
  }
  const message = problems[0]?.message ?? note ?? official ?? '';
  return { ...test, result: { element: 'failure', type: kind ?? official ?? undefined, message, details } };
}

function propertyLines(properties: Properties): string[] {
  const lines = Object.entries(properties).map(([name, value]) => `      <property${attributes({ name, value })}/>`);
  return lines.length > 0 ? ['    <properties>', ...lines, '    </properties>'] : [];
}

function testElement(classname: string, { name, seconds = 0, result, output = [] }: TestCase): string {
  const start = `    <testcase${attributes({ classname, name, time: seconds.toFixed(3) })}`;
  const child = (element: string, lines: readonly string[], own = {}): string =>
    `      <${element}${attributes(own)}>${lines.map(escape).join('\n')}</${element}>`;
  const children = [
    ...(result ? [child(result.element, result.details ?? [], { type: result.type, message: result.message })] : []),
    ...(output.length > 0 ? [child('system-out', output)] : []),
  ];
  return children.length > 0 ? [`${start}>`, ...children, '    </testcase>'].join('\n') : `${start}/>`;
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
