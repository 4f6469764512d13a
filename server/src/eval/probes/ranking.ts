import { groupBy } from '../../base/collections';
import { walkSchema } from '../../base/schema/schema';
import { nameMeaning, textMeaning } from '../../base/words/meaning';
import type { ToolDefinition } from '../../tools/definition';
import { descriptionsOf } from './rewording';

const NAME_WEIGHT = 2;

function weightedWords(tool: ToolDefinition): Map<string, number> {
  const parameters = walkSchema(tool.parameters).flatMap(({ name = '' }) => [...nameMeaning(name)]);
  const words = [...textMeaning(descriptionsOf(tool).join('\n')), ...parameters];
  // A long description has more words to be found by, so each counts for less.
  const weight = 1 / Math.log10(10 + words.length);
  return new Map([
    ...words.map((word) => [word, weight] as const),
    ...[...nameMeaning(tool.name)].map((word) => [word, NAME_WEIGHT] as const),
  ]);
}

/** The tools that share words with a text, ranked by those, rare words first. Ties keep the written order. */
export function rankerOf(tools: readonly ToolDefinition[]): (text: string) => ToolDefinition[] {
  const entries = tools.flatMap((tool) => [...weightedWords(tool)].map(([word, weight]) => ({ tool, word, weight })));
  const index = groupBy(entries, ({ word }) => word);
  return (text) => {
    const scores = new Map<ToolDefinition, number>();
    for (const word of textMeaning(text)) {
      const found = index.get(word) ?? [];
      const rarity = Math.log(1 + tools.length / found.length);
      for (const { tool, weight } of found) scores.set(tool, (scores.get(tool) ?? 0) + weight * rarity);
    }
    return tools.filter((tool) => scores.has(tool)).sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
  };
}
