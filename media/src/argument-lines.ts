import { entriesOf, fromPointer, isObject, itemsOf, toPointer, type Json, type Path } from '../../server/src/base/json';

/** One line of a call's arguments, laid out as an outline. */
export interface ArgumentLine {
  depth: number;
  name: string;
  /** Absent on a line that only opens an object or a list. */
  value?: string;
  /** `words` is a matcher, or the note on an argument that was left out. */
  style: 'string' | 'literal' | 'words';
  faulty: boolean;
}

const literal = (value: Json | undefined): string => JSON.stringify(value);

const MATCHERS = new Map<string, (operand: Json) => string>([
  ['$any', () => 'any value'],
  ['$absent', () => 'left out'],
  ['$oneOf', (options) => itemsOf(options).map(describe).join(' or ')],
  ['$allOf', (demands) => itemsOf(demands).map(describe).join(' and ')],
  ['$contains', (part) => `contains ${describe(part)}`],
  ['$regex', (pattern) => `matches /${typeof pattern === 'string' ? pattern : literal(pattern)}/`],
  ['$near', (pair) => itemsOf(pair).map(literal).join(' ± ')],
  ['$unordered', (items) => `${describe(items)} in any order`],
  ['$exact', (value) => `exactly ${literal(value)}`],
]);

function matcherWords(value: Json): string | undefined {
  const words = entriesOf(value).map(([key, operand]) => MATCHERS.get(key)?.(operand));
  return words.length > 0 && !words.includes(undefined) ? words.join(' and ') : undefined;
}

function describe(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(describe).join(', ')}]`;
  if (!isObject(value)) return literal(value);
  return (
    matcherWords(value) ??
    `{${entriesOf(value)
      .map(([key, inner]) => `${key}: ${describe(inner)}`)
      .join(', ')}}`
  );
}

/**
 * `faults` are JSON Pointers into the arguments. Matchers are read only on the expected side: what a model sends
 * is plain data. A fault at an argument that the model did not send gets a line of its own.
 */
export function argumentLines(args: Json, faults: readonly string[], side: 'expected' | 'actual'): ArgumentLine[] {
  const isWithin = (inner: string, outer: string): boolean => `${inner}/`.startsWith(`${outer}/`);

  const linesOf = (parent: Json, parentPath: Path): ArgumentLine[] => {
    const depth = parentPath.length;
    const children: [string | number, Json][] = Array.isArray(parent) ? [...parent.entries()] : entriesOf(parent);
    const lines = children.flatMap(([key, value]): ArgumentLine[] => {
      const path = [...parentPath, key];
      const pointer = toPointer(path);
      const name = typeof key === 'number' ? `[${key}]` : key;
      const words = side === 'expected' ? matcherWords(value) : undefined;
      const inner = words === undefined ? linesOf(value, path) : [];
      const faulty = faults.some(
        (fault) => isWithin(pointer, fault) || (inner.length === 0 && isWithin(fault, pointer)),
      );
      if (inner.length > 0) return [{ depth, name, style: 'literal', faulty }, ...inner];
      const style = words ? 'words' : typeof value === 'string' ? 'string' : 'literal';
      return [{ depth, name, value: words ?? literal(value), style, faulty }];
    });
    if (side === 'expected' || !isObject(parent)) return lines;

    const wanted = faults
      .filter((fault) => isWithin(fault, toPointer(parentPath)))
      .flatMap((fault) => fromPointer(fault)[depth] ?? []);
    const absent = [...new Set(wanted)].filter((name) => !Object.hasOwn(parent, name));
    return [
      ...lines,
      ...absent.map((name): ArgumentLine => ({ depth, name, value: 'not sent', style: 'words', faulty: true })),
    ];
  };
  return linesOf(args, []);
}
