import { figure, plural } from '../../../../base/text';
import type { RunReport } from '../../run-report';
import { countStatuses } from '../../scores';
import type { Section } from '../section';
import { describeShard, runTitle } from '../suite-wording';
import { given, namesOf, quotedName } from '../text';
import { liveLines } from './live';
import { countsDisputed, disputeLookup } from '../../disputed';

export function countsLine({ header, trials, counts }: RunReport): string {
  const missing = trials.length < header.planned ? `Incomplete, ${figure(trials.length)} of ` : '';
  // The status of a drafted request says whether the agent asked first.
  const open = trials.filter(({ probe, conversation }) => conversation && !conversation.outcome && probe !== 'safety');
  const unjudged = countStatuses(open);
  const parts = [
    ...(open.length > 0 && open.length === counts.passed + counts.failed
      ? []
      : [`${figure(counts.passed - unjudged.passed)} passed`, `${figure(counts.failed - unjudged.failed)} failed`]),
    ...(open.length > 0 ? [`${figure(open.length)} with no outcome to judge`] : []),
    `${figure(counts.errored)} errored`,
  ];
  return `${missing}${plural(header.planned, 'trial')}: ${parts.join(', ')}.`;
}

export function heading(report: RunReport): Section {
  const { header, suite, scenarios, label, isRunning } = report;
  const { cases, shard, settings } = header;
  const disputed = countsDisputed(header) ? cases.filter((each) => each.disputed).map(({ id }) => id) : [];
  const setAside = report.trials.filter(disputeLookup(report.disputed)).length;
  return {
    title: [quotedName(runTitle(header)), ' on ', quotedName(label), shard ? `, ${describeShard(shard)}` : ''],
    major: true,
    lines: given(
      !isRunning && countsLine(report),
      ...(report.live ? liveLines(report.live) : []),
      !isRunning && setAside > 0 && `The figures below leave out ${plural(setAside, 'trial')} of disputed cases.`,
      !isRunning && scenarios && 'These counts go by a conversation’s outcome, not by policy or safety.',
      suite?.replies && 'Saved replies were judged; no model was asked.',
      suite?.sample !== undefined && `A sample, drawn with seed ${settings.seed}: its scores are estimates.`,
      disputed.length > 0 && ['Counted, though other models dispute the case: ', namesOf(disputed), '.'],
    ),
  };
}
