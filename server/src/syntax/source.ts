import { TextDocument, type Range } from 'vscode-languageserver-textdocument';
import { InputError } from '../base/errors';
import { displayPath, readText } from '../base/files';

export type { Range };

export interface Span {
  offset: number;
  length: number;
}

export class SourceFile {
  private lines?: TextDocument;

  constructor(
    /** Absolute, or the URI of a document that is not on disk. */
    readonly path: string,
    readonly text: string,
    readonly language: 'json' | 'yaml' = /\.ya?ml$/i.test(path) ? 'yaml' : 'json',
  ) {}

  rangeOf({ offset, length }: Span): Range {
    this.lines ??= TextDocument.create('', '', 0, this.text);
    return { start: this.lines.positionAt(offset), end: this.lines.positionAt(offset + length) };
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
