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
  /** False where that word may as well be a noun, or has harmless senses. */
  isCertain: boolean;
}

/** Irreversible is what destroys data, moves money or reaches other people. */
const VERBS: Record<Risk, { certain: string; possible: string }> = {
  read: {
    certain:
      'get list search find fetch retrieve read lookup describe inspect calculate compute estimate compare 获取 查询 查看 读取 搜索 查找 检索 列出 计算',
    possible:
      'query look view show check count browse preview validate verify analyze analyse summarize summarise translate convert parse explain suggest recommend predict forecast think echo grep glob ping wait resolve extract scrape detect classify evaluate measure track return is has can status info details history 检查 分析 统计 翻译 转换 返回 规划 预览',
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
      'drop truncate clear reset kill discard refund charge transfer purchase buy sell order place checkout exchange submit post reply email notify invite merge push deploy execute exec run 退款 购买 下单 提交 执行 清除',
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
const LEAD_IN =
  /^(?:(?:use |call )?this (?:tool|function) (?:to |will |can )?|use (?:this )?to |(?:a )?tool (?:to|that) |\w+ly )/i;
const JOINERS = new Set(['and', 'or', 'then', '并', '或']);

/** "Deletes" opens a description as "delete" does. */
const inProse = (word = ''): Wording | undefined =>
  WORDINGS.get(word) ?? WORDINGS.get(word.replace(/ies$/, 'y').replace(/(?<=ch|sh)es$|s$/, ''));

/** The gravest of a verb and those joined to it, as in `get_or_create`. */
function withJoined(verb: Wording, words: readonly string[]): Wording {
  return words.reduce((gravest, word, index) => {
    const joined = JOINERS.has(words[index - 1] ?? '') ? WORDINGS.get(word) : undefined;
    return joined?.isCertain && RISKS.indexOf(joined.risk) > RISKS.indexOf(gravest.risk) ? joined : gravest;
  }, verb);
}

/** The name's verb decides, unless it may be a noun (`order_status`) and the description opens with a verb. */
export const wordingOf = memoize((spec: ToolSpec): Wording | undefined => {
  const text = proseOf(spec.description);
  const name = splitName(spec.name);
  const opening = splitText(firstSentence(text).replace(LEAD_IN, ''));
  const named = name.flatMap((word) => WORDINGS.get(word) ?? []);
  // Chinese puts "by its number" before the verb.
  const opener = inProse(
    opening.find((word, index) => (index === 0 ? inProse(word) : word > '\u2e7f' && inProse(word))),
  );
  const leading = WORDINGS.get(name[0] ?? '');
  const verb =
    (leading?.risk === opener?.risk && !leading?.isCertain ? opener : undefined) ??
    named.find((each) => each.isCertain) ??
    (leading && leading.risk !== 'read' && opener?.risk !== 'read' ? leading : undefined) ??
    opener ??
    named[0];
  const wording = verb && withJoined(verb, name);
  const final = wording?.risk === 'read' ? undefined : FINAL.exec(text)?.[0];
  return final ? { risk: 'irreversible', evidence: final, isCertain: wording !== undefined } : wording;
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
