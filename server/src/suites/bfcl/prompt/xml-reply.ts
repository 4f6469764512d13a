import { parseLiteral } from '../../../models/python/calls';
import type { PythonCall, PythonValue } from '../../../models/python/value';
import { type Element, parseElements } from './xml';

const DIGITS = String.raw`\d(?:_?\d)*`;
const INTEGER = new RegExp(`^[+-]?${DIGITS}$`);
const FLOAT = new RegExp(
  String.raw`^[+-]?(?:(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?|inf|infinity|nan)$`,
  'i',
);

/** Reads what stands inside `<functions>`. A value is of the type that the reply gives it, whatever the doc says. */
export function decodeXml(content: string, format: 'verbose-xml' | 'concise-xml'): PythonCall[] | undefined {
  const elements = parseElements(content);
  if (!elements) return undefined;
  const isVerbose = format === 'verbose-xml';
  const calls: PythonCall[] = [];
  for (const call of tagged('function', elements)) {
    const name = call.attributes.get('name');
    if (name === undefined) return undefined;
    const [holder = call] = isVerbose ? tagged('params', call.children) : [];
    const args = new Map<string, PythonValue>();
    for (const { attributes, text } of tagged('param', holder.children)) {
      const key = attributes.get('name') ?? (isVerbose ? 'None' : undefined);
      const value = typed(isVerbose ? (attributes.get('value') ?? '') : text.trim(), attributes.get('type'));
      if (key === undefined || value === undefined) return undefined;
      args.set(key, value);
    }
    calls.push({ name, args });
  }
  return calls;
}

function tagged(tag: string, elements: Element[]): Element[] {
  return elements.filter((element) => element.tag === tag);
}

function typed(text: string, type = 'string'): PythonValue | undefined {
  const number = text.trim();
  switch (type) {
    case 'integer':
      return INTEGER.test(number) ? BigInt(number.replaceAll('_', '')) : undefined;
    case 'float':
      return FLOAT.test(number) ? Number(number.replaceAll('_', '').replace(/inf.*/i, 'Infinity')) : undefined;
    case 'boolean':
      return text.toLowerCase() === 'true';
    case 'null':
      return null;
    case 'array':
    case 'tuple':
    case 'object':
    case 'dict':
      return parseLiteral(text);
    default:
      return text;
  }
}
