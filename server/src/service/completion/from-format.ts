import * as z from 'zod';
import { memoize } from '../../base/collections';
import type { JsonObject } from '../../base/json';
import { argumentFacets } from '../../base/schema/schema';
import type { Slot } from './slot';
import { keysOf, valuesOf, type Suggestion } from './suggestion';

const jsonSchemaFor = memoize((format: z.ZodType) => z.toJSONSchema(format, { io: 'input' }) as JsonObject);

/** The keys and values that the format of one of our own files allows in a slot. */
export function suggestFromFormat({ keyIn, valueAt, isBlock }: Slot, format: z.ZodType): Suggestion[] {
  const schemas = argumentFacets(jsonSchemaFor(format), keyIn ?? valueAt ?? []).map(({ schema }) => schema);
  return [
    ...(valueAt ? valuesOf(schemas) : []),
    ...(keyIn ? keysOf(schemas).map((key) => (isBlock ? asBlock(key) : key)) : []),
  ];
}

/** Their lists are written as blocks, so no brackets are opened for them. */
function asBlock(suggestion: Suggestion): Suggestion {
  return 'opens' in suggestion && suggestion.opens === 'array' ? { ...suggestion, opens: 'object' } : suggestion;
}
