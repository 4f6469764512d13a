import { groupBy } from '../../../../base/collections';
import { dollars, figure, plural } from '../../../../base/text';
import { countStatuses } from '../../scores';
import { SKILLS } from '../../skills';
import type { RunReport } from '../../run-report';
import { moreThan, quotedName, namesOf, quote, sentenceOf, type Section, type Text } from '../section';
import { describeShard, describeSource, runTitle } from '../suite-wording';
import { duration, percent, percentRange, points } from '../wording';
import { RATE_HEAD, rateCells, rateText } from './cells';

const MAX_FORCED = 10;

const SKILL_MEANINGS = {
  select: 'calls the right tools',
  fill: 'then gives them the right arguments',
  stop: 'makes no call where none is right',
  use: 'builds on earlier tool results',
};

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
  const { header, suite } = report;
  const { toolset, cases, shard } = header;
  const disputed = cases.filter((each) => each.disputed).map(({ id }) => id);
  return {
    title: [quotedName(runTitle(header)), ' on ', quotedName(report.label), shard ? `, ${describeShard(shard)}` : ''],
    major: true,
    lines: [
      countsLine(report),
      ...(suite ? describeSource(suite, header) : []),
      ...usageLines(report),
      ...(toolset.partial ? [['Read only in part from the source: ', namesOf(toolset.partial), '.']] : []),
      ...(disputed.length > 0 ? [['Counted, though other models dispute the case: ', namesOf(disputed), '.']] : []),
    ],
  };
}

function usageLines({ usage: { input, output, cost, saved, cachedTrials, latencyMs } }: RunReport): Text[] {
  const sentences = [
    input + output > 0 && `${plural(input, 'token')} in, ${figure(output)} out.`,
    cost !== undefined && `Cost ${dollars(cost)}.`,
    latencyMs && `Latency ${duration(latencyMs.median)} median, ${duration(latencyMs.p95)} p95.`,
    cachedTrials > 0 &&
      `${plural(cachedTrials, 'trial')} from the cache${saved ? `, so ${dollars(saved)} of that was not paid again` : ''}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? [sentences.join(' ')] : [];
}

export function errors(report: RunReport): Section {
  return {
    title: 'Errored trials (left out of every rate)',
    lines: report.errors.map(({ cause, count, message }) => [
      `${figure(count)} `,
      quotedName(cause),
      ': ',
      quote(message),
    ]),
  };
}

export function forced(report: RunReport): Section {
  return {
    title: 'Changes that the provider forced',
    lines: report.forced.slice(0, MAX_FORCED).map(sentenceOf),
    notes: moreThan(MAX_FORCED, report.forced),
  };
}

export function skills(report: RunReport): Section {
  const rows = SKILLS.filter((skill) => report.skills[skill].n > 0).map((skill) => [
    skill,
    ...rateCells(report.skills[skill]),
    SKILL_MEANINGS[skill],
  ]);
  return { title: 'Skills', table: { head: ['skill', ...RATE_HEAD, 'the model'], rows } };
}

export function reliability({ gates, withDetours, passAll, noise, projected }: RunReport): Section {
  const all = noise && passAll.at(-1);
  const tasks = projected.flatMap(({ steps, rate, interval }) =>
    rate === null || interval === null ? [] : `${steps} steps ${percent(rate)} (${percentRange(interval)})`,
  );
  const lines = [
    withDetours && `Accuracy is ${rateText(gates.accuracy)}, or ${rateText(withDetours)} with recovered detours.`,
    all && all.k > 1 && `All ${all.k} repeats of a case pass (pass^${all.k}): ${rateText(all)}.`,
    noise &&
      (noise.flips === 0
        ? 'The repeats of every case agree.'
        : `Two repeats disagree ${percent(noise.flips)} of the time, so a rerun moves accuracy by up to ${points(noise.range)}.`),
    tasks.length > 0 && `Projected task success: ${tasks.join(', ')}.`,
  ];
  return { title: 'Reliability', lines: lines.flatMap((line) => (line ? [line] : [])) };
}

export function notRun({ header }: RunReport): Section {
  return {
    title: 'Not run',
    lines: [...groupBy(header.notRun, ({ reason }) => reason)].map(([reason, same]) => [
      namesOf(same.map(({ probe, variant }) => variant ?? probe)),
      ': ',
      sentenceOf(`${reason}.`),
    ]),
  };
}
