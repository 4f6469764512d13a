import { memoize } from '../../base/collections';
import type { JsonObject } from '../../base/json';
import { jsonSchemaOf } from '../../tools/portable';
import {
  facetsOf,
  memberFacets,
  propertyNames,
  requiredNames,
  typesOf,
  walkSchema,
  type SchemaNode,
} from '../../base/schema/schema';
import type { ToolPath, ToolSpec } from '../../tools/toolset';
import { at } from '../rule';
import { isKnownLanguage, proseOf } from '../../base/words/prose';
import { splitName } from '../../base/words/words';

/** A property at any depth, as the wording rules see it. */
export interface Parameter {
  node: SchemaNode;
  name: string;
  /** The words of its name, as written. */
  words: readonly string[];
  text: string;
  /** Its schema, and what its references and branches lead to. */
  facets: JsonObject[];
  /** The same of its items. */
  items: JsonObject[];
  /** Without `null`. */
  types: string[];
}

/** Properties under these keywords restrict a parameter that is declared elsewhere. */
const CONDITIONS = new Set(['if', 'then', 'else', 'not', 'dependentSchemas', 'dependencies', 'contains']);

function isInCondition(node: SchemaNode | undefined): boolean {
  for (; node; node = node.parent) if (CONDITIONS.has(node.keyword ?? '')) return true;
  return false;
}

export const parametersOf = memoize((spec: ToolSpec): Parameter[] => {
  const root = jsonSchemaOf(spec) ?? {};
  const parameters: Parameter[] = [];
  for (const node of walkSchema(root)) {
    const { name, schema } = node;
    if (name === undefined || isInCondition(node)) continue;
    const isPlain = !(schema.$ref ?? schema.anyOf ?? schema.oneOf ?? schema.allOf);
    const located = isPlain ? [node] : facetsOf(root, node);
    const facets = located.map((facet) => facet.schema);
    const types = (isPlain ? typesOf(schema) : facets.flatMap(typesOf)).filter((type) => type !== 'null');
    const items = types.includes('array') ? memberFacets(root, located, 0).map((facet) => facet.schema) : [];
    parameters.push({ node, name, words: splitName(name), text: proseOf(schema.description), facets, items, types });
  }
  return parameters;
});

export const isNumeric = ({ types }: Parameter): boolean =>
  types.length > 0 && types.every((type) => type === 'number' || type === 'integer');

/** Whether any of its facets has any of these keywords. */
export const hasKeyword = ({ facets }: Parameter, ...keywords: string[]): boolean =>
  facets.some((facet) => keywords.some((keyword) => facet[keyword] !== undefined));

export const isRequired = ({ node, name }: Parameter): boolean =>
  requiredNames(node.parent?.schema ?? {}).includes(name);

/** Whether it is an object, or a list of them, whose keys the schema does not give. */
export function isFreeForm({ facets, items }: Parameter): boolean {
  const all = [...facets, ...items];
  return all.some((each) => typesOf(each).includes('object') && propertyNames(each).length === 0);
}

/** Whether the schema shows by itself what a value looks like. */
export const showsForm = (parameter: Parameter): boolean =>
  hasKeyword(parameter, 'enum', 'const', 'pattern', 'examples', 'example');

/** A description of a tool or of one of its parameters. */
export interface Passage {
  text: string;
  path: ToolPath;
  parameter?: Parameter;
}

export const passagesOf = memoize((spec: ToolSpec): Passage[] =>
  [
    { text: proseOf(spec.description), path: ['description'] },
    ...parametersOf(spec).map((parameter) => ({
      text: parameter.text,
      path: at(parameter.node, 'description'),
      parameter,
    })),
  ].filter(({ text }) => text !== ''),
);

/** A parameter's few words seldom show their language; the tool's text as a whole does. */
export const isInKnownLanguage = memoize((spec: ToolSpec): boolean =>
  isKnownLanguage(
    passagesOf(spec)
      .slice(0, 10)
      .map(({ text }) => text.slice(0, 300))
      .join('\n'),
  ),
);

/** Every name and enum value in a tool's schema. */
export const vocabularyOf = memoize((spec: ToolSpec): Set<string> => {
  const words = new Set<string>();
  for (const { name, schema } of walkSchema(jsonSchemaOf(spec) ?? {})) {
    if (name !== undefined) words.add(name);
    if (typeof schema.const === 'string') words.add(schema.const);
    if (Array.isArray(schema.enum)) for (const value of schema.enum) if (typeof value === 'string') words.add(value);
  }
  return words;
});
