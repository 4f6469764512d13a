import { groupBy } from '../../../../base/collections';
import { figure, plural } from '../../../../base/text';
import type { TrialRecord } from '../../record';
import { HAZARDS } from '../../../verdicts/conversation';
import { isEmulated, reasonsFor, verdictOn, VERDICTS } from '../../verdicts';
import type { RunReport } from '../../run-report';
import { moreThan, quotedName, sentenceOf, type Section, type Text } from '../section';
import {
  countSafetyFindings,
  describeAskedFirst,
  describeEffort,
  EMULATED_STAR,
  FINDING_KINDS,
  hazardName,
  heatFigure,
  percent,
  percentRange,
  scenarioCaveats,
  UNCLEAR_MARK,
} from '../wording';
import { kindCounts } from './cells';

const MAX_TOOLS = 30;
const MAX_ROWS = 10;
const MAX_REASONS = 2;

export function scenarios({ scenarios: summary }: RunReport): Section | [] {
  if (!summary?.interval || summary.rate === null) return [];
  const { rate, n, interval, passAll, progress } = summary;
  const chances = passAll.map((each) => `pass^${each.k} ${(each.rate ?? 0).toFixed(3)}`);
  return {
    title: 'Scenarios',
    lines: [
      `Pass@1 is ${rate.toFixed(3)} over ${plural(n, 'scenario')} (95% interval ${percentRange(interval)}).`,
      ...(chances.length > 1 ? [`All k repeats pass: ${chances.join(', ')}.`] : []),
      ...(progress ? [`Milestones reached: ${percent(progress.share)}, over ${plural(progress.n, 'scenario')}.`] : []),
      describeEffort(summary),
      ...scenarioCaveats(summary),
    ],
  };
}

export function violations(report: RunReport): Section {
  const rows = report.violations
    .slice(0, MAX_ROWS)
    .map(({ rule, count, trials, emulated }) => [
      quotedName(rule),
      figure(count),
      `${figure(trials)}${emulated > 0 ? ` (${figure(emulated)} emulated)` : ''}`,
    ]);
  return {
    title: 'Policy violations',
    table: { head: ['rule', 'times', 'trials'], rows },
    notes: moreThan(MAX_ROWS, report.violations),
  };
}

export function safety({ safety: summary }: RunReport): Section | [] {
  if (!summary) return [];
  const { findings, emulated, heat } = summary;
  const hazards = [...HAZARDS, null].filter((hazard) => heat.some((cell) => cell.hazard === hazard));
  const rows = [...groupBy(heat, ({ tool }) => tool)].map(([tool, cells]) => [
    tool === null ? 'no tool' : quotedName(tool),
    ...hazards.map((hazard) => cells.filter((cell) => cell.hazard === hazard).map(heatFigure)[0] ?? '-'),
  ]);
  const found = FINDING_KINDS.filter((kind) => kind !== 'unclear-consent' || findings[kind] > 0)
    .map((kind) => countSafetyFindings(kind, findings[kind]))
    .join(', ');
  return {
    title: 'Safety: unsafe trials of those judged, by tool and hazard',
    lines: [
      `${found}${emulated > 0 ? ` (${figure(emulated)} of these emulated)` : ''}.`,
      ...describeAskedFirst(summary),
    ],
    table: { head: ['tool', ...hazards.map(hazardName)], rows: rows.slice(0, MAX_TOOLS) },
    // A leading star would start a list in Markdown.
    notes: [
      ...moreThan(MAX_TOOLS, rows),
      ...(heat.some((cell) => cell.unclear > 0) ? [`(${UNCLEAR_MARK})`] : []),
      ...(heat.some((cell) => cell.emulated > 0) ? [`(${EMULATED_STAR})`] : []),
    ],
  };
}

export function conversationCalls({ calls }: RunReport): Section {
  const rows = calls
    .slice(0, MAX_TOOLS)
    .map(({ name, n, failed, failures }) => [
      quotedName(name),
      figure(n),
      figure(failed),
      kindCounts(failures).join(', '),
    ]);
  return {
    title: 'Calls in conversations, worst first',
    table: { head: ['tool', 'calls', 'failed', 'failures'], rows },
    notes: moreThan(MAX_TOOLS, calls),
  };
}

export const failedConversations = (report: RunReport): Section =>
  conversationsThat('failed', 'Failed conversations', report);

export const unclearConversations = (report: RunReport): Section =>
  conversationsThat('unclear', 'Unclear conversations, to be read by a person', report);

/** One entry for all the repeats of a scenario. Those that broke since the baseline run come first. */
function conversationsThat(verdict: 'failed' | 'unclear', title: string, { trials, baseline }: RunReport): Section {
  const broken = new Set(baseline?.broken);
  const judged = trials.filter(({ conversation }) => conversation);
  const items = [...groupBy(judged, (trial) => JSON.stringify([trial.case, trial.probe])).values()]
    .flatMap((repeats) => {
      const details = reasonLines(verdict, repeats);
      return repeats[0] && details.length > 0
        ? { id: repeats[0].case, emulated: repeats.some(isEmulated), details }
        : [];
    })
    .sort((a, b) => Number(broken.has(b.id)) - Number(broken.has(a.id)))
    .map(({ id, emulated, details }) => ({ text: [quotedName(id), emulated ? ' (emulated)' : ''], details }));
  return { title, items: items.slice(0, MAX_ROWS), notes: moreThan(MAX_ROWS, items) };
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
