import { code, truncate } from '../../../base/text';
import { propertyNames, requiredNames } from '../../../base/schema/schema';
import type { Rule } from '../../rule';
import { passagesOf } from '../../text/parameters';
import { anyOf, around } from '../../../base/words/prose';

const ENFORCING = ['anyOf', 'oneOf', 'allOf', 'if', 'not', 'dependentRequired', 'dependentSchemas', 'dependencies'];
const CONDITION = anyOf(
  /(?<!not )\b(?:required|mandatory|needed) (?:only )?(?:if|when|unless|for|with)\b|\bmust be (?:provided|set|given|specified) (?:if|when|unless)\b/,
  /\bmutually exclusive\b|\bnot both\b|\b(?:cannot|can't|must not|do not) (?:be )?(?:used?|combined?|set|given|specified) (?:together )?with\b/,
  /\b(?:provide|pass|give|specify|supply|set) (?:either|exactly one|at least one|only one)\b|\b(?:exactly|at least|only) one of\b|\beither \S+ or \S+ (?:is required|must be)/,
  /\bonly (?:valid|allowed) (?:if|when|with)\b/,
  /二选一|互斥|不能同时|不可同时|至少(?:提供|填写|传入?)?其?中?一[个项]|时必[填传须]/,
);

export const conditionInProse: Rule = {
  id: 'condition-in-prose',
  severity: 'info',
  summary: 'An either-or or conditional rule that only the description states.',
  *checkTool({ spec, schema }) {
    // One note for each object: its conditions have one cure.
    const noted = new Set<unknown>();
    for (const { text, path, parameter } of passagesOf(spec)) {
      const match = CONDITION.exec(text);
      const owner = parameter?.node.parent?.schema ?? schema;
      if (!match || noted.has(owner) || ENFORCING.some((keyword) => keyword in owner)) continue;
      const required = requiredNames(owner);
      if (propertyNames(owner).length < 2 || propertyNames(owner).length === required.length) continue;
      if (parameter && required.includes(parameter.name)) continue;
      const sentence = around(text, match.index).join('').trim();
      // A tool's description also sets conditions that are not about its parameters.
      const isAboutParameters =
        /one of|二选一|至少/i.test(sentence) || propertyNames(owner).some((name) => sentence.includes(name));
      if (!parameter && !isAboutParameters) continue;
      noted.add(owner);
      yield {
        path,
        message: `Nothing in the schema of ${code(spec.name)} enforces "${truncate(sentence, 100)}". Check it in the tool and answer with a clear error, or split the tool.`,
      };
    }
  },
};
