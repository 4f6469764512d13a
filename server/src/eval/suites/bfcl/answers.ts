import { entriesOf, isObject, itemsOf, member, valueAt, type Json } from '../../../base/json';
import { code } from '../../../base/text';
import type { ToolDefinition } from '../../../tools/definition';
import { ABSENT } from '../close';
import type { Question, SuiteCall } from '../suite';
import { reread } from './reread';

const REREADERS = new Map<string, SuiteCall['reread']>([
  ['simple_java', (problem) => reread(problem, 'Java')],
  ['simple_javascript', (problem) => reread(problem, 'JavaScript')],
]);

/** A row's `ground_truth` as expected calls. The names in it are those that a reply uses. */
export function bfclAnswers(
  groundTruth: Json,
  category: string,
  tools: readonly ToolDefinition[],
): Question['answers'] {
  if (category.endsWith('irrelevance')) return [[]];
  if (category.endsWith('relevance')) return undefined;
  return [
    itemsOf(groundTruth)
      .flatMap(entriesOf)
      .map(([tool, allowed]) => ({
        tool,
        args: membersOf(allowed, tools.find(({ name }) => name === tool)?.parameters),
        reread: REREADERS.get(category),
        flaw: flawOf(allowed),
      })),
  ];
}

function flawOf(allowed: Json): string | undefined {
  const [name] = entriesOf(allowed).find(([, options]) => Array.isArray(options) && options.length === 0) ?? [];
  return name && `The official answer allows no value at all for ${code(name)}.`;
}

/** `allowed` lists the alternatives for each key. */
function membersOf(allowed: Json, schema: Json | undefined): Record<string, Json> {
  return Object.fromEntries(
    entriesOf(allowed).map(([key, options]) => [
      key,
      choiceOf(Array.isArray(options) ? options : [options], valueAt(schema, ['properties', key])),
    ]),
  );
}

/** The alternative `""` lets an argument be left out, or be empty where its doc allows that. */
function choiceOf(alternatives: Json[], schema: Json | undefined): Json {
  const options = alternatives.filter((each) => each !== '').map((each) => valueOf(each, schema));
  if (options.length < alternatives.length || options.length === 0) {
    const type = member(schema, 'type') ?? 'string';
    if (type === 'string' && member(schema, 'enum') === undefined) options.push('');
    if (type === 'array' && !options.some((each) => Array.isArray(each) && each.length === 0)) options.push([]);
    options.push(ABSENT);
  }
  const [only] = options;
  return options.length === 1 && only !== undefined ? only : { $oneOf: options };
}

function valueOf(alternative: Json, schema: Json | undefined): Json {
  if (Array.isArray(alternative)) return alternative.map((item) => valueOf(item, member(schema, 'items')));
  return isObject(alternative) ? membersOf(alternative, schema) : alternative;
}
