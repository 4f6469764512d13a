import { library } from '../../base/libraries';
import type { Json } from '../../base/json';
import { applyTextEdits, type TextEdit } from '../../base/syntax/edit';
import { differences, ownPlace } from '../../base/syntax/intent';
import { parseSource } from '../../base/syntax/parse';
import { isCode, type SourceFile } from '../../base/syntax/source';
import { valueOf, type SyntaxNode } from '../../base/syntax/tree';
import { placeName } from '../../tools/locate';
import { changed, type Stray } from '../../tools/editing/write';
import { mentionsIn, type Name } from './mentions';

/** Gathers the edits that turn one name into another, and leaves quotes and all other text as they are. */
export class Respelling {
  /** By path and offset, since aliases lead to the same text more than once. */
  private readonly files = new Map<string, { source: SourceFile; edits: Map<number, TextEdit> }>();
  /** The descriptions that change, with the name as it is read in each. */
  readonly described = new Map<string, Name>();
  /** Where a description may mean the name, and is left as it is. */
  readonly doubts = new Set<string>();
  /** Where the name is meant to change in each string. Of two nodes that share their text, only one may be here. */
  private readonly meant = new Map<SyntaxNode, Set<number>>();

  constructor(
    readonly from: string,
    readonly to: string,
  ) {}

  /** A key or value, if it is the name. */
  token(source: SourceFile, node: SyntaxNode | undefined): void {
    if (node?.value !== this.from) return;
    this.mean(node, [0]);
    const first = source.text.charAt(node.offset);
    const isPlain = library('yaml').stringify(this.to, { version: '1.1' }).trim() === this.to;
    const quote = `"'`.includes(first) ? first : isPlain ? '' : '"';
    this.add(source, { offset: node.offset, length: node.length, text: quote + this.to + quote });
  }

  prose(source: SourceFile, node: SyntaxNode | undefined, name: Name): void {
    if (typeof node?.value !== 'string') return;
    // In code, a string's text may be more than its value, as a docstring's is.
    const inCode = isCode(source.language);
    const mentions = mentionsIn(inCode ? source.text.slice(node.offset, node.offset + node.length) : node.value, name);
    const offsets = mentions.flatMap(({ offset, isSure }) => (isSure ? offset : []));
    if (offsets.length < mentions.length) this.doubts.add(placeName({ source, span: node }));
    if (offsets.length > 0) this.described.set(node.value, name);
    if (inCode) for (const offset of offsets) this.add(source, this.editAt(node.offset + offset));
    else this.inside(source, node, offsets);
  }

  /** The name at these offsets into a string's value, which escapes and folding may have moved in the file. */
  inside(source: SourceFile, node: SyntaxNode, offsets: readonly number[]): void {
    if (offsets.length === 0) return;
    this.mean(node, offsets);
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

  /** The value that a tree is meant to have afterwards. */
  wanted(root: SyntaxNode): Json {
    const respelt = (node: SyntaxNode): SyntaxNode => {
      const edits = [...(this.meant.get(node) ?? [])].map((offset) => this.editAt(offset));
      if (edits.length > 0) return { ...node, value: applyTextEdits(node.value as string, edits) };
      return node.children ? { ...node, children: node.children.map(respelt) } : node;
    };
    return valueOf(respelt(root));
  }

  /** Where a case, scenario or config file would change other than is meant. `root` is the tree that was respelt. */
  strayIn(source: SourceFile, root: SyntaxNode | undefined): Stray | undefined {
    const edits = this.files.get(source.path)?.edits.values();
    if (!root || !edits) return undefined;
    const after = parseSource(changed([source, [...edits]])).root;
    const [path] = differences(this.wanted(root), after && valueOf(after));
    return path && { source, span: ownPlace(root, path).span };
  }

  private mean(node: SyntaxNode, offsets: readonly number[]): void {
    this.meant.set(node, new Set([...(this.meant.get(node) ?? []), ...offsets]));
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
