import { stringify } from 'yaml';
import { applyTextEdits, type TextEdit } from '../../syntax/edit';
import type { SourceFile } from '../../syntax/source';
import type { SyntaxNode } from '../../syntax/tree';
import { mentionsIn, type Name } from './mentions';

/** Gathers the edits that turn one name into another, and leaves quotes and all other text as they are. */
export class Respelling {
  /** By path and offset, since aliases lead to the same text more than once. */
  private readonly files = new Map<string, { source: SourceFile; edits: Map<number, TextEdit> }>();
  /** The descriptions that change, with the name as it is read in each. */
  readonly described = new Map<string, Name>();

  constructor(
    readonly from: string,
    readonly to: string,
  ) {}

  /** A key or value, if it is the name. */
  token(source: SourceFile, node: SyntaxNode | undefined): void {
    if (node?.value !== this.from) return;
    const first = source.text.charAt(node.offset);
    const isPlain = stringify(this.to, { version: '1.1' }).trim() === this.to;
    const quote = `"'`.includes(first) ? first : isPlain ? '' : '"';
    this.add(source, { offset: node.offset, length: node.length, text: quote + this.to + quote });
  }

  prose(source: SourceFile, node: SyntaxNode | undefined, name: Name): void {
    if (typeof node?.value !== 'string') return;
    for (const offset of mentionsIn(source.text.slice(node.offset, node.offset + node.length), name)) {
      this.add(source, this.editAt(node.offset + offset));
      this.described.set(node.value, name);
    }
  }

  /** The name at these offsets into a string's value, which escapes and folding may have moved in the file. */
  inside(source: SourceFile, node: SyntaxNode, offsets: readonly number[]): void {
    if (offsets.length === 0) return;
    const value = node.value as string;
    const inValue = this.occurrences(value);
    const inFile = this.occurrences(source.text.slice(node.offset, node.offset + node.length));
    if (inValue.length === inFile.length && offsets.every((offset) => inValue.includes(offset))) {
      for (const offset of offsets) this.add(source, this.editAt(node.offset + (inFile[inValue.indexOf(offset)] ?? 0)));
      return;
    }
    const text = JSON.stringify(
      applyTextEdits(
        value,
        offsets.map((offset) => this.editAt(offset)),
      ),
    );
    this.add(source, { offset: node.offset, length: node.length, text });
  }

  changes(source: SourceFile, node: Pick<SyntaxNode, 'offset'>): boolean {
    return this.files.get(source.path)?.edits.has(node.offset) ?? false;
  }

  get edits(): [SourceFile, TextEdit[]][] {
    return Array.from(this.files.values(), ({ source, edits }) => [source, [...edits.values()]]);
  }

  private occurrences(text: string): number[] {
    const offsets: number[] = [];
    for (let at = text.indexOf(this.from); at >= 0; at = text.indexOf(this.from, at + 1)) offsets.push(at);
    return offsets;
  }

  private editAt(offset: number): TextEdit {
    return { offset, length: this.from.length, text: this.to };
  }

  add(source: SourceFile, edit: TextEdit): void {
    const file = this.files.get(source.path) ?? { source, edits: new Map<number, TextEdit>() };
    file.edits.set(edit.offset, edit);
    this.files.set(source.path, file);
  }
}
