import { entriesOf, isObject, itemsOf, type Json, type JsonObject } from '../../base/json';

/** llama.cpp refuses a grammar that counts much further than this. */
const MAX_COUNT = 500;

const ANY_JSON = String.raw`
value ::= object | array | string | number | boolean | null
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
array ::= "[" (value (", " value)*)? "]"
string ::= "\"" char* "\""
char ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,16})?
boolean ::= "true" | "false"
null ::= "null"`;

const SCALARS: readonly Json[] = ['integer', 'number', 'boolean', 'null'];

/**
 * A GBNF grammar for one line of JSON that fits `schema`. It knows type, properties, required, items, enum,
 * minItems, maxItems, maxLength and anyOf. The engine's own converter would make every property required,
 * and an empty schema null.
 */
export function grammarFor(schema: JsonObject): string {
  const rules: string[] = [];
  const define = (body: string): string => `rule${rules.push(`rule${rules.length + 1} ::= ${body}`)}`;
  const either = (options: string[]): string => define(options.join(' | '));

  function ruleFor(node: Json | undefined): string {
    if (!isObject(node)) return 'value';
    if (itemsOf(node.enum).length > 0) return either(itemsOf(node.enum).map(literal));
    if (itemsOf(node.anyOf).length > 0) return either(itemsOf(node.anyOf).map(ruleFor));
    if (itemsOf(node.type).length > 0) return either(itemsOf(node.type).map((type) => ruleFor({ ...node, type })));
    const type = node.type ?? (node.properties ? 'object' : null);
    if (type === 'object') return node.properties ? objectRule(node) : 'object';
    if (type === 'array') return arrayRule(node);
    if (type === 'string') return define(String.raw`"\"" char${count(0, node.maxLength)} "\""`);
    return SCALARS.includes(type) ? (type as string) : 'value';
  }

  function arrayRule({ items, minItems, maxItems }: JsonObject): string {
    if (maxItems === 0) return '"[]"';
    const item = ruleFor(items);
    const least = typeof minItems === 'number' ? minItems : 0;
    const more = count(Math.max(0, least - 1), typeof maxItems === 'number' ? maxItems - 1 : undefined);
    return define(`"[" (${item} (", " ${item})${more})${least > 0 ? '' : '?'} "]"`);
  }

  /** Built from the last property back: `first` when none has been written yet, `rest` when a comma is due. */
  function objectRule({ properties, required }: JsonObject): string {
    let first = '"}"';
    let rest = '"}"';
    for (const [name, property] of entriesOf(properties).reverse()) {
      const written = define(`${literal(name)} ": " ${ruleFor(property)} ${rest}`);
      const optional = !itemsOf(required).includes(name);
      first = optional ? either([written, first]) : written;
      rest = either([`", " ${written}`, ...(optional ? [rest] : [])]);
    }
    return define(`"{" ${first}`);
  }

  const root = ruleFor(schema);
  return [`root ::= ${root}`, ...rules, ANY_JSON].join('\n');
}

function literal(value: Json): string {
  return JSON.stringify(JSON.stringify(value));
}

function count(least: number, most: Json | undefined): string {
  return `{${least},${typeof most === 'number' && most <= MAX_COUNT ? most : ''}}`;
}
