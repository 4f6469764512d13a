import { member } from '../../../base/json';
import { code } from '../../../base/text';
import type { Rule } from '../../rule';
import { anyOf, proseOf } from '../../../base/words/prose';

const DEPRECATED = anyOf(
  /(?:^|[.!\n] ?|[[(*@])(?:deprecated|obsolete)(?:\s?[:.,;!\])*–—-]|$| (?:in favou?r|since|as of|use|tool)\b)/,
  /\bthis (?:tool|function|endpoint|method|api|one) (?:is|has been|was|will be) (?:now )?(?:deprecated|obsolete|retired|superseded|replaced by|no longer (?:supported|maintained))/,
  /(?:^|[.!\n] ?)(?:superseded by|no longer (?:supported|maintained)|legacy[:;,.]|do not use(?: this tool)?(?:[.;:!]|$))/,
  /(?:^|[。，【[(（]|[此该本](?:工具|接口))已?经?(?:弃用|废弃|过时|下线)(?![的])/,
);

export const deprecatedTool: Rule = {
  id: 'deprecated-tool',
  severity: 'warning',
  summary: 'A deprecated tool that is still offered.',
  *checkTool({ spec, schema }) {
    const text = proseOf(spec.description);
    const isMarked = [spec.fields, spec.fields.annotations, schema].some((each) => member(each, 'deprecated') === true);
    if (!isMarked && !DEPRECATED.test(text) && !text.startsWith('DEPRECATED')) return;
    yield {
      path: ['description'],
      message: `${code(spec.name)} is deprecated but still offered, so it costs tokens and a model may still choose it. Leave it out of the list.`,
    };
  },
};
