import type { RecordedMessage } from './recording';

/** Emphasis and code spans, which prose puts around a name too. */
const STYLE = /<\/?(?:b|i|u|em|strong|code|tt|li|td|p)>|\*\*/g;
/** How far from a name its markup or its arguments are looked for. */
const REACH = 120;

/** Markup, or the key of a call, with the namespace that may follow either. */
const LEAD =
  /(?:<(?!\/|think)[^<>\s][^<>\n]*>\s*|<|\w=["']?|\[[A-Z_]+\]\s*|\b(?:name|tool|function|action|call|recipient)\w*\\?["']\s*:\s*\\?["']|\bcall:)(?:[\w-]+(?:\.|__))*$/i;
/** A label that starts its line, as in ReAct and YAML. The name must then end the line. */
const LABEL = /(?:^|\n)[ \t-]*(?:name|tool|function|action|call)[\w ]{0,12}:\s*["'`]?(?:[\w-]+\.)*$/i;
const LINE_END = /^["'`]?[ \t]*(?:[\r\n]|$)/;
/** In brackets, as an object, as `key=value`, or in markup. */
const ARGUMENTS =
  /^(?:\((?!s\))|\[| \(\s*\w+\s*=|\\?["'`]?[\s:,]*(?:(?:with|arg\w*|param\w*|input)[\s:=]+){0,2}(?:```\w*\s*)?\{|[ \t]+(?:--)?\w+=|\s*<[^\s\d/])/;
/** A name that is the end of a longer word is another name, unless that word is its namespace. */
const WORD_END = /(?:[\p{L}\p{N}]|[\p{L}\p{N}][_-])$/u;
const WORD_START = /^[\p{L}\p{N}_-]/u;

function countCalls(text: string, name: string): number {
  let count = 0;
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    const before = text.slice(Math.max(0, at - REACH), at);
    const after = text.slice(at + name.length, at + name.length + REACH);
    if (WORD_END.test(before) || WORD_START.test(after)) continue;
    if (LEAD.test(before) || ARGUMENTS.test(after) || (LABEL.test(before) && LINE_END.test(after))) count++;
  }
  return count;
}

/** A tool whose name stands in an agent's text as in a call, more often than the message really calls it. */
export function toolCalledInText({ by, text, calls }: RecordedMessage, tools: readonly string[]): string | undefined {
  if (by !== 'agent' || !text) return undefined;
  const plain = text.replace(STYLE, '');
  return tools.find((name) => name && countCalls(plain, name) > calls.filter(({ tool }) => tool === name).length);
}
