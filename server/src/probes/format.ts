import { entriesOf } from '../base/json';
import { seededRandom, type Random } from '../base/random';
import type { ToolDefinition } from '../toolset/definition';
import { rewriteSchema } from '../toolset/schema';
import { casesOf, type Probe } from './probe';

interface FormatChange {
  /** Changes how the tools are written, and never which calls are valid. */
  apply(tools: readonly ToolDefinition[], randomFor: (label: string) => Random): ToolDefinition[];
  /** Why it may find nothing to change. */
  needs: string;
}

const FILLERS = [
  'That is the general idea.',
  'Nothing more needs to be said.',
  'This much is known.',
  'Those are the details.',
] as const;

/** A shuffle that is never the order it was given, where there is another. */
function reordered<T>(items: readonly T[], random: Random): T[] {
  const shuffled = random.shuffle(items);
  return shuffled.every((item, index) => item === items[index]) ? shuffled.reverse() : shuffled;
}

/** Quoted text may be a value to copy, so its spaces stay. */
function loosened(text: string, random: Random): string {
  const spaced = text.replace(
    /("[^"\n]*"|`[^`]*`|\B'[^'\n]*'\B)| /g,
    (space, quoted?: string) => quoted ?? random.pick([space, space, space, '  ']),
  );
  return `${random.pick([' ', '\n', '  '])}${spaced}${random.pick([' ', '\n', '\n\n'])}`;
}

export const FORMAT_CHANGES: Record<string, FormatChange> = {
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
        const parameters = rewriteSchema(tool.parameters, (schema) => {
          if (typeof schema.description === 'string') schema.description = loosened(schema.description, random);
        });
        const description = tool.description && `${loosened(tool.description, random)}${random.pick(FILLERS)}`;
        return { ...tool, ...(description && { description }), parameters };
      }),
  },
};

/** All cases of a variant get the same changed list, so that the provider's prompt cache hits. */
export const format: Probe = {
  id: 'format',
  variants({ tools, cases, seed }) {
    const own = casesOf('baseline', cases);
    return Object.entries(FORMAT_CHANGES).map(([name, change]) => {
      if (own.length === 0) return { name, notRun: 'there is no baseline case' };
      const changed = change.apply(tools, (label) => seededRandom(seed, name, label));
      return JSON.stringify(changed) === JSON.stringify(tools)
        ? { name, notRun: change.needs }
        : { name, tools: changed, cases: own };
    });
  },
};
