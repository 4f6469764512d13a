import { entriesOf, isObject, type Json } from '../../../base/json';
import type { ExpectedCall } from '../../cases/case';
import type { ToolDefinition } from '../../../tools/definition';
import { plainSchema } from '../schema';
import type { Question } from '../suite';
import { isSpecialCategory } from './categories';
import { alternativesOf, type AcebenchRow } from './data';
import { withoutSuffix } from './normal';
import { escapedValue } from '../../verdicts/case-from-call';

export function acebenchTools({ docs }: AcebenchRow): ToolDefinition[] {
  // Where a name repeats, the official checker reads the first.
  const distinct = docs.filter((doc) => docs.find(({ name }) => name === doc.name) === doc);
  return distinct.map((doc) => ({
    name: doc.name,
    ...(typeof doc.description === 'string' && { description: doc.description }),
    parameters: plainSchema([doc.parameters, doc.arguments, doc._arguments].find(isObject) ?? {}),
  }));
}

/** The official answers, for the strict verdict: every value counts. */
export function acebenchAnswers({ entry, groundTruth, docs }: AcebenchRow): Question['answers'] {
  if (isSpecialCategory(entry.category)) return [[]];
  const callOf = ([key, args]: [string, Json]): ExpectedCall => ({
    tool: docs.some((doc) => doc.name === key) ? key : withoutSuffix(key),
    args: Object.fromEntries(entriesOf(args).map(([name, value]) => [name, escapedValue(value)])),
  });
  const [first = [], ...others] = alternativesOf<Json>(groundTruth).map((answer) => entriesOf(answer).map(callOf));
  return [first, ...others];
}
