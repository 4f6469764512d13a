import { asText, entriesOf, member } from '../../base/json';
import type { RecordedCall, Recording } from './recording';

/** Hosts such as Claude Code put the server's name before that of an MCP tool. */
const MCP_PREFIX = /^mcp__.+?__/;
/** What other hosts put between the two. A single `_` would take a host's `update_plan` for a toolset's `plan`. */
const SEPARATOR = /__|[./:]/g;
/** How the Agents SDKs, LangGraph and Google's ADK name the tool that hands a conversation over. */
const TRANSFER = /^transfer_(?:back_)?to_(.+)/;
/** How Claude Code and Codex answer a call to a tool that nobody has. */
const NO_SUCH_TOOL = /^(?:<tool_use_error>)?(?:Error: )?(?:No such tool|unsupported call)/;

const serverOf = ({ tool }: RecordedCall): string | undefined => MCP_PREFIX.exec(tool)?.[0];
const isNobodys = ({ given }: RecordedCall): boolean => NO_SUCH_TOOL.test(asText(given?.error ?? given?.result ?? ''));
const callsIn = ({ messages }: Recording): RecordedCall[] => messages.flatMap(({ calls }) => calls);

/** The agent that a call hands over to. The name alone is not enough: a model may make up `transfer_to_savings`. */
function handoffOf(
  { tool, args, given }: RecordedCall,
  from: string | undefined,
  nextAgent: () => string | undefined,
): string | undefined {
  if (given?.error !== undefined) return undefined;
  const [only, ...others] = entriesOf(given?.result);
  // The Agents SDKs answer so, whatever the tool is called.
  if (only?.[0] === 'assistant' && typeof only[1] === 'string' && others.length === 0) return only[1];
  const named = TRANSFER.exec(tool)?.[1];
  if (named === undefined) return undefined;
  const asked = named === 'agent' && member(args, 'agent_name');
  if (typeof asked === 'string') return asked;
  const next = nextAgent();
  if (next !== undefined && next !== from) return next;
  return asText(given?.result ?? '').startsWith('Successfully transferred') ? named : undefined;
}

/**
 * Sorts the calls by whose they are, in place. The toolset's get its names, hand-offs become steps, and those of a host or of
 * another MCP server are taken out and counted. Any other stays, as a call to an unknown tool.
 */
export function keepOwnCalls(recordings: readonly Recording[], offered: ReadonlySet<string>): Map<string, number> {
  const ownName = ({ tool }: RecordedCall): string | undefined =>
    [tool, tool.replace(MCP_PREFIX, '')].find((name) => offered.has(name));
  const servers = new Set(
    recordings.flatMap((each) => callsIn(each).flatMap((call) => (ownName(call) && serverOf(call)) ?? [])),
  );
  const afterPrefix = ({ tool }: RecordedCall): string | undefined =>
    [...tool.matchAll(SEPARATOR)]
      .map(({ index, 0: separator }) => tool.slice(index + separator.length))
      .find((name) => offered.has(name));
  const prefixes = [
    ...new Set(
      recordings.flatMap(callsIn).flatMap((call) => {
        const name = afterPrefix(call);
        return name ? call.tool.slice(0, -name.length) : [];
      }),
    ),
  ];
  const foreign = new Map<string, number>();

  for (const recording of recordings) {
    if (recording.isBenchmark) continue;
    const isHosted = recording.isHosted ?? callsIn(recording).some((call) => servers.has(serverOf(call) ?? ''));
    const isForeign = (call: RecordedCall): boolean => {
      const server = serverOf(call);
      if (isNobodys(call) || prefixes.some((prefix) => call.tool.startsWith(prefix))) return false;
      return call.isBuiltIn ?? (server ? servers.size > 0 && !servers.has(server) : isHosted);
    };
    let active: string | undefined;
    for (const [index, message] of recording.messages.entries()) {
      if (message.by !== 'agent') continue;
      const agent = (active = message.agent ?? active);
      const next = (): string | undefined =>
        recording.messages.find(({ by }, at) => at > index && by === 'agent')?.agent;
      const [calls, handoffs]: [RecordedCall[], string[]] = [[], []];
      for (const call of message.calls) {
        // Without a host to add it, the model made the prefix up.
        const tool = ownName(call) ?? (recording.isHosted && !isNobodys(call) ? afterPrefix(call) : undefined);
        const to = tool ? undefined : handoffOf(call, agent, next);
        if (to) handoffs.push((active = to));
        else if (!tool && isForeign(call)) {
          foreign.set(call.tool, (foreign.get(call.tool) ?? 0) + 1);
          recording.hasForeignCalls = true;
        } else calls.push(tool && tool !== call.tool ? { ...call, tool } : call);
      }
      Object.assign(message, { calls }, agent && { agent }, handoffs.length > 0 && { handoffs });
    }
  }
  return foreign;
}
