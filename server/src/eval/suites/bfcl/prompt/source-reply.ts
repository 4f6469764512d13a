import type { PythonCall } from '../../../../base/python/value';
import { split, type SourceToken, sourceTokens } from './source-tokens';

type Language = 'java' | 'javascript';

/** BFCL files an unnamed variable under Python's `None`, which no function takes. */
const UNNAMED = 'None';
const PREFIXES = new Set(['-', '+', '!', '~', '...']);
const PAIRS = new Set(['&&', '||', '<<', '>>', '**', '??', '?.', '+=', '-=']);
const JOINING_WORDS = new Set(['new', 'typeof', 'instanceof', 'in', 'await', 'async', 'function', 'void']);

/**
 * Reads one Java or JavaScript call with `name=value` arguments. As in BFCL, every value stays source text: a string
 * loses its quotes but keeps its escapes. BFCL parses the whole language; this checks the syntax that values need.
 */
export function decodeSource(source: string, language: Language): PythonCall[] | undefined {
  const tokens = sourceTokens(source, language) ?? [];
  const semicolon = tokens.findIndex(({ text }) => text === ';');
  const statement = semicolon < 0 ? tokens : tokens.slice(0, semicolon);
  const callee = statement.slice(0, -1);
  const list = statement.at(-1);
  const isName = callee.every(({ kind, text }, index) => (index % 2 === 0 ? kind === 'word' : text === '.'));
  if (list?.kind !== '(' || !isName || callee.length % 2 === 0 || !isSound(tokens, language)) return undefined;

  const textOf = language === 'java' ? javaText(source) : javascriptText(source);
  const args = new Map<string, string>();
  for (const run of split(list.inner)) {
    const isNamed = run[0]?.kind === 'word' && run[1]?.text === '=';
    if (!isNamed && !isVariable(run, language)) continue;
    const key = isNamed ? textOf(run.slice(0, 1)) : UNNAMED;
    const value = textOf(isNamed ? run.slice(2) : run);
    if (args.has(key)) return undefined;
    args.set(key, value);
  }
  return [{ name: textOf(callee), args }];
}

function isVariable(run: SourceToken[], language: Language): boolean {
  if (language === 'java' && run.at(-1)?.text === 'class') return true;
  const constants = language === 'java' ? ['true', 'false', 'null', 'this'] : ['false', 'null', 'undefined', 'this'];
  return run.length === 1 && run.every(({ kind, text }) => kind === 'word' && !constants.includes(text));
}

/** Finds the faults that models make: words side by side, a missing value, and Python's lists and dicts in Java. */
function isSound(tokens: SourceToken[], language: Language, bracket?: SourceToken['kind']): boolean {
  const isJava = language === 'java';
  let hasQuestion = false;
  return tokens.every((token, index) => {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    const followsValue = before !== undefined && before.kind !== 'symbol' && !JOINING_WORDS.has(before.text);
    switch (token.kind) {
      case 'symbol':
        hasQuestion ||= token.text === '?';
        if (token.text === ':' && !hasQuestion && (isJava || bracket !== '{')) return false;
        if (token.text === ';') return bracket === undefined;
        if (!after) return token.text === ',' && (!isJava || bracket === '{');
        if (before && before.kind !== 'symbol') return true;
        return PREFIXES.has(token.text) || PAIRS.has(`${before?.text ?? ''}${token.text}`);
      case '{':
        // The body of a function or class holds statements, which no verdict looks into.
        if (before?.kind === '(') return !isJava || tokens[index - 2]?.kind === 'new';
        if (before?.text === '=>' || before?.text === '->') return true;
        if (isJava ? before?.kind !== '[' && bracket !== '{' : followsValue) return false;
        if (!isJava && split(token.inner).some((run) => run.length === 1 && run[0]?.kind !== 'word')) return false;
        return isSound(token.inner, language, token.kind);
      case '[':
        // BFCL cannot print a Java array that is given a size instead of items.
        if (isJava && (!followsValue || (before.kind === 'new' && token.inner.length > 0))) return false;
        return isSound(token.inner, language, token.kind);
      case '(':
        return isSound(token.inner, language, token.kind);
      default:
        return !followsValue || JOINING_WORDS.has(token.text) || (isJava && before.kind === '(');
    }
  });
}

function javascriptText(source: string): (run: SourceToken[]) => string {
  return (run) => source.slice(run[0]?.start, run.at(-1)?.end).replace(/^(["'])([^]*)\1$/, '$2');
}

/**
 * BFCL prints a Java value anew: without spaces, except in a method call, which stays as written, and without the body
 * of an anonymous class.
 */
function javaText(source: string): (run: SourceToken[]) => string {
  const print = (run: SourceToken[]): string => {
    const printed: string[] = [];
    let chain = 0;
    run.forEach((token, index) => {
      const before = run[index - 1];
      if (before?.kind === 'symbol' && before.text !== '.') chain = index;
      if (token.kind === '(' && before?.kind === 'word') {
        printed.length = chain;
        printed[index] = source.slice(run[chain]?.start, token.end);
      } else printed[index] = printToken(token, before, run[index + 1]);
    });
    return printed.join('');
  };
  const printToken = (token: SourceToken, before?: SourceToken, after?: SourceToken): string => {
    switch (token.kind) {
      case 'new':
        return `new ${token.text.slice('new'.length).replace(/\s/g, '')}`;
      case '(':
        return `(${split(token.inner)
          .map(print)
          .join(before?.kind === 'new' ? ', ' : ',')})`;
      case '[':
        return token.inner.length === 0 && after?.kind === '[' ? '' : `[${print(token.inner)}]`;
      case '{':
        return before?.kind === '(' ? '' : `{${print(token.inner)}}`;
      default:
        return token.text;
    }
  };
  return (run) => {
    const text = print(run);
    return run.length === 1 && /^["']/.test(text) ? text.slice(1, -1) : text;
  };
}
