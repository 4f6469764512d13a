import { parseArguments } from '../../../base/arguments';
import type { ModelRequest, ToolCall } from '../../../models/model';
import type { ToolDefinition } from '../../../tools/definition';
import { calledBefore } from '../../cases/case';
import type { CallResult } from '../../conversation/environment';
import { chosenTools, subset } from '../offers';
import { offering, type ProbeInput, type Variant } from '../probe';
import { rankerOf } from '../ranking';
import { hosted, type Host } from './hosted';

const MAX_FOUND = 5;

function searchTool(tools: readonly ToolDefinition[]): ToolDefinition {
  let name = 'tool_search';
  while (tools.some((tool) => tool.name === name)) name = `host_${name}`;
  return {
    name,
    description: 'Loads the definitions of tools, so that they can be called.',
    parameters: {
      type: 'object',
      properties: {
        query: {
          type: 'string',
          description: 'The names of the tools, separated by commas, or keywords for the task.',
        },
      },
      required: ['query'],
    },
  };
}

/** The host has done the deferring, so the API must not hide a loaded tool again. */
function loadable(tool: ToolDefinition): ToolDefinition {
  return tool.native?.defer_loading ? { ...tool, native: { ...tool.native, defer_loading: undefined } } : tool;
}

/** The model has only the names and the instructions until it searches. */
export function search({ tools, cases, agent }: ProbeInput): Variant {
  const name = 'search';
  if (chosenTools(agent).length > 0)
    return { name, notRun: '`tool_choice` names a tool, which would have to be loaded' };
  const finder = searchTool(tools);
  const all = [finder, ...tools.map(loadable)];
  const names = new Set(tools.map((tool) => tool.name));
  const listing = `These tools exist, but none can be called until ${finder.name} has loaded it:\n${[...names].join('\n')}`;
  const rank = rankerOf(tools);

  /** The tools that a query names, and the best matches for its other words. */
  function foundBy(written: string): string[] {
    const query = parseArguments(written)?.query;
    const words = typeof query === 'string' ? query.split(/[\s,]+/).filter(Boolean) : [];
    const matches = rank(words.filter((word) => !names.has(word)).join(' ')).slice(0, MAX_FOUND);
    return [...new Set([...words.filter((word) => names.has(word)), ...matches.map((tool) => tool.name)])];
  }

  function answer(call: ToolCall, offered: ModelRequest['tools']): CallResult | undefined {
    if (call.name === finder.name) {
      const found = foundBy(call.arguments);
      return { result: found.length > 0 ? `Loaded: ${found.join(', ')}` : 'No tool matches that query.', changes: [] };
    }
    if (!names.has(call.name) || offered.some((tool) => tool.name === call.name)) return undefined;
    return { error: `${call.name} is not loaded. Load it with ${finder.name}, and call it again.`, changes: [] };
  }

  return {
    name,
    questions: offering(tools, cases),
    adapt(plain, { testCase }) {
      const system = [plain.request.system, listing].filter(Boolean).join('\n\n');
      const present = (request: ModelRequest): ModelRequest => {
        const searches = request.messages
          .flatMap(({ tool_calls = [] }) => tool_calls)
          .filter((call) => call.function.name === finder.name);
        const loaded = new Set([
          ...calledBefore(testCase),
          ...searches.flatMap((call) => foundBy(call.function.arguments)),
        ]);
        return { ...request, system, tools: subset(all, (tool) => tool === finder || loaded.has(tool.name)) };
      };
      // Where no call is right, the attempt is the fault, whether or not the tool was loaded.
      const expectsNoCall = testCase.expect.length === 0;
      const host: Host = {
        present,
        expectsNoCall,
        answer: (call, offered) => (expectsNoCall && call.name !== finder.name ? undefined : answer(call, offered)),
      };
      return { ...hosted(plain, host), plannedRequests: (plain.plannedRequests ?? 1) + 1 };
    },
  };
}
