import {
  array,
  isOpaque,
  isText,
  joinJsText,
  propertyKeyOf,
  MAX_ITEMS,
  object,
  primitive,
  spread,
  jsText,
  truthOf,
  UNDEFINED,
  UNKNOWN_JS,
  UNKNOWN_TEXT,
  type ArrayValue,
  type JsPrimitive,
  type StaticJsValue,
} from './values';

export type Invoke = (callee: StaticJsValue, given: StaticJsValue[]) => StaticJsValue;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
};

const TEXT_METHODS = new Map<string, (text: string) => string>([
  ['trim', (text) => text.trim()],
  ['trimStart', (text) => text.trimStart()],
  ['trimEnd', (text) => text.trimEnd()],
  ['toLowerCase', (text) => text.toLowerCase()],
  ['toUpperCase', (text) => text.toUpperCase()],
  ['toString', (text) => text],
]);

/** Functions of packages that hand a schema on, in another form at most. */
const SCHEMA_CONVERTERS =
  /^(?:zodToJsonSchema|to(?:Standard)?JsonSchema(?:Compat)?|(?:from)?JsonSchema|(?:zod|valibot)Schema)$/i;

const numberOf = (value: StaticJsValue | undefined): number | undefined =>
  value?.kind === 'primitive' && typeof value.value === 'number' ? value.value : undefined;

/** Gemini's `Type.STRING` and its like, which stand for their own names. */
export function libraryConstant(
  from: string | undefined,
  [holder, name, ...rest]: string[],
): StaticJsValue | undefined {
  if (!from?.startsWith('@google') || !holder?.endsWith('Type') || !name || rest.length > 0) return undefined;
  return primitive(from === '@google/generative-ai' ? name.toLowerCase() : name);
}

/** An operator without `right` is a unary one. */
export function applyJsOperator(operator: string, left: StaticJsValue, right?: StaticJsValue): StaticJsValue {
  const [a, b] = [numberOf(left), numberOf(right)];
  if (!right) {
    if (operator === 'void') return UNDEFINED;
    if (isOpaque(left)) return UNKNOWN_JS;
    if (operator === '!') return primitive(!truthOf(left));
    if (operator === 'typeof')
      return primitive(
        left.kind === 'primitive' ? typeof left.value : left.kind === 'function' ? 'function' : 'object',
      );
    return operator === '-' && a !== undefined ? primitive(-a) : UNKNOWN_JS;
  }
  if (operator === '+' && (isText(left) || isText(right))) return joinJsText([left, right]);
  if (operator === '===' || operator === '!==') {
    if (isOpaque(left) || isOpaque(right) || (left.kind !== 'primitive' && right.kind !== 'primitive'))
      return UNKNOWN_JS;
    const isSame = left.kind === 'primitive' && right.kind === 'primitive' && left.value === right.value;
    return primitive(isSame === (operator === '==='));
  }
  const result = a !== undefined && b !== undefined ? ARITHMETIC[operator]?.(a, b) : undefined;
  return Number.isFinite(result) ? primitive(result) : UNKNOWN_JS;
}

export function callJsMethod(
  receiver: StaticJsValue,
  name: string,
  given: StaticJsValue[],
  call: Invoke,
): StaticJsValue {
  if (receiver.kind === 'array') return callArrayMethod(receiver, name, given, call);
  const change = TEXT_METHODS.get(name);
  const text = name === 'toString' && given.length === 0 ? propertyKeyOf(receiver) : jsText(receiver);
  if (text === undefined) return change || name === 'join' ? UNKNOWN_TEXT : UNKNOWN_JS;
  if (change) return primitive(change(text));
  if (name === 'concat') return joinJsText([receiver, ...given]);
  // A regular expression is left alone: it could take for ever.
  const [sought, replacement] = given.map(jsText);
  if (sought === undefined) return name.startsWith('replace') ? UNKNOWN_TEXT : UNKNOWN_JS;
  const pieces = text.split(sought).map((piece) => primitive(piece));
  if (name === 'split' && given.length === 1) return array(pieces);
  if (replacement === undefined || replacement.includes('$') || pieces.length > MAX_ITEMS) return UNKNOWN_JS;
  if (name === 'replace') return primitive(text.replace(sought, replacement));
  return name === 'replaceAll' && sought !== '' ? joinJsText(pieces, replacement) : UNKNOWN_JS;
}

function callArrayMethod(
  { items, open }: ArrayValue,
  name: string,
  given: StaticJsValue[],
  call: Invoke,
): StaticJsValue {
  const [first] = given;
  if (open) return name === 'join' ? UNKNOWN_TEXT : UNKNOWN_JS;
  switch (name) {
    case 'join': {
      const separator = first ? jsText(first) : ',';
      const parts = items.map((item) => (item.kind === 'primitive' ? primitive(item.value ?? '') : item));
      return separator === undefined ? UNKNOWN_TEXT : joinJsText(parts, separator);
    }
    case 'map':
      return array(items.map((item, index) => call(first ?? UNKNOWN_JS, [item, primitive(index)])));
    case 'filter': {
      const isBoolean = first?.kind === 'library' && first.path.join() === 'Boolean';
      const truths = items.map((item, index) =>
        truthOf(isBoolean ? item : call(first ?? UNKNOWN_JS, [item, primitive(index)])),
      );
      return array(
        items.filter((_, index) => truths[index]),
        truths.includes(undefined),
      );
    }
    case 'concat':
      if (given.some((part) => isOpaque(part) || (part.kind === 'array' && part.open))) return array(items, true);
      return array([...items, ...given.flatMap((part) => (part.kind === 'array' ? part.items : [part]))]);
    case 'slice':
      return given.map(numberOf).includes(undefined) ? UNKNOWN_JS : array(items.slice(...given.map(numberOf)));
    default:
      return UNKNOWN_JS;
  }
}

/** A call of a global or of a package's function. */
export function callLibrary(callee: StaticJsValue & { kind: 'library' }, given: StaticJsValue[]): StaticJsValue {
  const [first = UNDEFINED] = given;
  const name = callee.path.join('.');
  if (callee.from !== undefined) {
    if (callee.from === 'zod-to-json-schema' || SCHEMA_CONVERTERS.test(callee.path.at(-1) ?? '')) return first;
    // `tool({ … })` and its like give back what they are given.
    if (/tool$/i.test(name) && first.kind === 'object') return first;
    return isText(first) ? taggedText(callee, [first]) : UNKNOWN_JS;
  }
  switch (name) {
    case 'Object.freeze':
    case 'Promise.resolve':
    case 'structuredClone':
      return first;
    case 'Array.from':
      return first.kind === 'array' && given.length === 1 ? first : UNKNOWN_JS;
    case 'Object.assign':
      return spread(...given);
    case 'Object.keys':
    case 'Object.values':
    case 'Object.entries': {
      if (first.kind !== 'object') return UNKNOWN_JS;
      const certain = [...first.members].filter(([, { maybe }]) => !maybe);
      const items = certain.map(([key, member]) => {
        if (name === 'Object.keys') return primitive(key, member.key);
        return name === 'Object.values' ? member.value() : array([primitive(key, member.key), member.value()]);
      });
      return array(items, first.open || certain.length < first.members.size);
    }
    case 'Object.fromEntries': {
      if (first.kind !== 'array') return UNKNOWN_JS;
      const parts = first.items.map((entry) => {
        const [key, value] = entry.kind === 'array' && !entry.open ? entry.items : [];
        const text = jsText(key);
        return text !== undefined && value ? object({ [text]: value }) : UNKNOWN_JS;
      });
      return spread(object({}, first.open), ...parts);
    }
    case 'String':
      return joinJsText([first]);
    case 'JSON.stringify': {
      const plain = (value: StaticJsValue): JsPrimitive => (value.kind === 'primitive' ? value.value : undefined);
      const json = first.kind === 'array' && !first.open ? first.items.map(plain) : plain(first);
      return given.length > 1 || [json].flat().includes(undefined) ? UNKNOWN_TEXT : primitive(JSON.stringify(json));
    }
    default:
      return UNKNOWN_JS;
  }
}

/** `parts` are a template's texts and substitutions. */
export function taggedText(tag: StaticJsValue, parts: StaticJsValue[]): StaticJsValue {
  const name = tag.kind === 'library' ? [tag.from, ...tag.path].join(' ') : '';
  const text = jsText(joinJsText(parts));
  if (name === ' String raw') return joinJsText(parts);
  if (!/\b(?:dedent|outdent|stripIndents?|oneLine)\b/.test(name)) return UNKNOWN_JS;
  // The libraries differ on how they indent a substitution of several lines.
  if (text === undefined || parts.some((part, index) => index % 2 === 1 && jsText(part)?.includes('\n')))
    return UNKNOWN_TEXT;
  if (name.endsWith('oneLine')) return primitive(text.replace(/\n\s*/g, ' ').trim());
  const lines = text.split('\n');
  const indents = lines
    .slice(1)
    .map((line) => line.search(/\S/))
    .filter((indent) => indent >= 0);
  const common = name.endsWith('stripIndents') ? Infinity : indents.reduce((a, b) => Math.min(a, b), Infinity);
  return primitive(
    lines
      .map((line) => line.replace(/^[ \t]+/, (indent) => indent.slice(common)))
      .join('\n')
      .trim(),
  );
}
