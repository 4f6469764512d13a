import { entriesOf, isObject, itemsOf, type Json, jsonType, tryParseJson } from '../../base/json';
import type { ToolDefinition } from '../../tools/definition';
import { argumentFacets, hasType, JSON_TYPES, typesOf } from '../../base/schema/schema';
import { type ReadPiece, type ReplyFormat, spacedJson } from './format';
import { matchAt } from '../../base/text';
import { xmlAttribute, escapeXml, unescapeXml } from './xml-text';

const NAMED = String.raw`\s+name\s*=\s*(?:"([^"]*)"|'([^']*)')[^<>]*?`;
const INVOKE = new RegExp(String.raw`<invoke${NAMED}(/)?>`, 'y');
const PARAMETER = new RegExp(
  String.raw`\s*<parameter${NAMED}(?:/>|>((?:<!\[CDATA\[[^]*?\]\]>|(?!<!\[CDATA\[|<parameter\s)[^])*?)</parameter\s*>)`,
  'y',
);
const END_OF_INVOKE = /\s*<\/invoke\s*>/y;

export const xmlReply: ReplyFormat = {
  name: 'XML',
  instructions: [
    '<tool_call><invoke name="tool_name"><parameter name="parameter_name">value</parameter></invoke></tool_call>',
    'Write a string as it is, without quotes, and any other value as JSON. Only if a parameter takes other types too, quote a string that would be read as one of them.',
  ].join('\n'),

  write: (calls, tools) =>
    calls
      .map(({ name, arguments: args }) => {
        const parameters = entriesOf(args).map(
          ([key, value]) =>
            `<parameter${xmlAttribute('name', key)}>${textFor(value, typesFor(tools, name, key))}</parameter>`,
        );
        const content = isObject(args) ? parameters.join('') : textFor(args, JSON_TYPES);
        return `<invoke${xmlAttribute('name', name)}>${content}</invoke>`;
      })
      .join(''),

  read: readInvoke,
  opening: /<invoke\s/,
  readBare: readInvoke,
};

function readInvoke(written: string, start: number, tools: readonly ToolDefinition[]): ReadPiece {
  const broken = (fault: string, end = written.length): ReadPiece => ({ end, unparsable: `The call ${fault}.` });
  const invoke = matchAt(INVOKE, written, start);
  // Words may be a thought that only mentions the tag.
  if (!invoke) return broken('does not begin with <invoke name="…">', written[start] === '<' ? undefined : start);
  const name = nameOf(invoke);
  let at = start + invoke[0].length;
  if (invoke[3]) return { end: at, calls: [{ name, arguments: '{}' }] };

  const members = new Map<string, string>();
  for (let tag = matchAt(PARAMETER, written, at); tag; tag = matchAt(PARAMETER, written, at)) {
    const key = nameOf(tag);
    if (members.has(key)) return broken(`gives ${key} twice`);
    const text = unescapeXml(withoutLayout(tag[3] ?? ''));
    members.set(key, `${JSON.stringify(key)}:${jsonFor(text, typesFor(tools, name, key))}`);
    at += tag[0].length;
  }
  const closing = matchAt(END_OF_INVOKE, written, at);
  if (!closing) return broken('is not a series of whole <parameter> elements that ends with </invoke>');
  return { end: at + closing[0].length, calls: [{ name, arguments: `{${[...members.values()].join()}}` }] };
}

function nameOf([, double, single]: RegExpExecArray): string {
  return unescapeXml(double ?? single ?? '');
}

/** A value may stand on lines of its own. The indentation of several lines may be meant, as in code. */
function withoutLayout(content: string): string {
  const inner = /^\r?\n([^]*?)\r?\n[ \t]*$/.exec(content)?.[1];
  if (inner === undefined) return content;
  return inner.includes('\n') ? inner : inner.trim();
}

/** The types that a parameter takes: all of them, if the schema does not say. */
function typesFor(tools: readonly ToolDefinition[], tool: string, parameter: string): readonly string[] {
  const root = tools.find(({ name }) => name === tool)?.parameters ?? {};
  const types = argumentFacets(root, [parameter]).flatMap(({ schema }) => [
    ...typesOf(schema),
    ...(schema.const === undefined ? itemsOf(schema.enum) : [schema.const]).map(jsonType),
  ]);
  return types.length > 0 ? types : JSON_TYPES;
}

/**
 * XML has no types, so the schema settles what the text leaves open, and no more. Where a string is allowed, the text
 * is that string, unless it is JSON of another allowed type or is quoted to tell it from such. Elsewhere it is the
 * JSON that it spells, of the right type or not; text that is no JSON stays a string, and fails as one.
 */
function jsonFor(text: string, types: readonly string[]): string {
  const value = tryParseJson(text);
  const isJson =
    value !== undefined &&
    types.some((type) => type !== 'string') &&
    (!types.includes('string') || hasType(value, types));
  return isJson ? text.trim() : JSON.stringify(text);
}

function textFor(value: Json, types: readonly string[]): string {
  const isPlain = typeof value === 'string' && jsonFor(value, types) === JSON.stringify(value);
  return escapeXml(isPlain ? value : spacedJson(value)).replace(/^(\r?)\n/, '$1&#10;');
}
