import { entriesOf, itemsOf, type Json } from '../../../base/json';
import { stringOf } from '../../../models/content';

/** What the official checker looks for, letter for letter and in both languages. */
export const PHRASES = {
  special_incomplete: 'Missing necessary parameters',
  special_error_param: 'There is incorrect value',
  special_irrelevant: 'the limitations of the function',
};

/** The official error type of a reply to a Special row, or null. */
export function checkSpecial(text: string, groundTruth: Json, category: string): string | null {
  if (!text.includes(PHRASES[category as keyof typeof PHRASES])) return 'error_detection';
  // The tool that lacks parameters must be named; the parameter that has a bad value need not be.
  const details = entriesOf(groundTruth).flatMap(([name, values]) => [
    ...(category === 'special_incomplete' ? [name] : []),
    ...itemsOf(values).map(stringOf),
  ]);
  return details.every((detail) => text.includes(detail)) ? null : 'error_correction';
}
