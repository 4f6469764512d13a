import { figure } from '../../../../base/text';
import type { Rate } from '../../statistics/statistics';
import { FAILURE_KINDS } from '../../../verdicts/verdict';
import type { SuiteSummary } from '../../suite';
import type { RunReport } from '../../run-report';
import { moreThan, quotedName, type Section, type Text } from '../section';
import {
  countOfTotal,
  describeDialogues,
  describeLenient,
  describeSpread,
  explainOverall,
  qualifyGroup,
  QUIRK,
  QUIRK_MEANING,
  leaderboardScore,
  STRICT_MEANING,
  weightOf,
} from '../suite-wording';
import { KIND_MEANINGS, percent, percentRange } from '../wording';

const MAX_ERROR_TYPES = 10;

const SCORE_HEAD = ['official', '95% interval', 'strict'];

function scoreCells({ rate, interval, strict }: Rate & { strict: Rate }): string[] {
  return [leaderboardScore(rate), interval ? percentRange(interval) : '-', leaderboardScore(strict.rate)];
}

const languageCell = (language: string | undefined): Text => (language === undefined ? '' : quotedName(language));

function groups(suite: SuiteSummary): Section {
  const rows = suite.groups.map((group) => [
    group.name,
    languageCell(group.language),
    ...scoreCells(group),
    figure(group.n),
    weightOf(group),
    qualifyGroup(group),
  ]);
  return {
    title: 'Scores',
    table: { head: ['group', 'language', ...SCORE_HEAD, 'n', 'weight', 'note'], rows },
    notes: [...explainOverall(suite), ...(rows.length > 0 ? [STRICT_MEANING] : [])],
  };
}

function categories(suite: SuiteSummary): Section {
  const rows = suite.categories.map((each) => [
    quotedName(each.category),
    languageCell(each.language),
    ...scoreCells(each),
    countOfTotal(each),
    [describeDialogues(each), each.errored > 0 && `${figure(each.errored)} errored`].filter(Boolean).join('; '),
  ]);
  return {
    title: 'Categories',
    table: { head: ['category', 'language', ...SCORE_HEAD, 'cases', 'note'], rows },
    notes: suite.categories.some(({ dialogues }) => dialogues)
      ? ['A dialogue passes if all its steps do. Process accuracy is the mean share of steps that pass.']
      : [],
  };
}

function configurations({ formatSensitivity }: SuiteSummary): Section | [] {
  if (!formatSensitivity) return [];
  const rows = formatSensitivity.configurations.map((each) => [
    quotedName(each.name),
    ...scoreCells(each),
    figure(each.n),
  ]);
  return {
    title: 'Format sensitivity, best first',
    lines: [describeSpread(formatSensitivity)],
    table: { head: ['configuration', ...SCORE_HEAD, 'cases'], rows },
  };
}

function kinds({ failures, quirks, lenient, failed }: SuiteSummary): Section {
  const rows = [
    ...FAILURE_KINDS.map((kind) => ({ kind, count: failures[kind], meaning: KIND_MEANINGS[kind] })).sort(
      (a, b) => b.count - a.count,
    ),
    { kind: QUIRK, count: quirks, meaning: QUIRK_MEANING },
  ]
    .filter(({ count }) => count > 0)
    .map(({ kind, count, meaning }) => [kind, figure(count), percent(count / failed), meaning]);
  return {
    title: 'Failures by kind',
    table: { head: ['kind', 'trials', 'share', 'meaning'], rows },
    notes: lenient > 0 ? [describeLenient(lenient)] : [],
  };
}

function officialErrors({ officialErrors: errors, failed }: SuiteSummary): Section {
  const rows = errors
    .slice(0, MAX_ERROR_TYPES)
    .map(({ type, count }) => [quotedName(type), figure(count), percent(count / failed)]);
  return {
    title: 'Failures by official error type',
    table: { head: ['type', 'trials', 'share'], rows },
    notes: moreThan(MAX_ERROR_TYPES, errors),
  };
}

export function suiteSections({ suite }: RunReport): Section[] {
  return suite ? [groups, categories, configurations, kinds, officialErrors].flatMap((section) => section(suite)) : [];
}
