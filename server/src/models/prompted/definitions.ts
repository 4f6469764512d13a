import { entriesOf, isObject, itemsOf, type Json, type JsonObject } from '../../base/json';
import { pythonLiteral } from '../../base/python/literal';
import type { ToolDefinition } from '../../tools/definition';
import { declares, hasType, requiredNames } from '../../base/schema/schema';
import type { PromptStyle } from '../model';
import { spacedJson } from './format';
import { pythonName } from './python-reply';
import { xmlAttribute, escapeXml } from './xml-text';

/** The tools as text. What a format has no notation for is kept as JSON Schema, so that none loses any meaning. */
export const DEFINITION_FORMATS: Record<PromptStyle['definitions'], (tools: readonly ToolDefinition[]) => string> = {
  json: (tools) =>
    spacedJson(
      tools.map(({ name, description, parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      })),
    ),
  xml: (tools) => `\n${tools.flatMap(xmlTool).join('\n')}\n`,
  python: (tools) => `\n${tools.map(pythonTool).join('\n\n')}\n`,
};

/** A schema, split into the parts that XML and Python can spell, and the rest. */
interface Outline {
  type?: string;
  description?: string;
  properties: { name: string; isRequired: boolean; outline: Outline }[];
  items?: Outline;
  rest: JsonObject;
}

function outlineOf(schema: Json): Outline {
  if (!isObject(schema)) return { properties: [], rest: schema === true ? {} : { not: {} } };
  const { type, description, properties, items } = schema;
  const required = requiredNames(schema);
  const spelt = {
    type: typeof type === 'string' ? type : undefined,
    description: typeof description === 'string' ? description : undefined,
    properties: entriesOf(properties).map(([name, each]) => ({
      name,
      isRequired: required.includes(name),
      outline: outlineOf(each),
    })),
    items: isObject(items) ? outlineOf(items) : undefined,
  };
  const isSpelt: Record<string, boolean> = {
    type: spelt.type !== undefined,
    description: spelt.description !== undefined,
    properties: isObject(properties),
    items: spelt.items !== undefined,
    required: Array.isArray(schema.required) && required.every((name) => declares(schema, name)),
  };
  return { ...spelt, rest: Object.fromEntries(entriesOf(schema).filter(([keyword]) => isSpelt[keyword] !== true)) };
}

function xmlTool({ name, description, parameters }: ToolDefinition): string[] {
  return element('tool', xmlAttribute('name', name), [
    ...xmlDescription(description),
    ...xmlSchema('parameters', '', outlineOf(parameters)),
  ]);
}

function xmlSchema(tag: string, attributes: string, { type, description, properties, items, rest }: Outline): string[] {
  return element(tag, attributes + (type === undefined ? '' : xmlAttribute('type', type)), [
    ...xmlDescription(description),
    ...properties.flatMap(({ name, isRequired, outline }) =>
      xmlSchema('parameter', xmlAttribute('name', name) + xmlAttribute('required', String(isRequired)), outline),
    ),
    ...(items ? xmlSchema('items', '', items) : []),
    ...entriesOf(rest).map(
      ([keyword, value]) => `<keyword${xmlAttribute('name', keyword)}>${escapeXml(spacedJson(value))}</keyword>`,
    ),
  ]);
}

function xmlDescription(text: string | undefined): string[] {
  return text ? [`<description>${escapeXml(text)}</description>`] : [];
}

function element(tag: string, attributes: string, children: string[]): string[] {
  if (children.length === 0) return [`<${tag}${attributes}/>`];
  return [`<${tag}${attributes}>`, ...children.map((child) => `  ${child}`), `</${tag}>`];
}

const PYTHON_TYPES = new Map([
  ['string', 'str'],
  ['integer', 'int'],
  ['number', 'float'],
  ['boolean', 'bool'],
  ['array', 'list'],
  ['object', 'dict'],
  ['null', 'None'],
]);

function pythonTool({ name, description, parameters }: ToolDefinition): string {
  const root = outlineOf(parameters);
  const signature = root.properties.map(({ name, isRequired, outline }) => {
    const { default: fallback } = outline.rest;
    const value = isRequired ? '' : ` = ${fallback === undefined ? '...' : pythonLiteral(fallback)}`;
    return `${pythonName(name)}: ${annotation(outline)}${value}`;
  });
  const args = pythonMembers(root);
  const docstring = [description, pythonNotes(root), args.length > 0 && ['Args:', ...args].join('\n')].filter(Boolean);
  return [
    `def ${pythonName(name)}(${signature.length > 0 ? ['*', ...signature].join(', ') : ''}):`,
    indent(`"""${docstring.join('\n\n').replaceAll('"""', '\\"\\"\\"')}\n"""`),
  ].join('\n');
}

function pythonMembers({ properties, items }: Outline): string[] {
  const entry = (label: string, outline: Outline): string =>
    indent([`${label}: ${pythonNotes(outline)}`.trimEnd(), ...pythonMembers(outline)].join('\n'));
  return [
    ...properties.map(({ name, isRequired, outline }) =>
      entry(`${pythonName(name)} (${annotation(outline)}, ${isRequired ? 'required' : 'optional'})`, outline),
    ),
    ...(items ? [entry(`Each item (${annotation(items)})`, items)] : []),
  ];
}

function pythonNotes({ description, rest }: Outline): string {
  const schema = Object.keys(rest).length > 0 && `JSON Schema: ${spacedJson(rest)}`;
  return [description, schema].filter(Boolean).join(' ');
}

function annotation({ type, items, rest }: Outline): string {
  const options = itemsOf(rest.enum);
  if (options.length > 0 && options.every((option) => type === undefined || hasType(option, [type])))
    return `Literal${pythonLiteral(options)}`;
  const branches = [...itemsOf(rest.anyOf ?? rest.oneOf), ...itemsOf(rest.type).map((each) => ({ type: each }))];
  if (type === undefined && branches.length > 0)
    return [...new Set(branches.map(outlineOf).map(annotation))].join(' | ');
  const name = type === undefined ? 'Any' : (PYTHON_TYPES.get(type) ?? type);
  return items && name === 'list' ? `list[${annotation(items)}]` : name;
}

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '    ');
}
