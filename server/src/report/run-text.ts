import { library } from '../base/libraries';
import type { RunReport } from '../eval/results/run-report';
import { sectionsOf } from '../eval/results/view/run-view';
import type { Section } from '../eval/results/view/section';
import { spansOf, type Text } from '../eval/results/view/text';
import { laidOut } from './layout';
import { printable, type Paint } from './terminal';

export function runText(reports: readonly RunReport[], paint: Paint): string {
  return sectionsText(sectionsOf(reports), paint);
}

export function sectionsText(sections: readonly Section[], paint: Paint): string {
  return sections.map((section) => linesOf(section, paint).join('\n')).join('\n\n');
}

function linesOf(section: Section, paint: Paint): string[] {
  const { title, lines, table, items, notes } = laidOut(section);
  const painted = (text: Text): string =>
    spansOf(text)
      .map(({ text, style }) => (style ? paint(style, printable(text)) : printable(text)))
      .join('');
  const body = [
    ...lines.map(painted),
    ...inColumns(table.map((row) => row.map(painted))),
    ...items.flatMap(({ text, details = [] }) => [text, ...details.map((detail) => ['  ', detail])]).map(painted),
    ...notes.map(painted),
  ];
  return [paint('bold', painted(title)), ...body.map((line) => `${section.major ? '' : '  '}${line}`.trimEnd())];
}

const widthOf = (cell: string): number =>
  /^[ -~–]*$/.test(cell) ? cell.length : library('string-width').default(cell);

function inColumns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, widthOf(cell))));
  return rows.map((row) =>
    row.map((cell, index) => cell + ' '.repeat((widths[index] ?? 0) - widthOf(cell) + 2)).join(''),
  );
}
