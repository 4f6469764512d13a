import { figure, plural } from '../../../base/text';
import { FAILURE_KINDS, type FailureKind } from '../../verdicts/verdict';
import type { TrialFilter } from '../filter';
import type { Interval, Rate } from '../statistics/statistics';
import type { ToolSummary } from '../tools';
import type { Cell } from './section';
import { given, type StyledText, type Text } from './text';
import { percent, percentRange } from './wording';

const cellAs =
  (role: Cell['role']) =>
  (head: Text, ...parts: Parameters<typeof given>): Cell => ({ head, role, parts: given(...parts) });

export const nameCell = cellAs('name');
export const figureCell = cellAs('figure');
export const factCell = cellAs('fact');
export const sampleCell = cellAs('sample');
export const tableCell = cellAs(undefined);

/** Words that a column's head makes needless. */
export const unheaded = (words: string): StyledText => ({ text: '', long: words });

export const NO_FIGURE: StyledText = { text: '-', long: '–' };
export const NOTHING: StyledText = { text: '-', long: '' };

export const counted = (count: number, noun: string): StyledText => ({
  text: figure(count),
  long: plural(count, noun),
});

export const intervalCell = (interval: Interval | null): Cell =>
  sampleCell('95% interval', interval ? percentRange(interval) : NOTHING);

export function rateCells({ rate, n, interval }: Rate, head = 'pass'): Cell[] {
  return [
    figureCell(head, rate === null ? NO_FIGURE : percent(rate)),
    sampleCell('cases', counted(n, 'case')),
    intervalCell(interval),
  ];
}

export function kindCounts(failures: Record<FailureKind, number>): StyledText[] {
  return FAILURE_KINDS.flatMap((kind) =>
    failures[kind] > 0 ? { text: `${figure(failures[kind])} ${kind}`, kind } : [],
  );
}

export function resultsCell({ passed, failures, errored }: ToolSummary): Cell {
  return factCell(
    'results',
    passed > 0 && { text: `${figure(passed)} passed`, kind: 'passed' },
    ...kindCounts(failures),
    errored > 0 && `${figure(errored)} errored`,
  );
}

/** The trials behind a rate: those that failed or, where that would be a dead end, all. */
export function behind({ rate }: Pick<Rate, 'rate'>, filter: TrialFilter): TrialFilter {
  return rate === null || rate === 1 ? { ...filter, status: 'any' } : filter;
}
