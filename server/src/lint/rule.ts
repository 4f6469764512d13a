import type { JsonObject } from '../base/json';
import type { Suppression } from '../config/config';
import type { Risk, Target } from '../config/names';
import type { Edit } from '../base/syntax/edit';
import type { Part } from '../base/syntax/tree';
import type { SchemaNode } from '../base/schema/schema';
import type { Tool, ToolPath, ToolSpec } from '../tools/toolset';
import type { Profiles } from './providers/profiles';

export type Severity = 'error' | 'warning' | 'info' | 'hint';

/** Findings are cached by the identity of this object. */
export interface LintSettings {
  /** Empty for the target that each envelope implies. */
  targets: readonly Target[];
  levels: ReadonlyMap<string, Severity | 'off'>;
  suppressions: readonly (Suppression & { coversFile?: (path: string) => boolean })[];
  risks: ReadonlyMap<string, Risk>;
}

export interface Fix {
  title: string;
  /** Their paths are `ToolPath`s. */
  edits: Edit[];
  /** Only such a fix is applied by fix-all and `--fix`. Any other is a suggestion. */
  keepsMeaning?: boolean;
}

/** A rule names a place in a tool; the engine finds its range. */
export interface Report {
  path: ToolPath;
  part?: Part;
  message: string;
  /** Where this instance weighs more or less than the rule's others. */
  severity?: Severity;
  fixes?: Fix[];
}

export interface ToolsetReport extends Report {
  /** Absent when it is about the list as a whole; `path` is then empty. */
  tool?: Tool;
  related?: { tool: Tool; path: ToolPath; message: string };
}

/** What a rule may know of one tool. Its reports are cached for as long as the tool's text stays the same. */
export interface ToolContext {
  spec: ToolSpec;
  /** The input schema as JSON Schema; `{}` when there is none. */
  schema: JsonObject;
  /** Its subschemas, the root first. */
  nodes: readonly SchemaNode[];
  /** Whose limits it is held to. */
  profiles: Profiles;
  /** Its side effect, where the config states it. */
  configuredRisk: Risk | undefined;
}

export interface Rule {
  id: string;
  severity: Severity;
  /** One sentence on what it reports. */
  summary: string;
  checkTool?(context: ToolContext): Iterable<Report>;
  /**
   * `tools` are offered together, and `known` has the package's other tools too. It runs on every edit, so keep what it
   * needs of each tool by `memoize` on its spec.
   */
  checkToolset?(tools: readonly Tool[], settings: LintSettings, known: readonly Tool[]): Iterable<ToolsetReport>;
  /** An MCP server's instructions, with every tool that they may speak of. */
  checkInstructions?(text: string, settings: LintSettings, known: readonly Tool[]): Iterable<Report>;
}

/** The path of a subschema, or of a keyword in it. */
export function at(node: Pick<SchemaNode, 'path'>, ...keys: (string | number)[]): ToolPath {
  return ['parameters', ...node.path, ...keys];
}
