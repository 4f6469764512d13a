import { basename } from 'node:path';
import { groupBy } from '../base/collections';
import { isObject, valueAt, type Json, type JsonObject, type Path } from '../base/json';
import { listOf, plural } from '../base/text';
import type { SourceFile } from '../base/syntax/source';
import type { SyntaxNode, SyntaxProblem } from '../base/syntax/tree';
import { givesNameTo, type ExtractedTool, type Token } from './readers/code/extraction';
import type { NativeFields } from './definition';
import type { Envelope } from './envelopes';
import type { Instructions } from './instructions';
import type { Wiring } from './together/wiring';

/** What a tool says, apart from where. It keeps its identity while its text is unchanged, so work on it can be cached. */
export interface ToolSpec {
  envelope: Envelope;
  /** Empty when it is missing or not text. */
  name: string;
  description: string | undefined;
  /** The input schema as written, valid or not. */
  parameters: Json | undefined;
  /** Where the input schema is in `fields`. */
  schemaPath: Path;
  /** The list's entry, as written. */
  entry: JsonObject;
  /** The object that holds the name, with all its keys as written. */
  fields: JsonObject;
  /** The Responses namespace that it stands in. */
  namespace?: NativeFields['namespace'];
  /** What could not be read from its code, as `ToolPath`s. A last step of `*` stands for further members. */
  unknown?: readonly Path[];
}

/** Where the parts of a tool are written, when that is in code. */
export type CodeOrigins = Pick<ExtractedTool, 'origins' | 'whole' | 'handler'>;

/** The list that a tool stands in. For code, that is its file. */
export interface ToolList {
  source: SourceFile;
  root: SyntaxNode;
  path: Path;
}

export interface Tool {
  spec: ToolSpec;
  list: ToolList;
  /** The tool's entry, and the way to it from the root of its file. */
  node: SyntaxNode;
  path: Path;
  /** It has a syntax error, so its spec holds only what could be read. It is not linted. */
  broken?: boolean;
  /** Set for a tool in code, whose `node` is only its extent. */
  code?: CodeOrigins;
  /** Where a search found the parts of a listed tool in source. They are shown there, and never edited. */
  found?: CodeOrigins;
}

/** The tools of one file. */
export interface ToolFile {
  source: SourceFile;
  tools: Tool[];
  problems: SyntaxProblem[];
  /** Where its code defines further tools, under names that it computes. */
  unnamed?: Token[];
  /** The names of the built-in tools that code lists beside its own. */
  builtIn?: string[];
  /** How its code passes tools around. */
  wiring?: Wiring;
  /** Of each server that it makes or lists. The tools may be in other files. */
  instructions?: Instructions[];
}

/** Whether a file has tools, be they readable or not. */
export function hasTools({ tools, problems, unnamed = [] }: ToolFile): boolean {
  return tools.length + problems.length + unnamed.length > 0;
}

/** Whether a file has a part in a toolset. */
export function isToolFile(file: ToolFile): boolean {
  return hasTools(file) || file.instructions !== undefined;
}

/** The first line of each tool to which none of the files gives a name. */
export function unnamedIn(files: readonly ToolFile[]): Token[] {
  const named = files.flatMap(({ tools }) => tools.flatMap(({ code }) => code ?? []));
  return files
    .flatMap(({ unnamed = [] }) => unnamed)
    .filter((whole) => !named.some((tool) => givesNameTo(tool, whole)))
    .map(firstLineOf);
}

function firstLineOf({ source, offset, length }: Token): Token {
  return { source, offset, length: source.text.slice(offset, offset + length).search(/[\r\n]|$/) };
}

/**
 * Code may define a tool in one file and register it in others. It is then one tool, and belongs where its name is.
 * This gives that tool for each sighting of it.
 */
export function sightingsOf(files: readonly ToolFile[]): Map<Tool, Tool> {
  const sightings = groupBy(
    files.flatMap((file) => file.tools),
    (tool) => {
      const name = tool.code?.origins.get('/name')?.value;
      return name ? JSON.stringify([name.source.path, name.offset, tool.spec.name]) : tool;
    },
  );
  const isAtHome = ({ code, list }: Tool): boolean =>
    code?.origins.get('/name')?.value.source.path === list.source.path;
  return new Map(
    [...sightings.values()].flatMap((same) => {
      const own = same.find(isAtHome) ?? same[0];
      return same.map((tool) => [tool, own ?? tool]);
    }),
  );
}

export function toolsIn(files: readonly ToolFile[]): Tool[] {
  return files.some(({ tools }) => tools[0]?.code)
    ? [...new Set(sightingsOf(files).values())]
    : files.flatMap(({ tools }) => tools);
}

export interface Toolset {
  name: string;
  files: ToolFile[];
  tools: Tool[];
  /** Where a server gave the definitions: for each tool that is in code too, a digest of what the code says. */
  inCode?: Record<string, string>;
  /** Where it has further tools, whose names could not be read. */
  unnamed?: Token[];
  /** The files that were given for it and hold no function tool. */
  otherFiles?: SourceFile[];
  instructions?: Instructions[];
}

/**
 * A place in a tool, whatever its envelope. It starts with `name`, `description`, `parameters` or another of the
 * tool's fields; the empty path is the tool itself. `['handler', n]` is one of the places in its code's `HandlerFacts`.
 */
export type ToolPath = Path;

export function specOf(entry: JsonObject, envelope: Envelope): ToolSpec {
  const body = valueAt(entry, envelope.body);
  const fields = isObject(body) ? body : {};
  const description = fields[envelope.descriptionKey];
  const schemaPath =
    envelope.schemaPaths.find((path) => valueAt(fields, path) !== undefined) ?? envelope.schemaPaths[0];
  return {
    envelope,
    name: typeof fields.name === 'string' ? fields.name : '',
    description: typeof description === 'string' ? description : undefined,
    parameters: valueAt(fields, schemaPath) ?? undefined,
    schemaPath,
    entry,
    fields,
  };
}

/** The names of the tools that could not be read whole from their code, and words for those without one. */
export function partialTools({ tools, unnamed = [] }: Toolset): string[] {
  const named = tools.filter(({ spec }) => spec.unknown).map(({ spec }) => spec.name);
  if (unnamed.length === 0) return named;
  const places = unnamed.map((each) => `${basename(each.source.path)}:${each.source.rangeOf(each).start.line + 1}`);
  return [...named, `${plural(unnamed.length, 'tool')} with a computed name (left out, at ${listOf(places)})`];
}
