import { entriesOf, isObject, type Json } from '../../../base/json';
import type { ExpectedCall } from '../../cases/case';
import { isMatcher } from '../../cases/matchers';
import type { ToolDefinition } from '../../../tools/definition';
import { plainSchema } from '../schema';
import type { Question } from '../suite';
import { isSpecialCategory } from './categories';
import { alternativesOf, type AcebenchRow } from './data';
import { withoutSuffix } from './normal';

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
    args: expectedMembers(args),
  });
  const [first = [], ...others] = alternativesOf<Json>(groundTruth).map((answer) => entriesOf(answer).map(callOf));
  return [first, ...others];
}

function expectedMembers(value: Json): Record<string, Json> {
  return Object.fromEntries(entriesOf(value).map(([key, each]) => [key, expectedValue(each)]));
}

/** Data whose keys begin with `$` must not be taken for a matcher. */
function expectedValue(value: Json): Json {
  if (Array.isArray(value)) return value.map(expectedValue);
  if (!isObject(value)) return value;
  return isMatcher(value) ? { $exact: value } : expectedMembers(value);
}
