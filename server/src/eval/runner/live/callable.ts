import { groupBy } from '../../../base/collections';
import { isObject, nestsDeeper, type Json, type JsonObject } from '../../../base/json';
import { validatorFor } from '../../../base/schema/validator';
import { MAX_NESTING } from '../../../base/syntax/tree';
import type { Risk } from '../../../config/names';
import { listingOf, listingUri } from '../../../tools/mcp/listing';
import { isDeclaredReadOnly } from '../../../tools/side-effects/declared';
import type { ToolSpec } from '../../../tools/toolset';
import type { LiveMode } from '../../conversation/live';

export interface Permission {
  mode: LiveMode;
  /** What `risks` in the config says. */
  risks: ReadonlyMap<string, Risk>;
  /** No tool beyond these is called, whatever the server lists. */
  among: readonly string[];
}

export const specsOf = (listed: readonly Json[]): ToolSpec[] =>
  listingOf(listingUri('live'), { tools: listed }).tools.map(({ spec }) => spec);

/** The tools of a server's own listing that may be called, by name. Of namesakes, each must be. */
export function callableAmong(listed: readonly ToolSpec[], { mode, risks, among }: Permission): Map<string, ToolSpec> {
  const names = new Set(among);
  const mayCall = (spec: ToolSpec): boolean =>
    names.has(spec.name) && (mode === 'all' || isDeclaredReadOnly(spec, risks.get(spec.name)));
  const groups = [...groupBy(listed, ({ name }) => name).values()].filter((namesakes) => namesakes.every(mayCall));
  return new Map(groups.flatMap(([first]) => (first ? [[first.name, first] as const] : [])));
}

/** Throws `UnusableSchema` or `TooSlow` where that cannot be told. */
export function admits({ parameters = {} }: ToolSpec, args: JsonObject): boolean {
  if (!isObject(parameters) || !isObject(args) || nestsDeeper(args, MAX_NESTING)) return false;
  return validatorFor(parameters).breaches(args).length === 0;
}
