import { escapeRegExp } from '../../base/text';
import { argumentsIn, type WrittenArgument } from '../../base/words/calls';
import { around } from '../../base/words/prose';

export interface Name {
  kind: 'tool' | 'parameter';
  text: string;
  /** The parameters that it stands in and that stand in it, as in `filter.limit`. */
  parents?: readonly string[];
  children?: readonly string[];
  /** Written alone, it would mean something else here. */
  isShadowed?: boolean;
  /** Of a parameter: its tool, and the names of all the tools. */
  tool?: string;
  tools?: ReadonlySet<string>;
  /** Its tool's result has a field of that name too. */
  isAlsoOutput?: boolean;
  /** The prose is another tool's. */
  isInSibling?: boolean;
}

interface Mention {
  offset: number;
  /** Otherwise it may mean something else of that name, and only the author can tell. */
  isSure: boolean;
}

type Reading = 'sure' | 'doubtful' | undefined;

/** No ordinary word is spelt like these. A parameter may well be a hyphenated word, such as check-in. */
const IDENTIFIER = { tool: /[_.-]|[a-z][A-Z]/, parameter: /_|[a-z][A-Z]/ };
const NOUNS = { tool: /^ (?:tool|function)\b/, parameter: /^ (?:parameter|argument|field)\b/ };
const CHINESE_NOUNS = { tool: /^ ?(?:工具|函数)/, parameter: /^ ?(?:参数|字段)/ };
const INPUT_NOUN = /^[`'"]* ?(?:(?:parameter|param|argument|input)\b|参数)/;
const OUTPUT =
  /\b(?:return|respon[ds]|result|output|repl[yi]|yield|emit|produc(?:e|ing))\w*|\b(?:gives?|gets?|comes?|sends?) back\b|->|=>|→|返回|输出|结果|响应/i;
const HEADING = /^[ \t#*]*(\p{L}[\p{L} ]{0,30})(?:[:：]\**[ \t]*\r?$|\r?\n[ \t]*---)|^[ \t]*#+ (.{1,40})$/gmu;
const SAYS_TO_PASS = /\b(?:pass|set|provide|specify|supply|give|omit|requires?|takes?)(?: the| an?)? [`'"]?$/i;
const CONTEXT = 200;

/** Where prose refers to a name, or may. An ordinary word that equals it does not. */
export function mentionsIn(spelt: string, name: Name): Mention[] {
  if (name.text === '' || !spelt.includes(name.text)) return [];
  // An escape such as \n must not pass for a letter.
  const text = spelt.replace(/\\[nrt\\]/g, (escape) => (escape === '\\n' ? ' \n' : '  ')).replace(/\\"/g, ' "');
  const calls = new Map(argumentsIn(text).map((each) => [each.offset, each]));
  const mentions: Mention[] = [];
  for (let offset = text.indexOf(name.text); offset >= 0; offset = text.indexOf(name.text, offset + name.text.length)) {
    const end = offset + name.text.length;
    const [before, after] = [text.slice(Math.max(0, offset - CONTEXT), offset), text.slice(end, end + CONTEXT)];
    if (/\w-?$|:\/\/\S*$/.test(before) || /^-?\w/.test(after)) continue;
    const isNamed = isWrittenAsName(name, before, after);
    const reading =
      name.kind === 'tool' ? isNamed && 'sure' : asParameter(name, text, offset, isNamed, calls.get(offset));
    if (reading) mentions.push({ offset, isSure: reading === 'sure' });
  }
  return mentions;
}

function isWrittenAsName({ kind, text, parents, children, isShadowed }: Name, before: string, after: string): boolean {
  const parent = /(\w+)(?:\[\w*\])?\.$/.exec(before)?.[1];
  if (parent !== undefined) return parents?.includes(parent) ?? false;
  const child = /^(?:\[\w*\])?\.(\w+)/.exec(after)?.[1];
  if (child !== undefined && kind === 'parameter') return children?.includes(child) ?? false;

  const rest = after.replace(/^(?: (?="))?[`'"]+/, '');
  const isIntroduced = /(?:\bthe |[`'"])$/i.test(before) && NOUNS[kind].test(rest);
  if (isIntroduced || CHINESE_NOUNS[kind].test(rest)) return kind === 'tool' || !isShadowed;
  if (isShadowed) return false;
  const isCode = /(?<![\w`])`$/.test(before) && /^(?:[`(=:[]| =)/.test(after);
  return isCode || IDENTIFIER[kind].test(text) || (kind === 'tool' ? /^\((?!e?s\))/ : /^=/).test(after);
}

/** The same name may be a field of the result, or belong to another tool. */
function asParameter(name: Name, text: string, offset: number, isNamed: boolean, call?: WrittenArgument): Reading {
  const { tool = '', tools, parents, isAlsoOutput, isInSibling } = name;
  if (call && tools?.has(call.callee)) {
    if (call.callee === tool) return parents?.includes(call.within.at(-1) ?? tool) ? 'sure' : undefined;
    return call.isKeyword || isInSibling || !isNamed ? undefined : 'doubtful';
  }
  if (!isNamed) return undefined;

  const [before, rest] = around(text, offset);
  const after = rest.slice(name.text.length);
  const named = [...`${before} ${after}`.matchAll(/(`?)(\w+(?:[.-]\w+)*)/g)].flatMap(([, tick, word = '']) =>
    [word, word.split('.')[0] ?? ''].filter((each) => tools?.has(each) && (tick || IDENTIFIER.tool.test(word))),
  );
  const isInput = INPUT_NOUN.test(after);
  if (isInSibling) {
    if (!named.includes(tool)) return undefined;
    const own = `\`?${escapeRegExp(tool)}\`?`;
    const isOwned =
      (isInput && new RegExp(`${own}(?:['’]s | ?的 ?)[\`'"]?$`).test(before)) ||
      (isInput && new RegExp(`^\\S* \\w+ (?:of|to|in) ${own}(?![\\w-])`).test(after)) ||
      (after.startsWith('=') && new RegExp(`${own} with \`?$`).test(before));
    return isOwned && !name.isShadowed ? 'sure' : 'doubtful';
  }
  if (named.some((each) => each !== tool) || (call?.isKeyword && IDENTIFIER.tool.test(call.callee))) return 'doubtful';
  if (isInput || SAYS_TO_PASS.test(before)) return 'sure';
  const heading = [...text.slice(Math.max(0, offset - 10 * CONTEXT), offset).matchAll(HEADING)].at(-1)?.[0] ?? '';
  if (/\b(?:args|arguments|parameters|inputs?)\b|参数/i.test(heading) && /^[\s*`-]*$/.test(before)) return 'sure';
  return isAlsoOutput || OUTPUT.test(`${heading} ${before}`) || isSaidToComeBack(after) ? 'doubtful' : 'sure';
}

/** As in "is returned" or "in the response", but not "and returns its status". */
function isSaidToComeBack(after: string): boolean {
  return /\b(?:returned|comes back|(?:in|of|from) (?:the|each|its|every) (?:\w+ )?(?:re(?:sponse|sult|ply)|output))|返回/i.test(
    after,
  );
}
