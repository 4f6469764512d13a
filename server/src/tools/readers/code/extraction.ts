import type { Node } from '@vscode/tree-sitter-wasm';
import type { Json, JsonObject } from '../../../base/json';
import type { TextEdit } from '../../../base/syntax/edit';
import type { SourceFile, Span } from '../../../base/syntax/source';
import type { EnvelopeId } from '../../envelopes';
import type { HandlerFacts } from '../handlers/facts';

export interface Token extends Span {
  source: SourceFile;
}

/** Where a value of a tool is written in code. It outlives the syntax tree, so it must hold no node. */
export interface Origin {
  /** The expression that gives the value, or the most telling token of it. */
  value: Token;
  /** The name that it stands under, such as a parameter's. */
  key?: Token;
  /** Changes to `value.source` that give it another value. Absent or undefined where that is not safe. */
  set?(value: Json): TextEdit[] | undefined;
  /** Changes to `value.source` that give this object a member that it lacks, such as a description. */
  add?(key: string, value: Json): TextEdit[] | undefined;
}

/** A tool as its code would produce it, as far as that can be told without running it. */
export interface ExtractedTool {
  /** Whose limits apply. `mcp` also stands for frameworks that serve any provider. */
  envelope: EnvelopeId;
  /** `name`, `description` and `parameters`, whatever the envelope calls them, and `title`, `annotations`, `strict` or a native field. */
  fields: JsonObject;
  /** The call, object or decorated function that makes it a tool, in the file that was asked for. */
  whole: Token;
  /** By JSON Pointer into `fields`. A value without an entry is placed at its nearest parent that has one. The empty pointer is the definition, where another place registers it. */
  origins: Map<string, Origin>;
  /**
   * JSON Pointers into `fields`, to values that are absent or incomplete because they could not be resolved. An
   * object that may have further members has the pointer of a member named `*`.
   */
  unknown: string[];
  /** What its code does with its arguments, where that code was found. */
  handler?: HandlerFacts;
}

export interface CodeContext {
  /** The root of a file's syntax tree, valid until the extractor returns. Its indexes are offsets into the text. */
  parse(source: SourceFile): Node;
  /** A file that an import may lead to, as the user sees it. Undefined if it is not there or cannot be read. */
  load(path: string): SourceFile | undefined;
}

export type Extractor = (source: SourceFile, context: CodeContext) => ExtractedTool[];

/** A tool whose name is known only when the code runs. Nothing can be said of it but that it is there. */
export function unnamedTool(whole: Token): ExtractedTool {
  return { envelope: 'mcp', fields: {}, whole, origins: new Map(), unknown: ['/name'] };
}

/** Whether a tool is the definition in `unnamed`, under a key that is written elsewhere. */
export function givesNameTo({ origins, whole }: Pick<ExtractedTool, 'origins' | 'whole'>, unnamed: Token): boolean {
  const isWithin = (token: Token | undefined): boolean =>
    token?.source.path === unnamed.source.path &&
    token.offset >= unnamed.offset &&
    token.offset < unnamed.offset + unnamed.length;
  return !isWithin(whole) && ['', '/description', '/parameters'].some((part) => isWithin(origins.get(part)?.value));
}
