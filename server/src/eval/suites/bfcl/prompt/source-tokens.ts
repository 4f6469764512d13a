import { matchAt } from '../../../../base/text';
import { MAX_DEPTH } from '../../../../base/python/value';

/** A token of Java or JavaScript, or a pair of brackets with the tokens between them. */
export interface SourceToken {
  kind: 'word' | 'literal' | 'new' | 'symbol' | '(' | '[' | '{';
  /** Of a pair of brackets, only the first. */
  text: string;
  start: number;
  end: number;
  inner: SourceToken[];
}

const WORD = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const NUMBER = String.raw`(?:0[xX][\da-fA-F_]+|(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)`;
const BLANK = String.raw`\s+|//.*|/\*[^]*?(?:\*/|$)`;
const SYMBOL = String.raw`[=!]==?|[<>]=|\.\.\.|[-+*/%&|^~!?:<>=.,;()[\]{}]`;
const quoted = (quote: string): string => String.raw`${quote}(?:[^${quote}\\\n]|\\[^])*${quote}`;
const STRING = `${quoted('"')}|${quoted("'")}`;
const TEMPLATE = String.raw`\x60(?:[^\x60\\]|\\[^])*\x60`;
const REGEX = String.raw`(?<=[=(,:[] ?)${quoted('/')}[a-z]*`;
/** One token, since the type may hold commas. */
const CREATION = String.raw`new\s+[\w$.]+(?:\s*<[\w\s$.,?<>[\]]{0,200}>)?`;

const PATTERNS = {
  java: `(?<blank>${BLANK})|(?<creation>${CREATION})|(?<word>${WORD})|(?<literal>(?!'')(?:${STRING})|${NUMBER}[lLfFdD]?)|->|::|${SYMBOL}`,
  javascript: `(?<blank>${BLANK})|(?<word>${WORD})|(?<literal>${STRING}|${NUMBER}n?|${TEMPLATE}|${REGEX})|=>|${SYMBOL}`,
};
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** Undefined if a string or a bracket is left open, or a character belongs to no token. */
export function sourceTokens(source: string, language: keyof typeof PATTERNS): SourceToken[] | undefined {
  const pattern = new RegExp(PATTERNS[language], 'uy');
  const tokens: SourceToken[] = [];
  const open: SourceToken[] = [];
  for (let start = 0; start < source.length;) {
    const match = matchAt(pattern, source, start);
    if (!match || open.length > MAX_DEPTH) return undefined;
    const [text] = match;
    const { blank, creation, word, literal } = match.groups ?? {};
    const end = start + text.length;
    if (text === ')' || text === ']' || text === '}') {
      const pair = open.pop();
      if (!pair || CLOSERS[pair.text] !== text) return undefined;
      pair.end = end;
    } else if (!blank) {
      const token: SourceToken = { kind: 'symbol', text, start, end, inner: [] };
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
export function split(tokens: SourceToken[]): SourceToken[][] {
  const runs: SourceToken[][] = tokens.length > 0 ? [[]] : [];
  for (const token of tokens) {
    if (token.text === ',') runs.push([]);
    else runs.at(-1)?.push(token);
  }
  return runs;
}
