import type { Position, Range } from 'vscode-languageserver-textdocument';
import { InputError } from '../errors';
import { displayPath, readText } from '../files';

export type { Range };

export interface Span {
  offset: number;
  length: number;
}

/** Named after their grammars. That of `tsx` also reads JavaScript. */
export type CodeLanguage = 'typescript' | 'tsx' | 'python';
/** Source in an `other` language has no reader. It is only searched for the tools of a server or a saved list. */
export type Language = 'json' | 'yaml' | 'other' | CodeLanguage;

const EXTENSIONS: Record<Language, string[]> = {
  json: ['json', 'jsonc'],
  yaml: ['yaml', 'yml'],
  typescript: ['ts', 'mts', 'cts'],
  tsx: ['tsx', 'js', 'mjs', 'cjs', 'jsx'],
  python: ['py'],
  other: ['go', 'cs', 'java', 'kt', 'rs'],
};

export const OTHER_EXTENSIONS = EXTENSIONS.other;

/** Of every kind of file that may hold tools. */
export const FILE_EXTENSIONS = Object.values(EXTENSIONS).flat();

/** A file of no known kind is tried as JSON. */
export function languageOf(path: string): Language {
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  return (Object.keys(EXTENSIONS) as Language[]).find((language) => EXTENSIONS[language].includes(extension)) ?? 'json';
}

export function isSource(language: Language): boolean {
  return language !== 'json' && language !== 'yaml';
}

/** Source that has a reader. */
export function isCode(language: Language): language is CodeLanguage {
  return isSource(language) && language !== 'other';
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (const ending = /\r\n?|\n/g; ending.test(text);) starts.push(ending.lastIndex);
  return starts;
}

export class SourceFile {
  private lineStarts?: number[];

  constructor(
    /** Absolute, or the URI of a document that is not on disk. */
    readonly path: string,
    readonly text: string,
    readonly language: Language = languageOf(path),
  ) {}

  rangeOf({ offset, length }: Span): Range {
    return { start: this.positionAt(offset), end: this.positionAt(offset + length) };
  }

  /** As `TextDocument` gives it, whose search for lines would be a tenth of the time of an edit. */
  private positionAt(wanted: number): Position {
    const starts = (this.lineStarts ??= lineStartsOf(this.text));
    const offset = Math.max(0, Math.min(wanted, this.text.length));
    let line = 0;
    for (let step = 1 << Math.log2(starts.length); step > 0; step >>= 1)
      if ((starts[line + step] ?? Infinity) <= offset) line += step;
    const character = offset - (starts[line] ?? 0);
    return { line, character: character > 0 && this.text[offset - 1] === '\r' ? character - 1 : character };
  }

  errorAt(span: Span, message: string): InputError {
    return this.errorIn(this.rangeOf(span), message);
  }

  errorIn({ start: { line, character } }: Range, message: string): InputError {
    return new InputError(`${displayPath(this.path)}:${line + 1}:${character + 1}: ${message}`);
  }
}

/** Gives a file's text as the user sees it: from disk, or from an editor that has it open. */
export type SourceReader = (path: string) => SourceFile;

export const readFromDisk: SourceReader = (path) => new SourceFile(path, readText(path));
