export interface Name {
  kind: 'tool' | 'parameter';
  text: string;
  /** The parameters that it stands in and that stand in it, as in `filter.limit`. */
  parents?: readonly string[];
  children?: readonly string[];
  /** Written alone, it would mean something else here. */
  isShadowed?: boolean;
}

/** No ordinary word is spelt like these. A parameter may well be a hyphenated word, such as check-in. */
const IDENTIFIER = { tool: /[_.-]|[a-z][A-Z]/, parameter: /_|[a-z][A-Z]/ };
const NOUNS = { tool: /^ (?:tool|function)\b/, parameter: /^ (?:parameter|argument|field)\b/ };
const CHINESE_NOUNS = { tool: /^ ?(?:工具|函数)/, parameter: /^ ?(?:参数|字段)/ };
const CONTEXT = 200;

/** The offsets at which prose, as its file spells it, refers to a name. An ordinary word that equals it does not. */
export function mentionsIn(spelt: string, name: Name): number[] {
  // An escape such as \n must not pass for a letter.
  const text = spelt.replace(/\\[nrt\\]/g, '  ').replace(/\\"/g, '""');
  const offsets: number[] = [];
  for (
    let at = text.indexOf(name.text);
    at >= 0 && name.text !== '';
    at = text.indexOf(name.text, at + name.text.length)
  ) {
    const end = at + name.text.length;
    if (refersTo(name, text.slice(Math.max(0, at - CONTEXT), at), text.slice(end, end + CONTEXT))) offsets.push(at);
  }
  return offsets;
}

function refersTo({ kind, text, parents, children, isShadowed }: Name, before: string, after: string): boolean {
  if (/\w-?$|:\/\/\S*$/.test(before) || /^-?\w/.test(after)) return false;
  const parent = /(\w+)(?:\[\w*\])?\.$/.exec(before)?.[1];
  if (parent !== undefined) return parents?.includes(parent) ?? false;
  const child = /^(?:\[\w*\])?\.(\w+)/.exec(after)?.[1];
  if (child !== undefined && kind === 'parameter') return children?.includes(child) ?? false;

  const rest = after.replace(/^[`'"]+/, '');
  const isIntroduced = /(?:\bthe |[`'"])$/i.test(before) && NOUNS[kind].test(rest);
  if (isIntroduced || CHINESE_NOUNS[kind].test(rest)) return kind === 'tool' || !isShadowed;
  if (isShadowed) return false;
  const isCode = /(?<![\w`])`$/.test(before) && /^(?:[`(=:[]| =)/.test(after);
  return isCode || IDENTIFIER[kind].test(text) || (kind === 'tool' ? /^\((?!e?s\))/ : /^=/).test(after);
}
