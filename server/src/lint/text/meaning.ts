import { nameWords, stem, wordsOf } from './words';

const stems = (words: string): string[] => words.split(' ').map(stem);

/** Words that tell no tool from another. */
const EMPTY = new Set([
  ...stems('a an the of for to in on at by with from about and or as is are be it its this that these those s'),
  ...stems('use when user ask want need you can will should call tool function api given specified specific provided'),
  ...stems('information info detail data record result matching existing new please'),
  ...stems(
    '的 了 和 与 或 在 对 把 将 为 是 该 此 这个 一个 用于 用来 可以 根据 通过 指定 相关 信息 数据 详情 详细 工具 用户 返回',
  ),
  stem('return'),
]);

/** Words that a model takes for one another; each stands for the first of its line. */
const SYNONYMS = new Map(
  [
    'get fetch retrieve read obtain load show view lookup look 获取 查询 查看 读取 取得',
    'search find query 搜索 查找 检索',
    'create add make insert 创建 新建 添加 新增',
    'update edit modify change 更新 修改 编辑',
    'delete remove erase 删除 移除',
    'run execute',
  ].flatMap((line) => stems(line).map((word, _, [first = word]) => [word, first] as const)),
);

function meaningOf(words: string[]): Set<string> {
  const meaning = new Set<string>();
  for (const word of words) if (!EMPTY.has(word)) meaning.add(SYNONYMS.get(word) ?? word);
  return meaning;
}

/** The words of a text that carry meaning, with synonyms made one. */
export function textMeaning(text: string): Set<string> {
  return meaningOf(wordsOf(text.replace(/\blook(s|ing)? up\b/gi, 'lookup')));
}

export function nameMeaning(name: string): Set<string> {
  return meaningOf(nameWords(name));
}
