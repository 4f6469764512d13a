import type { JsonObject } from '../base/json';
import type { Part } from '../syntax/tree';
import type { SchemaNode } from '../toolset/schema';
import type { Tool, ToolPath, ToolSpec } from '../toolset/toolset';

export type Severity = 'error' | 'warning' | 'info' | 'hint';

/** A rule names a place in a tool; the engine finds its range. */
export interface Report {
  path: ToolPath;
  part?: Part;
  message: string;
  /** Where this instance weighs more or less than the rule's others. */
  severity?: Severity;
}

export interface ToolsetReport extends Report {
  tool: Tool;
  related?: { tool: Tool; path: ToolPath; message: string };
}

/** What a rule may know of one tool. Its reports are cached for as long as the tool's text stays the same. */
export interface ToolContext {
  spec: ToolSpec;
  /** The input schema as JSON Schema; `{}` when there is none. */
  schema: JsonObject;
  /** Its subschemas, the root first. */
  nodes: readonly SchemaNode[];
}

export interface Rule {
  id: string;
  severity: Severity;
  checkTool?(context: ToolContext): Iterable<Report>;
  /** `tools` are offered together. */
  checkToolset?(tools: readonly Tool[]): Iterable<ToolsetReport>;
}

/** The path of a subschema, or of a keyword in it. */
export function at(node: Pick<SchemaNode, 'path'>, ...keys: (string | number)[]): ToolPath {
  return ['parameters', ...node.path, ...keys];
}
