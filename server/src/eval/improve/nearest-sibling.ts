import { memoize } from '../../base/collections';
import { nameMeaning, textMeaning, WEAK } from '../../base/words/meaning';
import { firstSentence, proseOf } from '../../base/words/prose';
import type { ToolDefinition } from '../../tools/definition';

/** The share of their words that two tools need in common for a request to fall between them. */
const MIN_OVERLAP = 0.25;

/** What a tool is about, by its name and first sentence. */
const topicOf = memoize(({ name, description }: ToolDefinition): Set<string> => {
  const words = [...nameMeaning(name), ...textMeaning(firstSentence(proseOf(description)))];
  return new Set(words.filter((word) => !WEAK.has(word)));
});

/** The sibling that the tool is most easily taken for, if one is near enough. */
export function nearestSibling(tool: ToolDefinition, tools: readonly ToolDefinition[]): ToolDefinition | undefined {
  const own = [...topicOf(tool)];
  let nearest: { sibling?: ToolDefinition; overlap: number } = { overlap: MIN_OVERLAP };
  for (const sibling of tools) {
    const theirs = topicOf(sibling);
    const shared = own.filter((word) => theirs.has(word)).length;
    const overlap = shared / (own.length + theirs.size - shared);
    // With no word of its own, no request could be on this tool's side of the border.
    if (shared === own.length || overlap <= nearest.overlap) continue;
    const named = [...nameMeaning(tool.name), ...nameMeaning(sibling.name)];
    // Descriptions in one house style share words such as "get" and "current", whatever they are about.
    const sharesSubject = own.some(
      (word) => word !== 'get' && theirs.has(word) && (named.includes(word) || !/^[a-z]+$/.test(word)),
    );
    if (sharesSubject) nearest = { sibling, overlap };
  }
  return nearest.sibling;
}
