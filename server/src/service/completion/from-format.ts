import * as z from 'zod';
import { memoize } from '../../base/collections';
import type { JsonObject, Path } from '../../base/json';
import { argumentFacets } from '../../base/schema/schema';
import type { Slot } from './slot';
import { keysOf, valuesOf, type Suggestion } from './suggestion';

const jsonSchemaFor = memoize((format: z.ZodType) => z.toJSONSchema(format, { io: 'input' }) as JsonObject);

export const schemasAt = (root: JsonObject, path: Path): JsonObject[] =>
  argumentFacets(root, path).map(({ schema }) => schema);

/** The values and keys that a schema allows at the `path` of a slot. */
export function suggestFromSchema({ keyIn, valueAt }: Slot, root: JsonObject, path: Path): Suggestion[] {
  const schemas = schemasAt(root, path);
  return [...(valueAt ? valuesOf(schemas) : []), ...(keyIn ? keysOf(schemas) : [])];
}

/** The same for the format of one of our own files. */
export function suggestFromFormat(slot: Slot, format: z.ZodType): Suggestion[] {
  const suggestions = suggestFromSchema(slot, jsonSchemaFor(format), slot.keyIn ?? slot.valueAt ?? []);
  return slot.isBlock ? suggestions.map(asBlock) : suggestions;
}

/** Their lists are written as blocks, so no brackets are opened for them. */
function asBlock(suggestion: Suggestion): Suggestion {
  return 'opens' in suggestion && suggestion.opens === 'array' ? { ...suggestion, opens: 'object' } : suggestion;
}
