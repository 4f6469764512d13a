import { remembered, splitName, splitText, stem, stems } from './words';

/** Words that tell no tool from another. */
const EMPTY = new Set([
  ...stems('a an the of for to in on at by with from about and or as is are be it its this that these those s their'),
  ...stems(
    'use used when ask want need you can will should api given specified specific provided particular using based',
  ),
  ...stems('information info detail data matching existing new please return'),
  ...stems(
    '的 了 和 与 或 在 对 把 将 为 是 该 此 这个 一个 用于 用来 可以 根据 通过 指定 相关 信息 数据 详情 详细 返回',
  ),
]);

/** Filler in most descriptions ("when the user asks"), but the subject of some tools. */
export const WEAK = new Set(stems('user record result call tool function 工具 用户'));

/** Words that a model takes for one another; each stands for the first of its line. */
const SYNONYMS = new Map(
  [
    'get fetch retrieve read obtain load show view display lookup look 获取 查询 查看 读取 取得 获得',
    'search find query locate 搜索 查找 检索',
    'create add make insert 创建 新建 添加 新增',
    'update edit modify change alter 更新 修改 编辑',
    'delete remove erase 删除 移除',
    'run execute',
    'calculate compute',
    'book reserve 预订 预定',
    'customer client 客户 顾客',
    'documentation docs',
    'image picture photo',
    'email mail',
    'directory folder',
    'id identifier',
    'keyword term',
    'current present',
    'all every',
  ].flatMap((line) => stems(line).map((word, _, [first = word]) => [word, first] as const)),
);

const senseOf = remembered((word) => (EMPTY.has(stem(word)) ? '' : (SYNONYMS.get(stem(word)) ?? stem(word))));

function meaningOf(words: readonly string[]): Set<string> {
  const meaning = new Set(words.map(senseOf));
  meaning.delete('');
  return meaning;
}

/** The words of a text that carry meaning, with synonyms made one. */
export function textMeaning(text: string): Set<string> {
  return meaningOf(splitText(text.replace(/\blook(s|ing)? up\b/gi, 'lookup')));
}

export function nameMeaning(name: string): Set<string> {
  return meaningOf(splitName(name.replace(/look_?up/i, (word) => word.replace('_', '').replace('U', 'u'))));
}
