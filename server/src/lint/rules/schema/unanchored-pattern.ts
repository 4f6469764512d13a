import { setFix } from '../../fixes';
import { at, type Rule } from '../../rule';

/** A repeated class, as in `[A-Z]+` or `\d{4}`, spells out a whole value. `\S` or `^https:` asks only for a part. */
const SPELLS_VALUE = /(?:\]|\\[dw])[+*{]/;
const ASKS_FOR_PART = /^\(*\^|\$\)*$|\.[*+]|\(\?[=!]/;

export const unanchoredPattern: Rule = {
  id: 'unanchored-pattern',
  severity: 'warning',
  summary: 'A pattern without `^` and `$`.',
  *checkTool({ nodes }) {
    for (const node of nodes) {
      const { pattern } = node.schema;
      if (typeof pattern !== 'string' || (pattern.startsWith('^') && pattern.endsWith('$'))) continue;
      const path = at(node, 'pattern');
      const refusal = 'llama.cpp rejects a request in which a pattern does not start with `^` and end with `$`.';
      if (!SPELLS_VALUE.test(pattern) || ASKS_FOR_PART.test(pattern)) {
        yield { path, severity: 'info', message: `${refusal} To match a part, write \`.*\` for the rest.` };
        continue;
      }
      yield {
        path,
        message: `This pattern admits any text that holds a match, and ${refusal}`,
        fixes: [setFix(path, pattern.includes('|') ? `^(${pattern})$` : `^${pattern}$`)],
      };
    }
  },
};
