import { groupBy } from '../../../base/collections';
import { entriesOf, fromPointer } from '../../../base/json';
import { code, listOf, plural } from '../../../base/text';
import { DEFINITION_KEYWORDS } from '../../../base/schema/schema';
import { estimateTokens } from '../../../tools/tokens';
import { automatic, removal } from '../../fixes';
import { enclosingDefinition, referencesOf } from '../../references';
import type { Rule } from '../../rule';

export const unusedDefinition: Rule = {
  id: 'unused-definition',
  severity: 'warning',
  summary: 'Definitions that nothing refers to.',
  *checkTool({ schema, nodes }) {
    if (!DEFINITION_KEYWORDS.some((keyword) => keyword in schema)) return;
    const references = referencesOf(schema);
    // A reference that leads nowhere may be meant for one of them, and a dynamic one is not followed here.
    if (references.some(({ target }) => !target) || nodes.some((node) => '$dynamicRef' in node.schema)) return;

    const byHolder = groupBy(references, ({ node }) => enclosingDefinition(node.path));
    const used = new Set(['']);
    // A pointer under a misspelt `$ref` shows that its definition is wanted.
    for (const { schema: each, path } of nodes) {
      for (const [key, value] of entriesOf(each)) {
        if (key !== '$ref' && typeof value === 'string' && value.startsWith('#/') && enclosingDefinition(path) === '')
          used.add(enclosingDefinition(fromPointer(value)));
      }
    }
    for (const holder of used)
      for (const { target = [] } of byHolder.get(holder) ?? []) used.add(enclosingDefinition(target));

    for (const keyword of DEFINITION_KEYWORDS) {
      const all = entriesOf(schema[keyword]);
      const unused = all.filter(([name]) => !used.has(enclosingDefinition([keyword, name])));
      if (unused.length === 0) continue;
      const names = unused.map(([name]) => name);
      const path = ['parameters', keyword];
      const edit = unused.length === all.length ? removal(path) : { removeFrom: path, members: names };
      yield {
        path: names.length === 1 ? [...path, ...names] : path,
        part: 'key',
        message: `Nothing refers to ${listOf(names.map(code))}, yet every request carries about ${plural(estimateTokens(JSON.stringify(unused)), 'token')} for ${names.length === 1 ? 'it' : 'them'}.`,
        fixes: [automatic({ title: `Remove ${plural(names.length, 'unused definition')}`, edits: [edit] })],
      };
    }
  },
};
