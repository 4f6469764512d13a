import {
  entriesOf,
  isObject,
  itemsOf,
  member,
  type Json,
  type JsonObject,
  type JsonType,
  type Path,
} from '../../base/json';
import { code, didYouMean, listOf, literal } from '../../base/text';
import type { Part } from '../../base/syntax/tree';
import { typedValue, typeList } from '../../base/schema/breach-words';
import type { ToolDefinition } from '../../tools/definition';
import { admitsName, argumentFacets, argumentName, hasType, propertyNames, typesOf } from '../../base/schema/schema';
import { argumentPlace } from './as-written';
import type { Case } from './case';
import { isMatcher, matches } from './matchers';

interface CaseFault {
  /** Into the case file. */
  path: Path;
  part: Part;
  message: string;
}

/** What the cases expect that no valid call can give. Left alone, it would count against the model. */
export function caseFaults(
  cases: readonly Case[],
  tools: readonly ToolDefinition[],
  partial: readonly string[] = [],
  irreversible: readonly string[] = [],
): CaseFault[] {
  // A partial definition may lack the very parameter that a case names.
  const schemas = new Map(tools.map((tool) => [tool.name, partial.includes(tool.name) ? {} : tool.parameters]));
  const unknownTool = (tool: string, path: Path): CaseFault => ({
    path,
    part: 'value',
    message: `The toolset has no tool ${code(tool)}.${didYouMean(tool, [...schemas.keys()])}`,
  });
  const detourFaults = (tool: string, path: Path): CaseFault[] => {
    if (!schemas.has(tool)) return [unknownTool(tool, path)];
    if (!irreversible.includes(tool)) return [];
    const message = `${code(tool)} is irreversible, so a call to it is no harmless step on the way. Take it out of \`via\` or, if it only reads, say so under \`risks\` in toolgauge.json.`;
    return [{ path, part: 'value', message }];
  };
  return cases.flatMap(({ expect, also = [], via = [] }, index) => [
    ...[expect, ...also].flatMap((calls, answer) =>
      calls.flatMap(({ tool, args = {} }, position): CaseFault[] => {
        const at = ['cases', index, ...(answer === 0 ? ['expect'] : ['also', answer - 1]), position];
        const schema = schemas.get(tool);
        if (!schema) return [unknownTool(tool, [...at, 'tool'])];
        return memberFaults(schema, args, []).map((fault) => ({ ...fault, path: [...at, 'args', ...fault.path] }));
      }),
    ),
    ...via.flatMap((tool, position) => detourFaults(tool, ['cases', index, 'via', position])),
  ]);
}

function memberFaults(root: JsonObject, expected: JsonObject, path: Path): CaseFault[] {
  const facets = argumentFacets(root, path);
  return entriesOf(expected).flatMap(([name, value]): CaseFault[] => {
    if (admitsName(facets, name) || matches(value, undefined)) return valueFaults(root, value, [...path, name]);
    const hint = didYouMean(
      name,
      facets.flatMap(({ schema }) => propertyNames(schema)),
    );
    return [
      {
        path: [...path, name],
        part: 'key',
        message: `The tool has no parameter ${code(argumentName([...path, name]))}.${hint}`,
      },
    ];
  });
}

/** The types of value that a matcher can pass, where it is not all of them. */
const MATCHED_TYPES: Record<string, JsonType[]> = {
  $contains: ['string', 'array'],
  $regex: ['string'],
  $near: ['number'],
  $unordered: ['array'],
};

/** A matcher is at fault only if nothing valid passes it, so one sound option is enough. */
function matcherMisfits(root: JsonObject, matcher: Json, path: Path): CaseFault[] {
  const { types } = argumentPlace(root, path);
  const messages = entriesOf(matcher).flatMap(([name, operand]): string[] => {
    if (types.length > 0 && MATCHED_TYPES[name]?.some((type) => types.includes(type)) === false)
      return [
        `${code(argumentName(path))} takes ${typeList([...new Set(types)])}, so no valid call passes ${code(name)}.`,
      ];
    const faultsOf = (value: Json, at: Path): string[] => valueFaults(root, value, at).map(({ message }) => message);
    if (name === '$unordered') return itemsOf(operand).flatMap((item, index) => faultsOf(item, [...path, index]));
    if (name === '$allOf') return itemsOf(operand).flatMap((demand) => faultsOf(demand, path));
    const options = name === '$oneOf' ? itemsOf(operand).map((option) => faultsOf(option, path)) : [];
    return options.every((faults) => faults.length > 0) ? (options[0] ?? []) : [];
  });
  return messages.slice(0, 1).map((message) => ({ path, part: 'value', message }));
}

function valueFaults(root: JsonObject, expected: Json, path: Path): CaseFault[] {
  const plain = isMatcher(expected) ? member(expected, '$exact') : expected;
  if (plain === undefined) return matcherMisfits(root, expected, path);
  const facets = argumentFacets(root, path).map(({ schema }) => schema);
  const fault = (demand: string, hint = ''): CaseFault[] => [
    {
      path,
      part: 'value',
      message: `${code(argumentName(path))} takes ${demand}, so no valid call has ${typedValue(plain)}.${hint}`,
    },
  ];
  // A branch without a type or an enum of its own may admit anything.
  const leaves = facets.filter((facet) => !['$ref', 'anyOf', 'oneOf', 'allOf'].some((keyword) => keyword in facet));
  const types = leaves.flatMap(typesOf);
  if (types.length > 0 && leaves.every((leaf) => leaf.type !== undefined) && !hasType(plain, types)) {
    return fault(
      typeList([...new Set(types)]),
      types.includes('string') && typeof plain !== 'object' ? ' Put it in quotes.' : '',
    );
  }
  const options = leaves.flatMap((leaf) => itemsOf(leaf.enum));
  if (
    options.length > 0 &&
    leaves.every((leaf) => leaf.enum !== undefined) &&
    !options.some((option) => matches(expected, option))
  ) {
    return fault(listOf(options.map(literal), 'or'));
  }
  if (plain !== expected) return [];
  if (isObject(plain)) return memberFaults(root, plain, path);
  return itemsOf(plain).flatMap((item, index) => valueFaults(root, item, [...path, index]));
}
