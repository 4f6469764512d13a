import { groupBy } from '../../../base/collections';
import { calledBefore, messagesOf, stepToolsOf, type Case, type ExpectedCall } from '../../cases/case';
import { nameMeaning, textMeaning } from '../../../base/words/meaning';
import { textOf } from '../../../models/content';
import type { ToolDefinition } from '../../../tools/definition';
import { walkSchema } from '../../../base/schema/schema';
import { chosenTools, subset } from '../offers';
import type { ProbeInput, OfferedCase, Variant } from '../probe';
import { descriptionsOf } from '../rewording';

const TOP_K = 5;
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

/** Ranks the tools by the words that they share with a text, rare words first. Ties keep the written order. */
function rankerOf(tools: readonly ToolDefinition[]): (text: string) => ToolDefinition[] {
  const entries = tools.flatMap((tool) => [...weightedWords(tool)].map(([word, weight]) => ({ tool, word, weight })));
  const index = groupBy(entries, ({ word }) => word);
  return (text) => {
    const scores = new Map<ToolDefinition, number>();
    for (const word of textMeaning(text)) {
      const found = index.get(word) ?? [];
      const rarity = Math.log(1 + tools.length / found.length);
      for (const { tool, weight } of found) scores.set(tool, (scores.get(tool) ?? 0) + weight * rarity);
    }
    return tools.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
  };
}

function isMiss({ testCase: { expect, also = [] }, tools }: OfferedCase): boolean {
  const isOffered = (calls: ExpectedCall[]): boolean =>
    calls.length > 0 && calls.every(({ tool }) => tools.some(({ name }) => name === tool));
  return expect.length > 0 && ![expect, ...also].some(isOffered);
}

/** Offers only the tools that read most like what the user said, and those that the case uses on the way. */
export function router({ tools, cases, agent }: ProbeInput): Variant {
  const name = 'router';
  if (tools.length <= TOP_K) return { name, notRun: `it offers ${TOP_K} tools, and there are no more than that` };
  const rank = rankerOf(tools);
  const route = (testCase: Case): OfferedCase => {
    const said = messagesOf(testCase).flatMap(({ role, content }) => (role === 'user' ? textOf(content) : []));
    const best = rank(said.join('\n')).slice(0, TOP_K);
    const names = new Set([
      ...best.map((tool) => tool.name),
      ...calledBefore(testCase),
      ...stepToolsOf(testCase),
      ...chosenTools(agent),
    ]);
    const question = { testCase, tools: subset(tools, (tool) => names.has(tool.name)) };
    // Making no call must not pass where the router left no choice.
    return isMiss(question) ? { ...question, testCase: { ...testCase, also: [] } } : question;
  };
  return {
    name,
    questions: cases.map(route),
    adapt: (plain, question) =>
      isMiss(question)
        ? { ...plain, goesOn: () => false, judge: (replies) => ({ ...plain.judge(replies), routerMiss: true }) }
        : plain,
  };
}
