import type { Cell, Section } from '../eval/results/view/section';
import { joined, moreThan, type Text } from '../eval/results/view/text';

/** A section as a page without links shows it. */
interface LaidOut {
  title: Text;
  lines: Text[];
  /** Its first row is the head. Empty if there are no rows. */
  table: Text[][];
  items: { text: Text; details?: Text[] }[];
  notes: Text[];
}

/** Cuts the long lists, and sets the rows in columns. */
export function laidOut(section: Section): LaidOut {
  const { id, title, verdict, about, lines = [], rows = [], items = [], limit = Infinity, notes = [] } = section;
  return {
    title: verdict === undefined ? title : [title, ': ', verdict],
    lines: about === undefined ? lines : [{ text: about, style: 'dim' }, ...lines],
    table: tableOf(rows.slice(0, limit).map(({ cells }) => cells)),
    items: items.slice(0, limit),
    // JSON has no figures by tool and format change.
    notes: [...moreThan(limit, [...rows, ...items], id === 'moved' ? 'html' : 'json'), ...notes],
  };
}

/** A column that no row fills is left out. */
function tableOf(rows: readonly Cell[][]): Text[][] {
  if (rows.length === 0) return [];
  const columns = Array.from({ length: Math.max(...rows.map(({ length }) => length)) }, (_, index) => index).flatMap(
    (index) => {
      const filled = rows.map((row) => row[index]).find((cell) => cell?.parts.length);
      return filled ? { index, head: filled.head } : [];
    },
  );
  return [
    columns.map(({ head }) => head),
    ...rows.map((row) => columns.map(({ index }) => joined(row[index]?.parts ?? [], ', '))),
  ];
}
