import { RISKS, type Risk } from '../../config/names';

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

export const WORDINGS = new Map<string, Wording>(
  RISKS.flatMap((risk) =>
    Object.entries(VERBS[risk]).flatMap(([kind, words]) =>
      words.split(' ').map((word) => [word, { risk, evidence: word, isCertain: kind === 'certain' }] as const),
    ),
  ),
);

export const CHANGES_NOTHING =
  /\bwithout (?:changing|modifying|saving|deleting|writing) anything|\bnothing is (?:saved|changed|written|deleted|stored|sent)|\b(?:changes|saves) nothing|不会(?:修改|保存|删除)任何/i;
/** After one of these, the word before is a noun: `transfer_history`, `email_lookup`. */
export const LOOKING = /^(?:history|lookup|search|status|list|log|info|details?|summary|stats|count|preview|report)$/;
export const LEAD_IN =
  /^(?:(?:use |call )?this (?:tool|function) (?:to |will |can )?|use (?:this )?to |(?:a )?tool (?:to|that) |\w+ly )/i;
export const JOINERS = new Set(['and', 'or', 'then', '并', '或']);

/** Verbs that change nothing in many of their uses, even as a tool's own verb: one can run a query, or open a page. */
export const OFTEN_HARMLESS =
  /^(?:run|exec|execute|open|close|make|start|stop|apply|manage|connect|return|order|submit|post|执行)$/;

/** "Deletes" opens a description as "delete" does. */
export const inProse = (word = ''): Wording | undefined =>
  WORDINGS.get(word) ?? WORDINGS.get(word.replace(/ies$/, 'y').replace(/(?<=ch|sh)es$|s$/, ''));
