import { figure, truncate } from '../../../base/text';
import type { FailureKind } from '../../verdicts/verdict';
import type { TrialFilter } from '../filter';

export interface StyledText {
  text: string;
  /** How it reads in the panel, which has room for all of it and no column heads. */
  long?: string;
  /** It comes from a user, a model or a provider, and must stay inert. A sentence has their text in backticks. */
  quoted?: 'text' | 'name' | 'sentence';
  style?: 'dim' | 'red' | 'green' | 'yellow';
  /** The trials behind it. */
  filter?: TrialFilter;
  /** It names a kind of result, which has a colour of its own in charts. */
  kind?: FailureKind | 'passed' | 'quirk';
  /** The moment that it stands for, to be shown in the reader's time zone where that is known. */
  time?: string;
  /** The names that it stands for. */
  more?: readonly string[];
}

/** A plain string is in our own words. */
export type Text = string | StyledText | readonly Text[];

const MAX_QUOTED = 300;
const MAX_NAMES = 8;

export function quote(text: string, length = MAX_QUOTED): StyledText {
  return { text: truncate(text, length), long: text, quoted: 'text' };
}

export const sentenceOf = (text: string): StyledText => ({ ...quote(text), quoted: 'sentence' });

export const quotedName = (name: string): StyledText => ({ ...quote(name, 80), quoted: 'name' });

export function joined(texts: readonly Text[], separator: string): Text {
  return texts.map((text, index) => [index > 0 ? separator : '', text]);
}

export function namesOf(names: readonly string[], most = MAX_NAMES): Text {
  const more = names.slice(most);
  const shown = joined(names.slice(0, most).map(quotedName), ', ');
  return more.length > 0 ? [shown, ' ', { text: `and ${figure(more.length)} more`, more }] : shown;
}

/** Those of the texts whose condition holds. */
export function given(...texts: (Text | false | null | undefined)[]): Text[] {
  return texts.filter((text): text is Text => Boolean(text));
}

export function spansOf(text: Text): StyledText[] {
  if (typeof text === 'string') return text === '' ? [] : [{ text }];
  return 'text' in text ? [text] : text.flatMap(spansOf);
}

export function plainText(text: Text): string {
  return spansOf(text)
    .map((span) => span.text)
    .join('');
}

/** The note for a list that is cut after `limit` entries. */
export function moreThan(limit: number, all: readonly unknown[], format = 'json'): Text[] {
  return given(all.length > limit && `And ${figure(all.length - limit)} more; --format ${format} lists them all.`);
}
