import { matchAt } from '../../../models/prompted/format';
import { MAX_DEPTH } from '../../../models/python/value';

/** A token of Java or JavaScript, or a pair of brackets with the tokens between them. */
export interface Token {
  kind: 'word' | 'literal' | 'new' | 'symbol' | '(' | '[' | '{';
  /** Of a pair of brackets, only the first. */
  text: string;
  start: number;
  end: number;
  inner: Token[];
}

const WORD = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const NUMBER = String.raw`0[xX][\da-fA-F_]+[lLn]?|(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[lLfFdDn]?`;
const quoted = (quote: string): string => String.raw`${quote}(?:[^${quote}\\\n]|\\[^])*${quote}`;
const pattern = (creation: string, literal: string): RegExp =>
  new RegExp(
    String.raw`(\s+|//.*|/\*[^]*?(?:\*/|$))|(${creation})|(${WORD})|(${quoted('"')}|${quoted("'")}|${NUMBER}${literal})|[=!]==?|[-=]>|[<>]=|::|\.\.\.|[-+*/%&|^~!?:<>=.,;()[\]{}]`,
    'uy',
  );

/** In Java, `new` and the type after it are one token, since the type may hold commas. */
const PATTERNS = {
  java: pattern(String.raw`new\s+[\w$.]+(?:\s*<[\w\s$.,?<>[\]]*>)?`, ''),
  javascript: pattern('(?!)', String.raw`|\x60(?:[^\x60\\]|\\[^])*\x60|(?=/)(?<=[=(,:[] ?)${quoted('/')}[a-z]*`),
};
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** Undefined if a string or a bracket is left open, or a character belongs to no token. */
export function tokensOf(source: string, language: keyof typeof PATTERNS): Token[] | undefined {
  const tokens: Token[] = [];
  const open: Token[] = [];
  for (let start = 0; start < source.length;) {
    const match = matchAt(PATTERNS[language], source, start);
    if (!match || open.length > MAX_DEPTH) return undefined;
    const [text, blank, creation, word, literal] = match;
    const end = start + text.length;
    if (text === ')' || text === ']' || text === '}') {
      const pair = open.pop();
      if (!pair || CLOSERS[pair.text] !== text) return undefined;
      pair.end = end;
    } else if (!blank) {
      const token: Token = { kind: 'symbol', text, start, end, inner: [] };
      (open.at(-1)?.inner ?? tokens).push(token);
      if (text === '(' || text === '[' || text === '{') {
        token.kind = text;
        open.push(token);
      } else if (creation) token.kind = 'new';
      else if (word) token.kind = 'word';
      else if (literal) token.kind = 'literal';
    }
    start = end;
  }
  return open.length === 0 ? tokens : undefined;
}

/** The runs of tokens between commas. */
export function split(tokens: Token[]): Token[][] {
  const runs: Token[][] = tokens.length > 0 ? [[]] : [];
  for (const token of tokens) {
    if (token.text === ',') runs.push([]);
    else runs.at(-1)?.push(token);
  }
  return runs;
}
