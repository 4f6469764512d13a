import { entriesOf, isObject, itemsOf, member, type Json } from '../../base/json';
import type { ToolDefinition } from '../../toolset/definition';
import type { Question } from '../suite';

const ABSENT = { $absent: true };

/** A row's `ground_truth` as expected calls. The names in it are those that a reply uses. */
export function answersOf(groundTruth: Json, category: string, tools: readonly ToolDefinition[]): Question['answers'] {
  if (category.endsWith('irrelevance')) return [[]];
  if (category.endsWith('relevance')) return undefined;
  return [
    itemsOf(groundTruth)
      .flatMap(entriesOf)
      .map(([tool, allowed]) => ({
        tool,
        args: membersOf(allowed, tools.find(({ name }) => name === tool)?.parameters),
      })),
  ];
}

/** `allowed` lists the alternatives for each key. A key that only the doc has may be left out or hold its default. */
function membersOf(allowed: Json, schema: Json | undefined): Record<string, Json> {
  const properties = member(schema, 'properties');
  const listed = entriesOf(allowed).map(([key, options]): [string, Json] => [
    key,
    choiceOf(Array.isArray(options) ? options : [options], member(properties, key)),
  ]);
  const unlisted = entriesOf(properties)
    .filter(([key]) => member(allowed, key) === undefined)
    .map(([key, property]): [string, Json] => {
      const preset = member(property, 'default') ?? null;
      return [key, preset === null ? ABSENT : { $oneOf: [preset, ABSENT] }];
    });
  return Object.fromEntries([...listed, ...unlisted]);
}

function choiceOf(alternatives: Json[], schema: Json | undefined): Json {
  const options = alternatives.filter((each) => each !== '').map((each) => valueOf(each, schema));
  if (options.length < alternatives.length) options.push(ABSENT);
  const [only] = options;
  return options.length === 1 && only !== undefined ? only : { $oneOf: options };
}

function valueOf(alternative: Json, schema: Json | undefined): Json {
  if (Array.isArray(alternative)) return alternative.map((item) => valueOf(item, member(schema, 'items')));
  return isObject(alternative) ? membersOf(alternative, schema) : alternative;
}
