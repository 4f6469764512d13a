import { parseXml, XmlElement, XmlText } from '@rgrove/parse-xml';
import { ifPossible } from '../../../../base/errors';
import { parseLiteral } from '../../../../base/python/calls';
import type { PythonCall, PythonValue } from '../../../../base/python/value';

const DIGITS = String.raw`\d(?:_?\d)*`;
const INTEGER = new RegExp(`^[+-]?${DIGITS}$`);
const FLOAT = new RegExp(
  String.raw`^[+-]?(?:(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?|inf|infinity|nan)$`,
  'i',
);

/** Reads what stands inside `<functions>`. A value is of the type that the reply gives it, whatever the doc says. */
export function decodeXml(content: string, format: 'verbose-xml' | 'concise-xml'): PythonCall[] | undefined {
  // BFCL's parser forgives nothing, not even a bare `&`.
  const functions = ifPossible(() => parseXml(`<functions>${content}</functions>`).root);
  if (!functions) return undefined;
  const isVerbose = format === 'verbose-xml';
  const calls: PythonCall[] = [];
  for (const call of tagged('function', functions)) {
    const name = call.attributes.name;
    if (name === undefined) return undefined;
    const [holder = call] = isVerbose ? tagged('params', call) : [];
    const args = new Map<string, PythonValue>();
    for (const { attributes, children } of tagged('param', holder)) {
      const text = children[0] instanceof XmlText ? children[0].text : '';
      const key = attributes.name ?? (isVerbose ? 'None' : undefined);
      const value = typed(isVerbose ? (attributes.value ?? '') : text.trim(), attributes.type);
      if (key === undefined || value === undefined) return undefined;
      args.set(key, value);
    }
    calls.push({ name, args });
  }
  return calls;
}

function tagged(tag: string, { children }: XmlElement): XmlElement[] {
  return children.filter((child) => child instanceof XmlElement).filter(({ name }) => name === tag);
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
