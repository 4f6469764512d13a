import { memoize } from '../base/collections';
import { member } from '../base/json';
import { RISKS, type Risk } from '../config/names';
import type { ToolSpec } from '../toolset/toolset';
import { firstSentence, proseOf } from './text/prose';
import { splitName, splitText } from './text/words';

/** What a tool's name and description say that it does. */
export interface Wording {
  risk: Risk;
  /** The word or phrase that says so. */
  evidence: string;
  /** The tool's own verb, where the evidence is a phrase. */
  verb?: string;
  /** False where that word may as well be a noun, or has harmless senses. */
  isCertain: boolean;
}

/** Irreversible is what destroys data, moves money or reaches other people. */
const VERBS: Record<Risk, { certain: string; possible: string }> = {
  read: {
    certain:
      'get list search find fetch retrieve read lookup describe inspect calculate compute estimate compare 获取 查询 查看 读取 搜索 查找 检索 列出 计算',
    possible:
      'query look view show check count browse preview validate verify analyze analyse summarize summarise translate convert parse explain suggest recommend predict forecast think echo grep glob ping wait resolve extract scrape detect classify evaluate measure track is has can status info details history 检查 分析 统计 翻译 转换 返回 规划 预览',
  },
  write: {
    certain:
      'create update modify edit write insert upsert append rename save upload assign unassign enable disable activate deactivate install register subscribe unsubscribe 创建 新建 新增 更新 修改 编辑 写入 保存 上传',
    possible:
      'add set put patch change replace move copy make mark toggle turn start stop restart reboot pause resume suspend open close lock unlock archive restore import sync schedule reschedule book reserve apply approve reject grant attach link connect disconnect star unstar fork commit store record log manage configure click type fill press 添加 设置 移动 预订 预约 开启 关闭',
  },
  irreversible: {
    certain:
      'delete remove erase destroy purge wipe terminate revoke cancel overwrite uninstall send pay withdraw publish 删除 移除 清空 销毁 取消 撤销 发送 支付 转账 发布',
    possible:
      'drop truncate clear reset kill discard refund return charge transfer purchase buy sell order place checkout exchange submit post reply email notify invite merge push deploy execute exec run 退款 购买 下单 提交 执行 清除',
  },
};

const WORDINGS = new Map<string, Wording>(
  RISKS.flatMap((risk) =>
    Object.entries(VERBS[risk]).flatMap(([kind, words]) =>
      words.split(' ').map((word) => [word, { risk, evidence: word, isCertain: kind === 'certain' }] as const),
    ),
  ),
);

const FINAL =
  /\b(?:can ?not|can't) be (?:undone|reversed|reverted|recovered)|(?<!not |nothing )\b(?:irreversibl[ey]|permanently)\b|不可(?:恢复|撤销|逆)|无法(?:恢复|撤销)|永久删除/i;
const CHANGES_NOTHING =
  /\bwithout (?:changing|modifying|saving|deleting|writing) anything|\bnothing is (?:saved|changed|written|deleted|stored|sent)|\b(?:changes|saves) nothing|不会(?:修改|保存|删除)任何/i;
/** After one of these, the word before is a noun: `transfer_history`, `email_lookup`. */
const LOOKING = /^(?:history|lookup|search|status|list|log|info|details?|summary|stats|count|preview|report)$/;
const LEAD_IN =
  /^(?:(?:use |call )?this (?:tool|function) (?:to |will |can )?|use (?:this )?to |(?:a )?tool (?:to|that) |\w+ly )/i;
const HAN = /\p{Script=Han}/u;
const JOINERS = new Set(['and', 'or', 'then', '并', '或']);

/** Verbs that change nothing in many of their uses, even as a tool's own verb: one can run a query, or open a page. */
const OFTEN_HARMLESS =
  /^(?:run|exec|execute|open|close|make|start|stop|apply|manage|connect|return|order|submit|post|执行)$/;
const OBJECTS = new Set(['it', 'them', 'the', 'a', 'an', 'its', 'all']);

/** "Deletes" opens a description as "delete" does. */
const inProse = (word = ''): Wording | undefined =>
  WORDINGS.get(word) ?? WORDINGS.get(word.replace(/ies$/, 'y').replace(/(?<=ch|sh)es$|s$/, ''));

const graver = (a: Wording, b: Wording | undefined): Wording =>
  b && RISKS.indexOf(b.risk) > RISKS.indexOf(a.risk) ? b : a;

/** The verbs that follow "and" or "or", as in `get_or_create`. In prose, only an object shows that one is a verb. */
function joinedVerbs(words: readonly string[], isProse: boolean): Wording[] {
  return words.flatMap((word, index) => {
    const verb = JOINERS.has(words[index - 1] ?? '') ? inProse(word) : undefined;
    return verb?.isCertain && (!isProse || index === 2 || OBJECTS.has(words[index + 1] ?? '')) ? verb : [];
  });
}

/** The name's verb decides, unless it may be a noun (`order_status`) and the description opens with another. */
function mainVerb(name: readonly string[], opening: readonly string[]): Wording | undefined {
  const named = name.flatMap((word) => WORDINGS.get(word) ?? []);
  // Chinese puts "by its number" before the verb.
  const opener = inProse(opening.find((word, index) => (index === 0 || HAN.test(word)) && inProse(word)));
  const leading = WORDINGS.get(name[0] ?? '');
  if (opener && opener === leading) {
    if (
      !opener.isCertain &&
      name.length > 1 &&
      LOOKING.test(name.at(-1) ?? '') &&
      !OBJECTS.has(opening[1] ?? '') &&
      !opening[0]?.endsWith('s')
    )
      return { ...opener, isCertain: false };
    const isSum = opening.includes('numbers') || opening.includes('integers');
    return isSum ? WORDINGS.get('calculate') : { ...opener, isCertain: !OFTEN_HARMLESS.test(opener.evidence) };
  }
  // A question such as `can_send` does not do what it asks about.
  if (leading?.risk === 'read' && (opener?.risk === 'read' || /^(?:is|has|can)$/.test(leading.evidence)))
    return leading;
  // "Sends a request" may well describe a read; "deletes" never does.
  if (opener?.isCertain && opener.risk === 'irreversible' && opener.evidence !== 'send') return opener;
  const described = opener?.evidence === 'return' ? { ...opener, risk: 'read' as const } : opener;
  const isLedByVerb = leading && leading.risk !== 'read' && described?.risk !== 'read' && !described?.isCertain;
  return named.find((each) => each.isCertain) ?? (isLedByVerb ? leading : described) ?? named[0];
}

export const wordingOf = memoize((spec: ToolSpec): Wording | undefined => {
  const text = proseOf(spec.description);
  const name = splitName(spec.name);
  const [clause = ''] = firstSentence(text)
    .replace(LEAD_IN, '')
    .split(/ (?:so|to|that|which|before|you) /, 1);
  const opening = splitText(clause.replace(/^(\w+),/, '$1 and'));
  const harmless = CHANGES_NOTHING.exec(text)?.[0];
  if (harmless) return { risk: 'read', evidence: harmless, isCertain: false };
  const verb = mainVerb(name, opening);
  const wording = verb && [...joinedVerbs(name, false), ...joinedVerbs(opening, true)].reduce(graver, verb);
  const final = wording?.risk === 'read' ? undefined : FINAL.exec(text)?.[0];
  return final
    ? { risk: 'irreversible', evidence: final, verb: wording?.evidence, isCertain: wording !== undefined }
    : wording;
});

/** A tool whose wording says nothing is taken to write. */
export function sideEffectOf(
  spec: ToolSpec,
  configured?: Risk,
): { risk: Risk; from: 'config' | 'annotations' | 'wording' } {
  if (configured) return { risk: configured, from: 'config' };
  const readOnly = member(spec.fields.annotations, 'readOnlyHint');
  const destructive = member(spec.fields.annotations, 'destructiveHint');
  if (readOnly === true) return { risk: 'read', from: 'annotations' };
  if (destructive === true) return { risk: 'irreversible', from: 'annotations' };
  const worded = wordingOf(spec)?.risk ?? 'write';
  if (readOnly === false && (destructive === false || worded === 'read')) return { risk: 'write', from: 'annotations' };
  if (destructive === false && worded === 'irreversible') return { risk: 'write', from: 'annotations' };
  return { risk: worded, from: 'wording' };
}

/** Whether tools are named with this word as their verb. */
export const isVerb = (word: string): boolean => WORDINGS.has(word);
