import { memoize } from '../../../base/collections';
import { isObject } from '../../../base/json';
import { code } from '../../../base/text';
import { requiredNames } from '../../../toolset/schema';
import type { Tool, ToolSpec } from '../../../toolset/toolset';
import type { Rule } from '../../rule';
import { nameMeaning, textMeaning } from '../../text/meaning';

/** How many earlier tools with the same key a tool is held against. It keeps the rule linear. */
const MAX_RIVALS = 8;

interface Profile {
  spec: ToolSpec;
  name: Set<string>;
  text: Set<string>;
  nameKey: string;
  /** Tools that share none of these cannot be confusable. */
  keys: string[];
}

const keyOf = (words: Iterable<string>): string => [...words].sort().join(' ');

const profileOf = memoize((spec: ToolSpec): Profile => {
  const name = nameMeaning(spec.name);
  const text = textMeaning(spec.description ?? '');
  const opening = textMeaning(spec.description?.trim().split(/[.!?]\s|[。！？\n]/, 1)[0] ?? '');
  const required = isObject(spec.parameters) ? requiredNames(spec.parameters) : [];
  const nameKey = keyOf(name);
  const keys = [
    `name ${nameKey}`,
    `opening ${keyOf(opening)}`,
    ...(required.length > 0 ? [`takes ${keyOf(required)} ${[...text][0] ?? ''}`] : []),
  ];
  return { spec, name, text, nameKey, keys };
});

function only(words: Set<string>, notIn: Set<string>): string[] {
  return [...words].filter((word) => !notIn.has(word));
}

/** Why a model cannot tell two tools apart, if it cannot. */
function likeness(a: Profile, b: Profile): string | undefined {
  if (a.text.size === 0 || b.text.size === 0 || a.spec.name === b.spec.name) return undefined;
  const [onlyA, onlyB] = [only(a.text, b.text), only(b.text, a.text)];
  const shared = a.text.size - onlyA.length;
  const overlap = shared / (shared + onlyA.length + onlyB.length);
  if (overlap === 1) return 'their descriptions say the same';
  const pointsTo = (from: Profile, to: Profile): boolean => from.spec.description?.includes(to.spec.name) ?? false;
  if (overlap < 0.4 || pointsTo(a, b) || pointsTo(b, a)) return undefined;
  if (a.nameKey === b.nameKey) return 'their names mean the same, and their descriptions are alike';
  // A deliberate pair swaps one word for another (star, unstar), or adds a word that its name also has.
  const isContrast = onlyA.length > 0 && onlyB.length > 0;
  const isNamed = onlyA.some((word) => a.name.has(word)) || onlyB.some((word) => b.name.has(word));
  return overlap >= 0.75 && !isContrast && !isNamed ? 'their descriptions are nearly the same' : undefined;
}

export const confusableTools: Rule = {
  id: 'confusable-tools',
  severity: 'warning',
  summary: 'Two tools that a model cannot tell apart.',
  *checkToolset(tools) {
    const earlier = new Map<string, Tool[]>();
    for (const tool of tools) {
      const profile = profileOf(tool.spec);
      for (const rival of new Set(profile.keys.flatMap((key) => earlier.get(key) ?? []))) {
        const reason = likeness(profile, profileOf(rival.spec));
        if (!reason) continue;
        yield {
          tool,
          path: ['description'],
          message: `A model cannot tell ${code(tool.spec.name)} from ${code(rival.spec.name)}: ${reason}. Say when to use each.`,
          related: { tool: rival, path: ['description'], message: `The description of ${rival.spec.name}` },
        };
        break;
      }
      for (const key of profile.keys) earlier.set(key, [...(earlier.get(key) ?? []).slice(1 - MAX_RIVALS), tool]);
    }
  },
};
