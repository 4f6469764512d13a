import { figure, truncate } from '../../../base/text';
import { printable, type Style } from '../../../report/terminal';

export interface StyledText {
  text: string;
  /** It comes from a user, a model or a provider, and must stay inert. */
  quoted?: boolean;
  /** Quoted, yet meant as a sentence of ours, with others' text in backticks. */
  sentence?: boolean;
  style?: Style;
}

/** A plain string is in our own words. */
export type Text = string | StyledText | readonly Text[];

/** A part of a report, free of any format. Its pieces are shown in this order. */
export interface Section {
  title: Text;
  /** It heads the sections that follow. */
  major?: boolean;
  lines?: Text[];
  table?: { head: Text[]; rows: Text[][] };
  items?: { text: Text; details: Text[] }[];
  notes?: Text[];
}

const MAX_QUOTED = 300;
const MAX_NAMES = 8;

export function quote(text: string, length = MAX_QUOTED): StyledText {
  return { text: printable(truncate(text, length)), quoted: true };
}

export function sentenceOf(text: string): StyledText {
  return { ...quote(text), sentence: true };
}

export function quotedName(name: string): StyledText {
  return quote(name, 80);
}

export function namesOf(names: readonly string[], most = MAX_NAMES): Text {
  const shown = names.slice(0, most).map((name, index) => [index > 0 ? ', ' : '', quotedName(name)]);
  return [shown, names.length > most ? ` and ${figure(names.length - most)} more` : ''];
}

export function spansOf(text: Text): StyledText[] {
  if (typeof text === 'string') return [{ text }];
  return 'text' in text ? [text] : text.flatMap(spansOf);
}

export function plainText(text: Text): string {
  return spansOf(text)
    .map((span) => span.text)
    .join('');
}

/** The note for a list that is cut after `limit` entries. */
export function moreThan(limit: number, all: readonly unknown[]): Text[] {
  return all.length > limit ? [`And ${figure(all.length - limit)} more; --format json lists them all.`] : [];
}

export function hasContent({ lines = [], table, items = [], notes = [] }: Section): boolean {
  return lines.length + (table?.rows.length ?? 0) + items.length + notes.length > 0;
}
