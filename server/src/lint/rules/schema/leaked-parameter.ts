import { code } from '../../../base/text';
import { proseOf } from '../../../base/words/prose';
import { at, type Rule } from '../../rule';
import { isRequired, parametersOf } from '../../text/parameters';

const KEYWORDS = /^(?:\*\*\w+|_?kw_?args)$/;

export const leakedParameter: Rule = {
  id: 'leaked-parameter',
  severity: 'error',
  summary: "A Python function's `**kwargs` or `self`, published as a required parameter.",
  *checkTool({ spec }) {
    const bare = parametersOf(spec).filter((each) => each.node.path.length === 2 && each.text === '');
    const hasKeywords = bare.some(({ name }) => KEYWORDS.test(name));
    for (const parameter of bare) {
      const { node, name, types } = parameter;
      const isLeftover =
        KEYWORDS.test(name) || (name === 'args' && hasKeywords) || (name === 'self' && node.schema.title === 'Self');
      // A generator makes a string of what has no annotation. An object or a list is the author's own choice.
      if (!isLeftover || !isRequired(parameter) || types.some((type) => type !== 'string')) continue;
      yield {
        path: at(node),
        part: 'key',
        message: `${code(name)} comes from the Python function's signature and is published as required, so a call with only the real arguments fails. Take it out of the signature, and name each argument.`,
        // A text that speaks of it may tell the model what to send.
        ...(proseOf(spec.description).includes(name) && { severity: 'warning' }),
      };
    }
  },
};
