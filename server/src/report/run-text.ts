import type { RunReport } from '../eval/results/run-report';
import { sectionsOf } from '../eval/results/view/run-view';
import { plainText, spansOf, type Section, type Text } from '../eval/results/view/section';
import type { Paint } from './terminal';

export function runText(reports: readonly RunReport[], paint: Paint): string {
  return sectionsText(sectionsOf(reports), paint);
}

export function sectionsText(sections: readonly Section[], paint: Paint): string {
  return sections.map((section) => linesOf(section, paint).join('\n')).join('\n\n');
}

function linesOf({ title, major, lines = [], table, items = [], notes = [] }: Section, paint: Paint): string[] {
  const painted = (text: Text): string =>
    spansOf(text)
      .map((span) => (span.style ? paint(span.style, span.text) : span.text))
      .join('');
  const body = [
    ...lines,
    ...(table ? inColumns([table.head, ...table.rows]) : []),
    ...items.flatMap(({ text, details }) => [text, ...details.map((detail) => ['  ', detail])]),
    ...notes,
  ];
  return [paint('bold', painted(title)), ...body.map((line) => `${major ? '' : '  '}${painted(line)}`.trimEnd())];
}

function inColumns(rows: readonly (readonly Text[])[]): Text[] {
  const widths: number[] = [];
  const widthOf = (cell: Text): number => plainText(cell).length;
  for (const row of rows) row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, widthOf(cell))));
  return rows.map((row) => row.map((cell, index) => [cell, ' '.repeat((widths[index] ?? 0) - widthOf(cell) + 2)]));
}
