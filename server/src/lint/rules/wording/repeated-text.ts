import { memoize } from '../../../base/collections';
import { truncate } from '../../../base/text';
import type { Tool, ToolSpec } from '../../../tools/toolset';
import type { Rule } from '../../rule';
import { proseOf, sentencesOf } from '../../../base/words/prose';

const MIN_TOOLS = 5;
const MIN_SHARE = 0.5;
const MIN_LENGTH = 12;
/** Boilerplate stands at the start or the end. */
const EDGE = 3;

const edgesOf = memoize((spec: ToolSpec): string[] => {
  const sentences = sentencesOf(proseOf(spec.description))
    .map((each) => each.trim())
    .filter(({ length }) => length >= MIN_LENGTH);
  return [...new Set([...sentences.slice(0, 1), ...sentences.slice(-EDGE)])];
});

export const repeatedText: Rule = {
  id: 'repeated-text',
  severity: 'info',
  summary: 'A sentence that most descriptions repeat.',
  *checkToolset(tools) {
    const uses = new Map<string, { tool: Tool; count: number }>();
    for (const tool of tools) {
      for (const sentence of edgesOf(tool.spec)) {
        const use = uses.get(sentence);
        if (use) use.count++;
        else uses.set(sentence, { tool, count: 1 });
      }
    }
    for (const [sentence, { tool, count }] of uses) {
      if (count < MIN_TOOLS || count <= tools.length * MIN_SHARE) continue;
      yield {
        tool,
        path: ['description'],
        message: `"${truncate(sentence, 60)}" is in ${count} of ${tools.length} descriptions. It costs tokens and tells no tool from another: say it once, or drop it.`,
      };
      return;
    }
  },
};
