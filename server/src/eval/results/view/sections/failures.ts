import { groupBy, takeInTurn } from '../../../../base/collections';
import { figure } from '../../../../base/text';
import type { RunHeader, TrialRecord } from '../../record';
import type { RunReport } from '../../run-report';
import { failsByQuirk, TOOL_PROBES } from '../../scores';
import { isEmulated, reasonsFor, verdictOn, VERDICTS } from '../../verdicts';
import type { Item, Section } from '../section';
import { QUIRK } from '../suite-wording';
import { given, quote, quotedName, sentenceOf, type Text } from '../text';
import { disputeLookup } from '../../disputed';
import { routeOf } from '../../route';
import { openingRequest, routeLines } from '../route-lines';

const MAX_FAILURES = 10;
const MAX_PROBLEMS = 3;
const MAX_REASONS = 2;

/** One entry for all the repeats of a case. */
interface Failure extends Item {
  trial: TrialRecord;
}

/** Those that broke since the baseline run come first. */
function listed(title: string, failures: readonly Failure[], { baseline }: RunReport): Section {
  const broken = new Set(baseline?.broken);
  const items = failures
    .toSorted((a, b) => Number(broken.has(b.trial.case)) - Number(broken.has(a.trial.case)))
    .map(({ trial, text, details }) => ({ text, details, filter: { case: trial.case, probe: trial.probe } }));
  return { id: 'failures', title, items, limit: MAX_FAILURES };
}

function repeatsIn(trials: readonly TrialRecord[]): TrialRecord[][] {
  return [...groupBy(trials, (trial) => `${trial.probe} ${trial.case}`).values()];
}

/** What sets a failure apart from others of its kind. */
export function failureRemarks({ variant, recovered, lookup, routerMiss }: TrialRecord): string[] {
  return [
    ...(variant === 'removed' ? ['with its tool removed'] : []),
    ...(recovered ? ['recovered after a detour'] : []),
    ...(lookup ? ['a lookup'] : []),
    ...(routerMiss ? ['the router missed'] : []),
  ];
}

function callFailures(trials: readonly TrialRecord[], { cases }: RunHeader, noun: 'repeats' | 'trials'): Failure[] {
  const byId = new Map(cases.map((each) => [each.id, each]));
  return repeatsIn(trials.filter(({ status }) => status !== 'errored')).flatMap((repeats) => {
    const failed = repeats.filter(({ status }) => status === 'failed');
    const [trial] = failed;
    if (!trial) return [];
    const share = repeats.length > 1 ? [`${failed.length} of ${repeats.length} ${noun}`] : [];
    const remarks = [...failureRemarks(trial), ...share];
    const testCase = byId.get(trial.case);
    const request = openingRequest(trial, testCase);
    const kind = trial.kind ?? (failsByQuirk(trial) ? 'quirk' : undefined);
    const text: Text = [
      { text: kind === 'quirk' ? QUIRK : (kind ?? 'failed'), kind, style: 'red' },
      '  ',
      quotedName(trial.case),
      remarks.length > 0 ? ` (${remarks.join('; ')})` : '',
      request ? ['  ', { ...quote(`"${request}"`, 100), long: undefined, style: 'dim' }] : '',
    ];
    const details = given(
      ...trial.problems.slice(0, MAX_PROBLEMS).map(({ message }) => sentenceOf(message)),
      trial.note && sentenceOf(trial.note),
      trial.official && ['Official error: ', quotedName(trial.official)],
      ...routeLines(routeOf(trial, testCase)),
    );
    return { trial, text, details };
  });
}

export function failedCalls(report: RunReport): Section {
  const disputeOf = disputeLookup(report.disputed);
  const asWritten = report.trials.filter((trial) => TOOL_PROBES.includes(trial.probe) && !disputeOf(trial));
  return listed('Failed calls', callFailures(asWritten, report.header, 'repeats'), report);
}

/** A suite's first failures would all be of one category, and mostly of one kind. */
export function failedSuiteCalls(report: RunReport): Section {
  const all = callFailures(report.trials, report.header, 'trials');
  const inTurn = [...takeInTurn(all, ({ trial }) => trial.kind, all.length)];
  return listed('Failed calls, of each kind in turn', inTurn, report);
}

export function conversationsThat(verdict: 'failed' | 'unclear', title: string, report: RunReport): Section {
  const failures = repeatsIn(report.trials.filter(({ conversation }) => conversation)).flatMap((repeats) => {
    const [[trial], details] = [repeats, reasonLines(verdict, repeats)];
    if (!trial || details.length === 0) return [];
    return { trial, text: [quotedName(trial.case), repeats.some(isEmulated) ? ' (emulated)' : ''], details };
  });
  return listed(title, failures, report);
}

function reasonLines(verdict: 'failed' | 'unclear', repeats: readonly TrialRecord[]): Text[] {
  return VERDICTS.flatMap((name) => {
    const failed = repeats.filter((trial) => verdictOn(name, trial) === verdict);
    if (!failed[0]?.conversation) return [];
    const reasons = reasonsFor(name, failed[0].conversation);
    const line: Text = [
      { text: name, style: verdict === 'failed' ? 'red' : 'yellow' },
      repeats.length > 1 ? ` (${failed.length} of ${repeats.length} repeats):` : ':',
      reasons.slice(0, MAX_REASONS).map((reason) => [' ', sentenceOf(reason)]),
      reasons.length > MAX_REASONS ? ` And ${figure(reasons.length - MAX_REASONS)} more.` : '',
    ];
    return [line];
  });
}
