import type { JsonObject } from '../../base/json';
import type { SchemaNode } from '../../base/schema/schema';
import type { Tool, ToolSpec } from '../../tools/toolset';
import type { Report, Severity } from '../rule';
import type { Profile } from './profiles';

export type LimitRule =
  | 'provider-name'
  | 'provider-envelope'
  | 'provider-schema'
  | 'strict-schema'
  | 'provider-limit'
  | 'implicit-strict'
  | 'description-cut'
  | 'host-quirk';

/**
 * With a `cure`, `message` names the offending thing, and the finding reads "<message> is rejected by <providers>.
 * <cure>". Without one, `message` is the whole finding.
 */
export interface LimitViolation extends Report {
  cure?: string;
  /** Set by a check of a list, when one tool is at fault. */
  tool?: Tool;
}

/** A tool with its input schema as it is written, since that is what a provider gets. */
export interface WrittenTool {
  spec: ToolSpec;
  /** Undefined when there is no schema. */
  root: JsonObject | undefined;
  nodes: readonly SchemaNode[];
}

export type ToolCheck = (tool: WrittenTool) => Iterable<LimitViolation>;
export type TextCheck = (text: string) => Iterable<Report>;
export type ListCheck = (tools: readonly Tool[]) => Iterable<LimitViolation>;

export interface ProviderLimit<Source extends string = string> {
  rule: LimitRule;
  profiles: readonly Profile[];
  source: Source;
  /** Default: the rule's. */
  severity?: Severity;
  tool?: ToolCheck;
  list?: ListCheck;
  instructions?: TextCheck;
}

/** A check of each subschema on its own. */
export function eachNode(
  check: (node: SchemaNode, tool: WrittenTool) => LimitViolation | false | undefined,
): ToolCheck {
  return (tool) => {
    const violations: LimitViolation[] = [];
    for (const node of tool.nodes) {
      const violation = check(node, tool);
      if (violation) violations.push(violation);
    }
    return violations;
  };
}
