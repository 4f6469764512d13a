import { createHash } from 'node:crypto';
import { canonical } from '../../base/json';
import type { ToolDefinition } from '../../tools/definition';
import type { Ambiguity } from './case';

/** Stands for the definitions that an ambiguity concerns, as they are now. */
export function digestOfAmbiguous(
  { tool, sibling }: Pick<Ambiguity, 'tool' | 'sibling'>,
  tools: readonly ToolDefinition[],
): string {
  const concerned = [tool, sibling].map((name) => {
    const { description, parameters } = tools.find((each) => each.name === name) ?? {};
    return [description, parameters];
  });
  return createHash('sha256').update(canonical(concerned)).digest('hex').slice(0, 12);
}

/** Those whose definitions have not been edited since. */
export function standingAmbiguities(found: readonly Ambiguity[], tools: readonly ToolDefinition[]): Ambiguity[] {
  return found.filter((each) => each.digest === digestOfAmbiguous(each, tools));
}
