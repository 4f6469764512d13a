import { isObject, type Json, type Path } from '../json';
import type { SourceFile, Span } from './source';
import { memberOf, membersOf, type SyntaxNode } from './tree';

/** A change to a value, whatever the language that spells it. */
export type Edit =
  /** Replaces the value, or adds it as the last member of its object. */
  | { set: Path; value: Json }
  | { append: Path; value: Json }
  /** Removes members of the object or array at the path. */
  | { removeFrom: Path; members: readonly (string | number)[] }
  | { rename: Path; to: string };

export interface TextEdit extends Span {
  text: string;
}

const endOf = (span: Span): number => span.offset + span.length;
const isWithin = (inner: Span, outer: Span): boolean => inner.offset >= outer.offset && endOf(inner) <= endOf(outer);
const replace = ({ offset, length }: Span, text: string): TextEdit => ({ offset, length, text });
export const insert = (offset: number, text: string): TextEdit => ({ offset, length: 0, text });

/** Edits that leave all other text, comments and layout as they are. Undefined where that cannot be done. */
export function textEdits(source: SourceFile, root: SyntaxNode, edits: readonly Edit[]): TextEdit[] | undefined {
  const editor = new Editor(source, root);
  const results = edits.map((edit) => editor.apply(edit));
  return results.every((result) => result !== undefined) ? results.flat() : undefined;
}

/** `edits` must not overlap. Those at one offset keep their order. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.offset - b.offset)) {
    result += text.slice(position, edit.offset) + edit.text;
    position = endOf(edit);
  }
  return result + text.slice(position);
}

class Editor {
  private readonly text: string;
  private readonly isYaml: boolean;

  constructor(
    source: SourceFile,
    private readonly root: SyntaxNode,
  ) {
    this.text = source.text;
    this.isYaml = source.language === 'yaml';
  }

  apply(edit: Edit): TextEdit[] | undefined {
    if ('removeFrom' in edit) return this.remove(this.nodeAt(edit.removeFrom), edit.members);
    if ('append' in edit) return this.add(this.nodeAt(edit.append), 'array', this.spell(edit.value));

    const path = 'set' in edit ? edit.set : edit.rename;
    const [parent, name = ''] = [this.nodeAt(path.slice(0, -1)), path.at(-1)];
    const found = memberOf(parent, name);
    if ('rename' in edit) return found?.key && [replace(found.key, this.spell(edit.to, found.key))];
    if (!found)
      return this.add(
        parent,
        'object',
        `${this.spell(String(name), parent?.children?.at(-1))}: ${this.spell(edit.value)}`,
      );
    const { key, value } = found;
    if (!parent || !isWithin(value, parent)) return undefined;
    // A YAML block starts on the line after its key, where an inline value cannot always stand.
    const start = key && (this.isBlock(value) || value.length === 0) ? endOf(key) : undefined;
    if (start !== undefined)
      return [replace({ offset: start, length: endOf(value) - start }, `: ${this.spell(edit.value)}`)];
    // The comment of a block scalar stands on its header, which goes with the value.
    const header = this.isYaml ? this.after(value.offset, /[|>][-+\d]*[ \t]+#[^\r\n]*/y) : undefined;
    return [replace(value, this.spell(edit.value, value) + (header?.replace(/^\S+/, '') ?? ''))];
  }

  private nodeAt(path: Path): SyntaxNode | undefined {
    return path.reduce<SyntaxNode | undefined>((node, name) => memberOf(node, name)?.value, this.root);
  }

  private isBlock({ children, offset }: SyntaxNode): boolean {
    return this.isYaml && children !== undefined && !'{['.includes(this.text.charAt(offset));
  }

  /** On one line. In YAML a plain word stays plain, unless the text that it stands beside is quoted. */
  private spell(value: Json, beside?: Span): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.spell(item)).join(', ')}]`;
    if (isObject(value)) {
      const members = Object.entries(value).flatMap(([key, item]) =>
        item === undefined ? [] : `${this.spell(key)}: ${this.spell(item)}`,
      );
      return `{${members.join(', ')}}`;
    }
    const isPlain =
      typeof value === 'string' &&
      /^[A-Za-z_$][\w$.-]*$/.test(value) &&
      !/^(true|false|null|yes|no|on|off|y|n)$/i.test(value);
    return this.isYaml && isPlain && (!beside || this.text[beside.offset] !== '"') ? value : JSON.stringify(value);
  }

  /** The members as they are written, or undefined if one comes from elsewhere, through an alias. */
  private ownChildren(container: SyntaxNode | undefined): SyntaxNode[] | undefined {
    return container?.children?.every((child) => isWithin(child, container)) ? container.children : undefined;
  }

  private lineStart(offset: number): number {
    return this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** What follows `offset`, by a sticky pattern. */
  private after(offset: number, pattern: RegExp): string | undefined {
    pattern.lastIndex = offset;
    return pattern.exec(this.text)?.[0];
  }

  private add(container: SyntaxNode | undefined, type: 'object' | 'array', member: string): TextEdit[] | undefined {
    const children = container?.type === type ? this.ownChildren(container) : undefined;
    if (!container || !children) return undefined;
    const last = children.at(-1);
    if (!last) return [insert(container.offset + 1, member)];

    const lineBreak = this.text.includes('\r\n') ? '\r\n' : '\n';
    const end = endOf(last);
    if (this.isBlock(container)) {
      const indent = ' '.repeat(container.offset - this.lineStart(container.offset));
      return [
        insert(
          end + (this.after(end, /[^\r\n]*/y) ?? '').length,
          `${lineBreak}${indent}${type === 'array' ? '- ' : ''}${member}`,
        ),
      ];
    }
    const indent = this.text.slice(this.lineStart(last.offset), last.offset);
    const rest = this.after(end, /[ \t]*,?[ \t]*(?:(?:\/\/|#)[^\r\n]*)?(?=\r?\n)/y);
    if (indent.trim() !== '' || rest === undefined) return [insert(end, `, ${member}`)];
    const line = `${lineBreak}${indent}${member}`;
    if (rest.trimStart().startsWith(',')) return [insert(end + rest.length, `${line},`)];
    return [replace({ offset: end, length: rest.length }, `,${rest}${line}`)];
  }

  private remove(container: SyntaxNode | undefined, names: readonly (string | number)[]): TextEdit[] | undefined {
    const children = this.ownChildren(container);
    if (!container || !children) return undefined;
    const unwanted = new Set(names.map(String));
    const members = membersOf(container);
    const doomed = children.map((_, index) => unwanted.has(String(members[index]?.name)));
    if (members.length !== children.length || !doomed.includes(true)) return undefined;
    // An alias elsewhere may need an anchor in the text that would go.
    const holdsAnchor = (child: SyntaxNode): boolean =>
      [...this.text.slice(child.offset, endOf(child)).matchAll(/(?:^|[\s[{,])&([^\s&[\]{},]+)/g)].some(
        ([, name = '']) => this.text.includes(`*${name}`),
      );
    if (this.isYaml && children.some((child, index) => doomed[index] && holdsAnchor(child))) return undefined;
    if (!doomed.includes(false)) return this.empty(container);

    const lastKept = doomed.lastIndexOf(false);
    const edits = children.flatMap((child, index) =>
      doomed[index] ? this.removal(container, child, index > lastKept) : [],
    );
    // The member that is now last keeps its comma only if the old last one had one too.
    const [kept, last] = [children[lastKept], children.at(-1)];
    const comma = kept && kept !== last && this.commaAfter(kept);
    if (comma && last && !this.commaAfter(last)) edits.push(replace(comma, ''));
    return edits;
  }

  private commaAfter(node: Span): Span | undefined {
    const gap = this.after(endOf(node), /(?:\s|\/\*(?:[^*]|\*(?!\/))*\*\/|(?:\/\/|#)[^\n]*\n)*,/y);
    return gap === undefined ? undefined : { offset: endOf(node) + gap.length - 1, length: 1 };
  }

  private removal(container: SyntaxNode, child: SyntaxNode, isTail: boolean): TextEdit[] {
    const isBlock = this.isBlock(container);
    const comma = isBlock ? undefined : this.commaAfter(child);
    const start = isBlock && container.type === 'array' ? this.text.lastIndexOf('-', child.offset - 1) : child.offset;
    const end = endOf(comma ?? child);
    const between = (from: number, to: number): TextEdit[] => [replace({ offset: from, length: to - from }, '')];

    const lineStart = this.lineStart(start);
    const startsLine = this.text.slice(lineStart, start).trim() === '';
    const restOfLine = this.after(end, /[ \t]*(?:\r?\n|$)/y);
    // What follows moves up into its place, which may be on the line of a dash.
    if (isBlock && !isTail) return between(start, end + (this.after(end, /\s*/y) ?? '').length);
    if (startsLine && restOfLine !== undefined) return between(lineStart, end + restOfLine.length);
    if (isTail && !startsLine) return between(this.text[start - 1] === ' ' ? start - 1 : start, end);
    return between(start, end + (isTail ? 0 : (this.after(end, /[ \t]*/y) ?? '').length));
  }

  private empty(container: SyntaxNode): TextEdit[] | undefined {
    const empty = container.type === 'array' ? '[]' : '{}';
    if (!this.isBlock(container)) return [replace(container, empty)];
    // A list may stand at the indentation of its key, and `[]` may not.
    return [replace(container, container.type === 'array' ? ` ${empty}` : empty)];
  }
}
