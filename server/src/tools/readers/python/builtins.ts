import { cleandoc, dedent } from '../../../base/python/strings';
import { callTextMethod, substituted } from './text';
import {
  dict,
  external,
  list,
  keptAttribute,
  merge,
  primitiveOf,
  scalar,
  pythonText,
  UNKNOWN_PYTHON,
  type Arguments,
  type DictValue,
  type List,
  type StaticPythonValue,
} from './values';

const MAX_TEXT = 200_000;
const MAX_ITEMS = 5_000;

/** The parts as one string. Unknown if one of them is, or if it gets too long. */
export function joinPythonText(parts: (string | undefined)[], separator = ''): StaticPythonValue {
  const length = parts.reduce((sum, part) => sum + (part?.length ?? Infinity) + separator.length, 0);
  return length > MAX_TEXT ? UNKNOWN_PYTHON : scalar(parts.join(separator));
}

export function concatenated(parts: StaticPythonValue[]): List {
  const items = parts.flatMap((part) => (part.kind === 'list' ? part.items : []));
  return items.length > MAX_ITEMS
    ? list([], true)
    : list(
        items,
        parts.some((part) => part.kind !== 'list' || part.open),
      );
}

/** Python's `str`. */
export function printed(value: StaticPythonValue | undefined): string | undefined {
  if (value?.kind !== 'scalar' || value.member?.printsValue === false) return undefined;
  if (value.value === null) return 'None';
  return typeof value.value === 'boolean' ? (value.value ? 'True' : 'False') : String(value.value);
}

export function isTruthy(value: StaticPythonValue): boolean | undefined {
  if (value.kind === 'scalar') return Boolean(value.value);
  if (value.kind !== 'list' && value.kind !== 'dict') return undefined;
  return (value.kind === 'list' ? value.items.length : value.entries.size) > 0 || (value.open ? undefined : false);
}

export function applyPythonOperator(
  operator: string,
  left: StaticPythonValue,
  right: StaticPythonValue,
): StaticPythonValue {
  if (operator === '|') {
    if (left.kind === 'dict' || right.kind === 'dict') return merge(asDict(left), asDict(right));
    return { kind: 'generic', base: external('typing.Union'), items: [left, right] };
  }
  if (operator === '+' && (left.kind === 'list' || right.kind === 'list')) return concatenated([left, right]);
  const [a, b] = [primitiveOf(left), primitiveOf(right)];
  if (typeof a === 'string' && operator === '+') return joinPythonText([a, pythonText(right)]);
  if (typeof a === 'string' && operator === '%') {
    const values = right.kind === 'list' ? [...right.items] : [right];
    const fill = (part: string): string | undefined =>
      part === '%%' ? '%' : /^%[sd]$/.test(part) ? printed(values.shift()) : undefined;
    return joinPythonText(a.split(/(%.?)/).map((part, index) => (index % 2 ? fill(part) : part)));
  }
  if (typeof a !== 'number' || typeof b !== 'number') return UNKNOWN_PYTHON;
  const result = { '+': a + b, '-': a - b, '*': a * b, '/': a / b, '//': Math.floor(a / b), '**': a ** b }[operator];
  return result !== undefined && Number.isFinite(result) ? scalar(result) : UNKNOWN_PYTHON;
}

/** Whether two plain values are the same, or differ. */
export function compared(operator: string, left: StaticPythonValue, right: StaticPythonValue): StaticPythonValue {
  const [a, b] = [primitiveOf(left), primitiveOf(right)];
  const isKnown = [left, right].every((side) => side.kind === 'scalar' && !side.member);
  // `True == 1` in Python.
  if (!isKnown || (typeof a !== typeof b && a !== null && b !== null)) return UNKNOWN_PYTHON;
  if (operator === '==' || operator === 'is') return scalar(a === b);
  return operator === '!=' || operator === 'is not' ? scalar(a !== b) : UNKNOWN_PYTHON;
}

export const asDict = (value: StaticPythonValue): DictValue => (value.kind === 'dict' ? value : dict({}, true));

function formatted(template: string, { positional, keywords }: Arguments): StaticPythonValue {
  let next = 0;
  const fill = (part: string): string | undefined => {
    if (part === '{{' || part === '}}') return part[0];
    const name = part.slice(1, -1);
    return printed(/^\d*$/.test(name) ? positional.items[name ? Number(name) : next++] : keptAttribute(keywords, name));
  };
  return joinPythonText(template.split(/(\{\{|\}\}|\{[^{}]*\})/).map((part, index) => (index % 2 ? fill(part) : part)));
}

/** A method of a string, list or dict. */
export function callPythonMethod(self: StaticPythonValue, name: string, given: Arguments): StaticPythonValue {
  const [first, second] = given.positional.items;
  const text = pythonText(self);
  if (text !== undefined) {
    if (name === 'format') return formatted(text, given);
    if (name === 'join' && first) {
      const parts = iterated(first);
      return parts.open ? UNKNOWN_PYTHON : joinPythonText(parts.items.map(pythonText), text);
    }
    const [old, replacement] = [pythonText(first), pythonText(second)];
    if (name === 'replace' && old && replacement !== undefined) return joinPythonText(text.split(old), replacement);
    return callTextMethod(text, name, given.positional.items);
  }
  if (name === 'copy') return self;
  if (self.kind !== 'dict') return UNKNOWN_PYTHON;
  const entries = [...self.entries];
  if (name === 'keys') return iterated(self);
  if (name === 'values')
    return list(
      entries.map(([, { value }]) => value),
      self.open,
    );
  if (name === 'items')
    return list(
      entries.map(([key, entry]) => list([scalar(key, entry.key && { value: entry.key }), entry.value])),
      self.open,
    );
  const key = name === 'get' ? pythonText(first) : undefined;
  return key === undefined
    ? UNKNOWN_PYTHON
    : (keptAttribute(self, key) ?? (self.open ? UNKNOWN_PYTHON : (second ?? scalar(null))));
}

/** What a loop over the value meets. */
export function iterated(value: StaticPythonValue): List {
  if (value.kind === 'list') return value;
  const text = pythonText(value);
  if (text !== undefined && text.length <= MAX_ITEMS) return list(Array.from(text, (letter) => scalar(letter)));
  if (value.kind !== 'dict') return list([], true);
  return list(
    [...value.entries].map(([name, { key }]) => scalar(name, key && { value: key })),
    value.open,
  );
}

/** A function of the standard library. Undefined for one that is not evaluated. */
export function callFunction(name: string, { positional, keywords }: Arguments): StaticPythonValue | undefined {
  const [first, second] = positional.items;
  const text = pythonText(first);
  switch (name) {
    case 'textwrap.dedent':
      return text === undefined ? UNKNOWN_PYTHON : scalar(dedent(text));
    case 'inspect.cleandoc':
      return text === undefined ? UNKNOWN_PYTHON : scalar(cleandoc(text));
    case 're.sub':
      return keywords.entries.size > 0 ? UNKNOWN_PYTHON : substituted(positional.items);
    case 'type':
      return first?.kind === 'call' && first.callee.kind === 'class' ? first.callee : undefined;
    case 'copy.copy':
    case 'copy.deepcopy':
      return first;
    case 'typing.cast':
    case 'typing.NewType':
      return second;
    case 'str':
      return joinPythonText([printed(first)]);
    case 'dict':
      return first ? merge(asDict(first), keywords) : keywords;
    case 'list':
    case 'tuple':
      return first ? iterated(first) : positional;
    case 'sorted': {
      const { items, open } = iterated(first ?? UNKNOWN_PYTHON);
      if (open || keywords.entries.size > 0 || items.some((item) => pythonText(item) === undefined))
        return UNKNOWN_PYTHON;
      return list(items.toSorted((a, b) => ((pythonText(a) ?? '') < (pythonText(b) ?? '') ? -1 : 1)));
    }
    default:
      return undefined;
  }
}
