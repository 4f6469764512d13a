/** The lines of one entry of a block list, dash included. */
export interface YamlEntry {
  start: number;
  end: number;
}

const LINE = /^( *)([^\s#].*)/gm;
const DASH = /^-(?:\s|$)/;
const DOCUMENT_MARK = /^(?:---|\.\.\.)(?:\s|$)/;
/** A line that can follow a list. Any other is a slip within the entry above it. */
const RESUMES = /^(?:[-?]|(?:"[^"]*"|'[^']*'|[^\s"'[\]{},:](?:(?! {2}).)*?) *:)(?:\s|$)/;

/**
 * Finds the entries of the block lists at the root and under `keys`, by their indentation. In the outline each is a
 * quoted blank of the same length, so that it can be parsed on its own.
 */
export function splitEntries(
  text: string,
  keys: readonly string[],
): { outline: string; entries: Map<number, YamlEntry> } {
  const opensList = new RegExp(`^(?:- +)?["']?(?:${keys.join('|')})["']? *:\\s*(?:&\\S+\\s*)?(?:#.*)?$`);
  const entries = new Map<number, YamlEntry>();
  let outline = '';
  let entry: (YamlEntry & { indent: number; isAtRoot: boolean }) | undefined;
  let awaited: 'root' | 'list' | undefined = 'root';

  const finish = (): void => {
    if (!entry) return;
    const blankAt = entry.start + entry.indent + '- '.length;
    const blanks = entry.start + text.slice(entry.start, entry.end).trimEnd().length - blankAt - 2;
    if (blanks < 0) return;
    outline += `${text.slice(outline.length, blankAt - 1)} '${' '.repeat(blanks)}'`;
    entries.set(blankAt, entry);
  };

  for (const { index: start, 1: { length: indent } = '', 2: line = '' } of text.matchAll(LINE)) {
    const isMark = indent === 0 && DOCUMENT_MARK.test(line);
    const isDash = DASH.test(line);
    let isAtRoot = awaited === 'root';
    if (entry && indent <= entry.indent) {
      const isSibling = isDash && indent === entry.indent;
      if (!isSibling && !isMark && (entry.isAtRoot || !RESUMES.test(line))) continue;
      entry.end = start;
      finish();
      isAtRoot = entry.isAtRoot;
      awaited = isSibling ? 'list' : undefined;
      entry = undefined;
    }
    // A list within an entry, such as a group of declarations, is split in its place.
    if (opensList.test(line) && (!entry || indent === entry.indent + '- '.length)) {
      [entry, awaited] = [undefined, 'list'];
    } else if (!entry) {
      if (awaited && isDash) entry = { start, end: text.length, indent, isAtRoot };
      awaited = isMark ? 'root' : undefined;
    }
  }
  finish();
  return { outline: outline + text.slice(outline.length), entries };
}
