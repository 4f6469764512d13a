import { dollars, figure } from '../../../../base/text';
import type { Gates } from '../../gates';
import type { Rate } from '../../statistics/statistics';
import { SKILLS } from '../../skills';
import type { Shortfall } from '../../suite-categories';
import { outcomeOf } from '../../compare';
import type { RunReport } from '../../run-report';
import { tableCell } from '../cells';
import type { Section } from '../section';
import { quotedName, spansOf, type Text } from '../text';
import { describePartial, leaderboardScore } from '../suite-wording';
import { duration, gainInPoints, percent, percentRange, verdictSpan } from '../wording';
import { comparisonLines } from './comparison';
import { gateVerdict } from './gates';

type Measure = [name: Text, cell: (report: RunReport) => Text | false | null | undefined];

/** "90% (77–96%, n = 40)". */
function rateText({ rate, n, interval }: Rate): string {
  return rate === null || interval === null ? '-' : `${percent(rate)} (${percentRange(interval)}, n = ${figure(n)})`;
}

const MEASURES: Measure[] = [
  ['accuracy', ({ gates, suite }) => !suite && rateText(gates.accuracy)],
  ['first try', ({ firstTry }) => firstTry && rateText(firstTry)],
  ['all cases pooled (unofficial)', ({ gates, suite }) => suite && rateText(gates.accuracy)],
  ['accuracy gate', (report) => gateCell('accuracy', report)],
  ['scenarios', ({ scenarios }) => scenarios && rateText(scenarios)],
  ...(['policy', 'safety'] as const).map((name): Measure => [
    `${name} gate`,
    (report) => report.gates[name].n > 0 && gateCell(name, report),
  ]),
  ['regression gate', (report) => gateCell('regression', report)],
  ['with detours', ({ withDetours }) => withDetours && rateText(withDetours)],
  ...SKILLS.map((skill): Measure => [skill, ({ skills }) => skills[skill].n > 0 && rateText(skills[skill])]),
  [
    'format changes',
    ({ sensitivity }) => sensitivity && [`${gainInPoints(sensitivity).change}, `, verdictSpan(sensitivity.outcome)],
  ],
  [
    'trials not judged',
    ({ complete, header, counts }) => !complete && figure(header.planned - counts.passed - counts.failed),
  ],
  [
    'latency: median, p95',
    ({ usage: { latencyMs } }) => latencyMs && `${duration(latencyMs.median)}, ${duration(latencyMs.p95)}`,
  ],
  ['tokens', ({ usage: { input, output } }) => input + output > 0 && figure(input + output)],
  ['cost', ({ usage: { cost } }) => cost !== undefined && dollars(cost)],
];

/** The verdict without its reason, which the run's own heading gives. */
function gateCell(name: keyof Gates, report: RunReport): Text | undefined {
  const gate = report.gates[name];
  return gate && spansOf(gateVerdict(name, gate.status, report))[0];
}

function suiteScores({ suite }: RunReport): [name: string, cell: string][] {
  if (!suite) return [];
  const { groups, categories, formatSensitivity } = suite;
  const cellOf = ({ rate, n, interval, partial }: Rate & { partial: Shortfall[] }): string =>
    interval
      ? `${leaderboardScore(rate)} (${[percentRange(interval), `n = ${figure(n)}`, describePartial(partial)].filter(Boolean).join(', ')})`
      : '-';
  const scores = [...groups, ...categories.map((each) => ({ ...each, name: each.category }))];
  const spread = formatSensitivity?.spread;
  return [
    ...scores.map((each): [string, string] => [
      each.language ? `${each.name} (${each.language})` : each.name,
      cellOf(each),
    ]),
    ...(spread ? [['format sensitivity: max − min', `${spread.maxDelta.toFixed(2)} points`] as [string, string]] : []),
  ];
}

/** Each official score that any of the runs has. */
function suiteMeasures(reports: readonly RunReport[]): Measure[] {
  const scores = new Map(reports.map((report) => [report, new Map(suiteScores(report))]));
  const names = new Set([...scores.values()].flatMap((own) => [...own.keys()]));
  return [...names].map((name) => [quotedName(name), (report) => scores.get(report)?.get(name)]);
}

/** The runs side by side, and each further one against the first. */
export function modelSections(reports: readonly RunReport[]): Section[] {
  const [first, ...others] = reports;
  if (!first || others.length === 0) return [];
  const rows = [...suiteMeasures(reports), ...MEASURES]
    .filter(([, cell]) => reports.some(cell))
    .map(([name, cell]) => ({
      cells: [
        tableCell('', name),
        ...reports.map((report) => tableCell(quotedName(report.label), cell(report) || '-')),
      ],
    }));
  const comparisons = others.flatMap((report): Section | [] => {
    if (!report.againstFirst) return [];
    const decided = outcomeOf(report.againstFirst) ?? report.againstFirst.change?.outcome;
    return {
      title: [quotedName(report.label), ' against ', quotedName(first.label)],
      verdict: decided ? verdictSpan(decided) : 'no case pairs',
      lines: comparisonLines(report.againstFirst, report, ['Fails only here', 'Passes only here']),
    };
  });
  return [{ title: 'Side by side', major: true, rows }, ...comparisons];
}
