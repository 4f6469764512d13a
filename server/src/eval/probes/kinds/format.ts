import { entriesOf } from '../../../base/json';
import { seededRandom, type Random } from '../../../base/random';
import type { Paraphrases } from '../../cases/case';
import type { ToolDefinition } from '../../../tools/definition';
import { rewriteSchema } from '../../../base/schema/schema';
import { offering, onBaseline } from '../probe';
import { lostInRewording, QUOTED } from '../rewording';

interface FormatChange {
  /** Changes how the tools are written, and never which calls are valid. */
  apply(
    tools: readonly ToolDefinition[],
    randomFor: (label: string) => Random,
    paraphrases: Paraphrases,
  ): ToolDefinition[];
  /** Why it may find nothing to change. */
  needs: string;
}

const FILLERS = [
  'That is the general idea.',
  'Nothing more needs to be said.',
  'This much is known.',
  'Those are the details.',
] as const;

const QUOTED_OR_SPACE = new RegExp(`(${QUOTED.source})| `, 'g');

/** A shuffle that is never the order it was given, where there is another. */
function reordered<T>(items: readonly T[], random: Random): T[] {
  const shuffled = random.shuffle(items);
  return shuffled.every((item, index) => item === items[index]) ? shuffled.reverse() : shuffled;
}

/** Quoted text may be a value to copy, so its spaces stay. */
function loosened(text: string, random: Random): string {
  const spaced = text.replace(
    QUOTED_OR_SPACE,
    (space, quoted?: string) => quoted ?? random.pick([space, space, space, '  ']),
  );
  return `${random.pick([' ', '\n', '  '])}${spaced}${random.pick([' ', '\n', '\n\n'])}`;
}

/** A kept rewording that has lost nothing, or else the text itself. The file is the user's to edit, so each is checked. */
function reworded(text: string, paraphrases: Paraphrases, random: Random): string {
  const kept = Object.hasOwn(paraphrases, text) ? paraphrases[text] : undefined;
  const [first, ...others] = (kept ?? []).filter(
    (each) => each.trim() !== '' && each !== text && lostInRewording(text, each).length === 0,
  );
  return first === undefined ? text : random.pick([first, ...others]);
}

function withDescriptions(tool: ToolDefinition, change: (text: string) => string): ToolDefinition {
  const parameters = rewriteSchema(tool.parameters, (schema) => {
    if (typeof schema.description === 'string') schema.description = change(schema.description);
  });
  return { ...tool, ...(tool.description && { description: change(tool.description) }), parameters };
}

const FORMAT_CHANGES: Record<string, FormatChange> = {
  'reorder-tools': {
    needs: 'there is only one tool',
    apply: (tools, randomFor) => reordered(tools, randomFor('')),
  },
  'reorder-parameters': {
    needs: 'no tool has two parameters',
    apply: (tools, randomFor) =>
      tools.map((tool) => {
        const random = randomFor(tool.name);
        const parameters = rewriteSchema(tool.parameters, (schema) => {
          const properties = entriesOf(schema.properties);
          if (properties.length > 1) schema.properties = Object.fromEntries(reordered(properties, random));
        });
        return { ...tool, parameters };
      }),
  },
  noise: {
    needs: 'there are no descriptions',
    apply: (tools, randomFor) =>
      tools.map((tool) => {
        const random = randomFor(tool.name);
        const loose = withDescriptions(tool, (text) => loosened(text, random));
        return loose.description ? { ...loose, description: loose.description + random.pick(FILLERS) } : loose;
      }),
  },
  paraphrase: {
    needs: 'the case file keeps no usable rewording of these descriptions',
    apply: (tools, randomFor, paraphrases) =>
      tools.map((tool) => {
        const random = randomFor(tool.name);
        return withDescriptions(tool, (text) => reworded(text, paraphrases, random));
      }),
  },
};

/** All cases of a variant get the same changed list, so that the provider's prompt cache hits. */
export default onBaseline(({ tools, cases, paraphrases, seed }) =>
  Object.entries(FORMAT_CHANGES).map(([name, change]) => {
    const changed = change.apply(tools, (label) => seededRandom(seed, name, label), paraphrases);
    return JSON.stringify(changed) === JSON.stringify(tools)
      ? { name, notRun: change.needs }
      : { name, questions: offering(changed, cases) };
  }),
);
