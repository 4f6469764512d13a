import type { Json } from '../json';
import { anyOf, proseOf } from './prose';

const DEPRECATED = anyOf(
  /(?:^|[.!\n] ?|[[(*@])(?:deprecated|obsolete)(?:\s?[:.,;!\])*–—-]|$| (?:in favou?r|since|as of|use|tool)\b)/,
  /\bthis (?:tool|function|endpoint|method|api|one) (?:is|has been|was|will be) (?:now )?(?:deprecated|obsolete|retired|superseded|replaced by|no longer (?:supported|maintained))/,
  /(?:^|[.!\n] ?)(?:superseded by|no longer (?:supported|maintained)|legacy[:;,.]|do not use(?: this tool)?(?:[.;:!]|$))/,
  /(?:^|[。，【[(（]|[此该本](?:工具|接口))已?经?(?:弃用|废弃|过时|下线)(?![的])/,
);

export function saysDeprecated(description: Json | undefined): boolean {
  const text = proseOf(description);
  return DEPRECATED.test(text) || text.startsWith('DEPRECATED');
}
