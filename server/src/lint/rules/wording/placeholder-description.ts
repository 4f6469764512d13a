import { code, truncate } from '../../../base/text';
import type { Rule } from '../../rule';
import { nameMeaning, textMeaning, WEAK } from '../../../base/words/meaning';
import { passagesOf } from '../../text/parameters';
import { anyOf } from '../../../base/words/prose';
import { foldName, stems } from '../../../base/words/words';

const MAX_PLACEHOLDER_LENGTH = 100;
const PLACEHOLDER = anyOf(
  /^(?:tbd|fixme|xxx+|lorem ipsum)\b|^todo(?:$|\s?[:.!(-]| (?:add|write|describe|fill)\b)/,
  /^[<[({]*(?:n\/?a|none|null|undefined|placeholder|string|test|foo|desc|(?:no|tool|function|parameter|your|add a|a|insert|enter) description(?: (?:goes )?here| provided| available)?|description (?:goes )?here|description)[.>\])}]*$/,
  /^(?:待补充|待定|待完善|暂无(?:描述)?|无|描述|工具描述)。?$|^[\s.…?_*-]+$/,
);
/** Words that could stand in the description of any tool. */
const VAGUE = new Set(
  stems(
    'do does doe perform handle process manage helper utility useful general generic various some stuff thing something operation action task work allow let help method endpoint 处理 操作 执行 功能 进行 一些',
  ),
);

export const placeholderDescription: Rule = {
  id: 'placeholder-description',
  severity: 'warning',
  summary: 'A description that is a placeholder, or says nothing beyond the name.',
  *checkTool({ spec }) {
    for (const { text, path, parameter } of passagesOf(spec)) {
      if (text.length > MAX_PLACEHOLDER_LENGTH) continue;
      const name = parameter?.name ?? spec.name;
      const isPlaceholder = PLACEHOLDER.test(text);
      if (parameter && !isPlaceholder) continue;
      const isName = foldName(text.replace(/\.$/, '')) === foldName(name);
      if (isPlaceholder && !(parameter && (isName || /^description/i.test(text)))) {
        yield {
          path,
          message: `The description of ${code(name)} is a placeholder: "${truncate(text, 40)}". Write the real one.`,
        };
        continue;
      }
      if (parameter) continue;
      const named = nameMeaning(name);
      if ([...textMeaning(text)].some((word) => !named.has(word) && !VAGUE.has(word) && !WEAK.has(word))) continue;
      // A sentence that restates a telling name ("Close the browser") can be all there is to say.
      const suffices =
        text !== name && [...textMeaning(text)].some((word) => named.has(word) && !VAGUE.has(word) && word !== 'get');
      yield {
        path,
        message: `The description of ${code(name)} says nothing beyond its name. Say when to use it and what it returns.`,
        ...(suffices && { severity: 'info' }),
      };
    }
  },
};
