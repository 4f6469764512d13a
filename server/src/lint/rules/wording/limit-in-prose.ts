import { code, listOf } from '../../../base/text';
import { at, type Rule } from '../../rule';
import { limitsOf } from '../../text/limits';
import { hasKeyword, parametersOf } from '../../text/parameters';

const EXCLUSIVE: Record<string, string> = { minimum: 'exclusiveMinimum', maximum: 'exclusiveMaximum' };

export const limitInProse: Rule = {
  id: 'limit-in-prose',
  severity: 'info',
  summary: 'A limit that is in the description but not in the schema.',
  *checkTool({ spec, profiles }) {
    // It refuses these keywords, and asks for limits in the description instead.
    if (profiles.has('anthropic-strict')) return;
    for (const parameter of parametersOf(spec)) {
      const { node, name, facets } = parameter;
      const missing = limitsOf(parameter).filter(
        ({ keyword }) => !hasKeyword(parameter, keyword, EXCLUSIVE[keyword] ?? keyword, 'enum', 'pattern'),
      );
      if (missing.length === 0) continue;
      const keywords = listOf(missing.map(({ keyword, value }) => code(`${keyword}: ${value}`)));
      const edits = missing.map(({ keyword, value }) => ({ set: at(node, keyword), value }));
      yield {
        path: at(node),
        part: 'key',
        message: `Only the description of ${code(name)} states its limit, so nothing checks it. Add ${keywords}.`,
        fixes: facets.length === 1 ? [{ title: `Add ${keywords.replaceAll('`', '')}`, edits }] : [],
      };
    }
  },
};
