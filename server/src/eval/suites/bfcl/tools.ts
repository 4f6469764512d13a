import { entriesOf, isObject, member, type Json, type JsonObject } from '../../../base/json';
import { stringOf } from '../../../models/content';
import type { ToolDefinition } from '../../../tools/definition';
import type { BfclLanguage } from './categories';
import type { BfclFunction } from './data';

const LANGUAGE_NAMES: Record<BfclLanguage, string> = { python: 'Python 3', java: 'Java 8', javascript: 'JavaScript' };

const JSON_TYPES = new Map([
  ...['integer', 'number', 'boolean', 'array', 'object'].map((type) => [type, type] as const),
  ['dict', 'object'],
  ['tuple', 'array'],
  ['float', 'number'],
]);

/** Providers refuse a dot in a tool's name. */
export function underscored(name: string): string {
  return name.replaceAll('.', '_');
}

/** A doc as the model is shown it: it names its language, and takes Java and JavaScript values as source text. */
export function shownDoc(doc: BfclFunction, language: BfclLanguage): BfclFunction {
  const name = LANGUAGE_NAMES[language];
  return {
    ...doc,
    description: described(doc, `This function is written in ${name}.`),
    parameters:
      language === 'python' ? doc.parameters : mapProperties(doc.parameters, (schema) => asSourceText(schema, name)),
  };
}

/** A shown doc as it is sent in native mode. */
export function nativeTool({ name, description, parameters }: BfclFunction): ToolDefinition {
  return {
    name,
    description: stringOf(description),
    parameters: { ...mapProperties(parameters, nativeProperty), type: 'object' },
  };
}

function asSourceText({ items, properties, ...schema }: JsonObject, language: string): JsonObject {
  const type = stringOf(schema.type);
  const itemType = stringOf(member(items, 'type'));
  const value = type === 'any' ? `a ${language} value of any type` : `a ${language} value of type ${type}`;
  const sentences = [
    `Give ${value}, written out in a string.`,
    itemType && `Inside that string, each item is a plain ${itemType}.`,
    properties && `Inside that string, the entries are plain values with this schema: ${JSON.stringify(properties)}`,
  ];
  return { ...schema, type: 'string', description: described(schema, sentences.filter(Boolean).join(' ')) };
}

function nativeProperty(schema: JsonObject): JsonObject {
  const native = nativeSchema(schema);
  if (schema.type !== 'float') return native;
  return { ...native, format: 'float', description: described(schema, 'It is a floating-point number.') };
}

function nativeSchema(schema: JsonObject): JsonObject {
  return {
    ...mapProperties(schema, nativeProperty),
    type: JSON_TYPES.get(stringOf(schema.type)) ?? 'string',
    ...(isObject(schema.items) && { items: nativeSchema(schema.items) }),
  };
}

function mapProperties(schema: JsonObject, change: (property: JsonObject) => JsonObject): JsonObject {
  if (!isObject(schema.properties)) return schema;
  const changed = entriesOf(schema.properties).map(([name, property]): [string, Json] => [
    name,
    isObject(property) ? change(property) : property,
  ]);
  return { ...schema, properties: Object.fromEntries(changed) };
}

function described({ description }: JsonObject, sentence: string): string {
  return `${stringOf(description)} ${sentence}`.trimStart();
}
