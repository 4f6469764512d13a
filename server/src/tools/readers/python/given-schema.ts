import type { PythonEvaluator } from './evaluate';
import type { Framework } from './frameworks';
import { modelSchema, SchemaBuilder } from './schema';
import type { PythonScope } from './scope';
import {
  dict,
  keptAttribute,
  list,
  merge,
  primitiveOf,
  pythonText,
  scalar,
  UNKNOWN_PYTHON,
  without,
  type DictValue,
  type StaticPythonValue,
} from './values';

function mapped(source: DictValue, change: (value: StaticPythonValue, name: string) => StaticPythonValue): DictValue {
  const entries = [...source.entries].map(
    ([name, entry]) => [name, { ...entry, value: change(entry.value, name) }] as const,
  );
  return { ...source, entries: new Map(entries) };
}

function objectOf(properties: DictValue, isRequired: (schema: StaticPythonValue) => boolean | undefined): DictValue {
  const entries = [...properties.entries];
  const required = list(
    entries.filter(([, { value }]) => isRequired(value)).map(([name, { key }]) => scalar(name, key && { value: key })),
    properties.open === true || entries.some(([, { value }]) => isRequired(value) === undefined),
  );
  const origin = properties.origin && { value: properties.origin.value };
  return { ...dict({ type: 'object', properties, required }), origin };
}

/** The schema that an option such as `args_schema` stands for: a model, a JSON Schema, or a type for each name. */
export function givenSchema(
  evaluator: PythonEvaluator,
  given: StaticPythonValue,
  framework: Framework,
  scope: PythonScope | undefined,
): StaticPythonValue {
  if (given.kind !== 'dict') return modelSchema(evaluator, given, framework);
  if (pythonText(keptAttribute(given, 'type')) !== undefined || keptAttribute(given, 'properties')?.kind === 'dict')
    return given;
  if (!framework.mapsTypes || !scope)
    return given.entries.size === 0 && !given.open ? objectOf(given, () => true) : UNKNOWN_PYTHON;
  const builder = new SchemaBuilder(evaluator, framework);
  const properties = mapped(given, (type) => {
    const text = builder.unwrap(type, scope).metadata.find((note) => pythonText(note) !== undefined);
    const schema = builder.schemaOf(type, scope);
    return { ...merge(schema, dict({ description: text })), origin: schema.origin };
  });
  return builder.finish(objectOf({ ...properties, origin: given.origin && { value: given.origin.value } }, () => true));
}

/** The `inputs` of a smolagents tool, of which those that are not `nullable` are required. */
export function inputsSchema(inputs: StaticPythonValue | undefined): StaticPythonValue {
  if (inputs?.kind !== 'dict') return UNKNOWN_PYTHON;
  const typed = (value: StaticPythonValue, name: string): StaticPythonValue => {
    const type = name === 'type' ? pythonText(value) : undefined;
    if (type === 'any') return scalar('string', value.origin && { value: value.origin.value });
    // These pass between steps of the agent's code, and have no form in JSON.
    return type === 'image' || type === 'audio' ? UNKNOWN_PYTHON : value;
  };
  return objectOf(
    mapped(inputs, (input) => (input.kind === 'dict' ? mapped(input, typed) : input)),
    (input) => (input.kind === 'dict' ? !primitiveOf(keptAttribute(input, 'nullable')) : undefined),
  );
}

/** The parameters of a signature for a framework that sends no default, and no null beside a type. */
export function withoutDefaults(schema: DictValue, marksNullable: boolean): DictValue {
  const plain = (property: StaticPythonValue): StaticPythonValue => {
    if (property.kind !== 'dict') return property;
    const branches = keptAttribute(property, 'anyOf');
    const [first, second] = branches?.kind === 'list' ? branches.items : [];
    const isOptional = first?.kind === 'dict' && pythonText(keptAttribute(second, 'type')) === 'null';
    const nullable = (marksNullable && (isOptional || property.entries.has('default'))) || undefined;
    const typed = isOptional ? merge(first, without(property, 'anyOf')) : property;
    return { ...merge(without(typed, 'default'), dict({ nullable })), origin: property.origin };
  };
  return mapped(schema, (value, key) => (key === 'properties' && value.kind === 'dict' ? mapped(value, plain) : value));
}
