import { getOrInsert, groupBy, memoize } from '../../../base/collections';
import { isObject, type JsonObject } from '../../../base/json';
import { propertyNames } from '../../../base/schema/schema';
import { splitName, stem } from '../../../base/words/words';
import type { ToolDefinition } from '../../../tools/definition';
import type { ExpectedCall } from '../../cases/case';
import { argumentProblems } from '../../verdicts/arguments';
import { witnessOf } from './witness';

export interface PlayedCall {
  tool: ToolDefinition;
  args: JsonObject;
}

export const isValid = ({ tool, args }: PlayedCall): boolean => argumentProblems(tool.parameters, args).length === 0;

export const nameStems = (name: string): string[] => splitName(name).map(stem);

/** Makes calls to the tools of one toolset. All its cases share what is found here. */
class Calls {
  readonly byName: Map<string, ToolDefinition>;
  private readonly byWord: Map<string, { tool: ToolDefinition }[]>;
  private readonly siblings = new Map<ToolDefinition, ToolDefinition[][]>();

  constructor(tools: readonly ToolDefinition[]) {
    this.byName = new Map(tools.map((tool) => [tool.name, tool]));
    const entries = tools.flatMap((tool) => termsOf(tool).map((word) => ({ word, tool })));
    this.byWord = groupBy(entries, ({ word }) => word);
  }

  /** A call that should meet the expected one. The judge has the last word. */
  meeting({ tool: name, args: expected = {} }: ExpectedCall): PlayedCall | undefined {
    const tool = this.byName.get(name);
    const args = tool && witnessOf(tool.parameters, expected);
    return tool && isObject(args) ? { tool, args } : undefined;
  }

  /** A valid call with made-up values. */
  readonly anyTo = memoize((tool: ToolDefinition): PlayedCall | undefined => {
    const call = this.meeting({ tool: tool.name });
    return call && isValid(call) ? call : undefined;
  });

  /** A valid call to the first of `tools` that is wanted and can be called. */
  firstOf(tools: readonly ToolDefinition[], isWanted: (name: string) => boolean): PlayedCall | undefined {
    const found = tools.find((tool) => isWanted(tool.name) && this.anyTo(tool));
    return found && this.anyTo(found);
  }

  /** To the tool that shares the rarest word of its name or parameters with this one. */
  toSibling(tool: ToolDefinition, isWanted: (name: string) => boolean): PlayedCall | undefined {
    for (const group of getOrInsert(this.siblings, tool, () => this.sharing(termsOf(tool)))) {
      const call = this.firstOf(group, isWanted);
      if (call) return call;
    }
    return undefined;
  }

  private readonly toolsIn = memoize((entries: { tool: ToolDefinition }[]) => entries.map(({ tool }) => tool));

  private sharing(words: readonly string[]): ToolDefinition[][] {
    return words.map((word) => this.toolsIn(this.byWord.get(word) ?? [])).sort((a, b) => a.length - b.length);
  }
}

const termsOf = ({ name, parameters }: ToolDefinition): string[] => [
  ...new Set([...nameStems(name), ...propertyNames(parameters)]),
];

export const callsTo = memoize((tools: readonly ToolDefinition[]) => new Calls(tools));
