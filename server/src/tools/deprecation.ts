import { member, type Json, type JsonObject } from '../base/json';
import { saysDeprecated } from '../base/words/deprecated';
import type { Toolset } from './toolset';

/** By its description or by a flag. Only a tool as it is written has `fields`. */
export function isDeprecated(tool: { description?: Json; parameters?: Json; fields?: JsonObject }): boolean {
  const { description, parameters, fields } = tool;
  const isMarked = [fields, fields?.annotations, parameters].some((each) => member(each, 'deprecated') === true);
  return isMarked || saysDeprecated(description);
}

export const deprecatedTools = ({ tools }: Toolset): string[] =>
  tools.flatMap(({ spec }) => (isDeprecated(spec) ? spec.name : []));
