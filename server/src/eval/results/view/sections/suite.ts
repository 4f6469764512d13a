import { groupBy } from '../../../../base/collections';
import { figure, listOf, plural } from '../../../../base/text';
import { FAILURE_KINDS } from '../../../verdicts/verdict';
import type { TrialFilter } from '../../filter';
import type { RunReport } from '../../run-report';
import type { Rate } from '../../statistics/statistics';
import type { FormatSensitivity, GroupScore, SuiteSummary } from '../../suite';
import type { CategoryScore } from '../../suite-categories';
import {
  behind,
  counted,
  factCell,
  figureCell,
  intervalCell,
  nameCell,
  NO_FIGURE,
  NOTHING,
  sampleCell,
  unheaded,
} from '../cells';
import type { Cell, Row, Section } from '../section';
import { describePartial, leaderboardScore, QUIRK, QUIRK_MEANING } from '../suite-wording';
import { given, quote, quotedName, type Text } from '../text';
import { KIND_MEANINGS, percent } from '../wording';

const MAX_ERROR_TYPES = 10;
const MAX_MISSING = 3;

const ofSuite =
  (describe: (suite: SuiteSummary) => Section | Section[]) =>
  ({ suite }: RunReport): Section | Section[] =>
    suite ? describe(suite) : [];

const weightOf = (weight: number): string => `${Number((weight * 100).toFixed(2))}%`;

/** `basis` says what the score rests on. */
function scoreRow(names: Cell[], score: Rate & { strict: Rate }, basis: Cell, facts: Cell[], filter: TrialFilter): Row {
  const { rate, interval, strict } = score;
  return {
    cells: [
      ...names,
      figureCell('official', rate === null ? NO_FIGURE : leaderboardScore(rate)),
      basis,
      intervalCell(interval),
      factCell('strict', strict.rate === null ? NOTHING : [unheaded('strict '), leaderboardScore(strict.rate)]),
      ...facts,
    ],
    filter: behind(score, filter),
    plot: { rate: score },
  };
}

function qualifyGroup({ missing, partial }: GroupScore): string {
  if (missing.length === 0) return describePartial(partial);
  return `no score without ${missing.length > MAX_MISSING ? `${missing.length} of its categories` : listOf(missing)}`;
}

function explainOverall({ notRun }: SuiteSummary): Text[] {
  const names = (weighted: boolean): string[] =>
    notRun
      .filter(({ weight }) => weight > 0 === weighted)
      .map(({ name, language, weight }) => {
        const part = language === undefined ? name : `${name} in ${language}`;
        return weighted ? `${part} (${weightOf(weight)} of it)` : part;
      });
  const [weighted, others] = [names(true), names(false)];
  return given(
    `No overall score, since ${listOf(weighted)} ${weighted.length === 1 ? 'was' : 'were'} not run.`,
    others.length > 0 && `Also not run, with no weight: ${listOf(others)}.`,
  );
}

export const officialScores = ofSuite((suite) => ({
  title: 'Official scores',
  lines: explainOverall(suite),
  rows: suite.groups.map((group) => {
    const { name, language, n, weight } = group;
    return scoreRow(
      [nameCell('group', name), nameCell('language', language && quote(language))],
      group,
      sampleCell('n', [unheaded('n = '), figure(n)]),
      [factCell('weight', [unheaded('weight '), weightOf(weight)]), factCell('note', qualifyGroup(group))],
      { group: name, language },
    );
  }),
  notes: given(suite.groups.length > 0 && 'Strict counts a pass only if Toolgauge finds no fault in it either.'),
}));

function categoryRow(score: CategoryScore): Row {
  const { category, language, cases, size, dialogues, n, errored } = score;
  const whole =
    dialogues &&
    (n === 0
      ? 'no whole dialogue'
      : `${plural(n, 'dialogue')}, process accuracy ${leaderboardScore(dialogues.process)}`);
  return scoreRow(
    [nameCell('category', quotedName(category))],
    score,
    sampleCell('cases', [cases < size ? `${figure(cases)} of ` : '', counted(size, 'case')]),
    [factCell('note', whole, errored > 0 && `${figure(errored)} errored`)],
    { category, language },
  );
}

export const categories = ofSuite((suite) =>
  [...groupBy(suite.categories, ({ language }) => language)].map(([language, scores]) => ({
    title: language === undefined ? 'Categories' : ['Categories in ', quote(language)],
    rows: scores.map(categoryRow),
    notes: given(
      scores.some(({ dialogues }) => dialogues) &&
        'A dialogue passes if all its steps do. Process accuracy is the mean share of steps that pass.',
    ),
  })),
);

function describeSpread({ configurations: all, spread, partial }: FormatSensitivity): string {
  const over = `${plural(all.length, 'configuration')}${partial.length > 0 ? ` (${describePartial(partial)})` : ''}`;
  if (!spread) return `No spread over ${over}.`;
  const { maxDelta, deviation, variance } = spread;
  return `Over ${over}: max − min ${maxDelta.toFixed(2)} points, standard deviation ${deviation.toFixed(2)}, variance ${variance.toFixed(2)}.`;
}

function configurationRow({ name, ...score }: FormatSensitivity['configurations'][number]): Row {
  const basis = sampleCell('cases', counted(score.n, 'case'));
  return scoreRow([nameCell('configuration', quotedName(name))], score, basis, [], { variant: name });
}

export const configurations = ofSuite(({ formatSensitivity }) => ({
  title: 'Format sensitivity, best first',
  lines: given(formatSensitivity && describeSpread(formatSensitivity)),
  rows: formatSensitivity?.configurations.map(configurationRow),
}));

export const failureKinds = ofSuite(({ failures, failed, quirks, lenient, officialErrors }) => {
  const countRow = (name: Cell, count: number, filter: TrialFilter, meaning?: string): Row => ({
    cells: [
      name,
      figureCell('trials', figure(count)),
      sampleCell('share', percent(count / failed)),
      factCell('meaning', meaning),
    ],
    filter,
  });
  const kinds = FAILURE_KINDS.filter((kind) => failures[kind] > 0)
    .sort((a, b) => failures[b] - failures[a])
    .map((kind) => countRow(nameCell('kind', { text: kind, kind }), failures[kind], { kind }, KIND_MEANINGS[kind]));
  if (quirks > 0)
    kinds.push(countRow(nameCell('kind', { text: QUIRK, kind: 'quirk' }), quirks, { differs: 'quirk' }, QUIRK_MEANING));
  return [
    {
      title: 'Failures by kind',
      rows: kinds,
      notes: given(
        lenient > 0 && [
          { text: plural(lenient, 'trial'), filter: { differs: 'lenient', status: 'passed' } },
          ' passed officially with a fault that the official checker overlooks.',
        ],
      ),
    },
    {
      title: 'Failures by official error type',
      rows: officialErrors.map(({ type, count }) =>
        countRow(nameCell('type', quotedName(type)), count, { official: type }),
      ),
      limit: MAX_ERROR_TYPES,
    },
  ];
});
