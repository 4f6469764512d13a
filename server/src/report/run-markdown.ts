import type { RunReport } from '../eval/results/run-report';
import { sectionsOf } from '../eval/results/view/run-view';
import type { Section } from '../eval/results/view/section';
import { spansOf, type StyledText, type Text } from '../eval/results/view/text';
import { laidOut } from './layout';
import { printable } from './terminal';

/** GitHub drops a job summary of more than 1 MiB. */
const MAX_BYTES = 1_000_000;

export function runMarkdown(reports: readonly RunReport[]): string {
  const sections = sectionsOf(reports).map(markdownOf);
  let bytes = 0;
  const shown = sections.filter((section) => (bytes += Buffer.byteLength(section)) <= MAX_BYTES);
  if (shown.length < sections.length) shown.push('The report is cut here; `--format json` has all of it.');
  return shown.join('\n\n');
}

function markdownOf(section: Section): string {
  const { title, lines, table, items, notes } = laidOut(section);
  const [head, ...rows] = table;
  const row = (cells: readonly Text[]): string =>
    `| ${cells.map((cell) => inline(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  const list = (texts: readonly Text[], indent = ''): string[] => texts.map((text) => `${indent}- ${inline(text)}`);
  const blocks = [
    [`${section.major ? '##' : '###'} ${inline(title)}`],
    lines.length > 1 ? list(lines) : lines.map(inline),
    head ? [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)] : [],
    items.flatMap(({ text, details = [] }) => [...list([text]), ...list(details, '  ')]),
    ...notes.map((note) => [inline(note)]),
  ];
  return blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n');
}

function inline(text: Text): string {
  return spansOf(text).map(spanOf).join('');
}

/** Anything but plain words, and words that GitHub would link: an address, a commit or `GH-1`. */
const NOT_INERT = /[^a-z\d ,.:;?'()-]|[.:]\S|[a-z-]\d|\d[a-z]|[a-f\d]{7}/i;

/** A run file or a provider may have written a sentence, so all outside its backticks is checked. */
function isInertSentence(text: string): boolean {
  const parts = text.split('`');
  return (
    /^[a-z`].*[.?]$/i.test(text) &&
    !text.includes('``') &&
    parts.length % 2 === 1 &&
    parts.every((part, index) => index % 2 === 1 || !NOT_INERT.test(part))
  );
}

function spanOf({ text: raw, quoted, style }: StyledText): string {
  const text = printable(raw);
  if (quoted === 'sentence' && isInertSentence(text)) return text;
  // Escaping would not do for others' text: GitHub links addresses, @names and #numbers anywhere but in code.
  if (quoted) return codeSpan(text);
  const escaped = text.replace(/[<$]/g, '\\$&');
  return style && style !== 'dim' ? `**${escaped}**` : escaped;
}

function codeSpan(text: string): string {
  const runs = text.match(/`+/g) ?? [];
  const fence = '`'.repeat(Math.max(0, ...runs.map((run) => run.length)) + 1);
  return runs.length > 0 || text === '' ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}
