import { hash } from 'node:crypto';
import { entriesOf, isObject, type Json } from '../../../base/json';
import type { ChatMessage, ModelRequest } from '../../../models/model';
import { PORTABLE_NAME_LIMIT } from '../../../tools/host-limits';
import { offering, type ProbeInput, type Variant } from '../probe';
import { hosted } from './hosted';

const MAX_SERVER_NAME = 20;
const DIGEST_LENGTH = 6;

const legal = (name: string): string => name.replace(/[^\w-]/g, '_');

/** `mcp__server__tool`. One that is too long, or that lost a character, ends in a digest that keeps it apart. */
export function prefixedName(server: string, tool: string): string {
  const name = `mcp__${legal(server).slice(0, MAX_SERVER_NAME)}__${legal(tool)}`;
  if (name.length <= PORTABLE_NAME_LIMIT && legal(tool) === tool) return name;
  return `${name.slice(0, PORTABLE_NAME_LIMIT - DIGEST_LENGTH - 1)}_${hash('sha256', tool).slice(0, DIGEST_LENGTH)}`;
}

/** The tools go by the host's names. Descriptions, instructions and the system prompt still use the real ones. */
export function prefixed({ toolset, tools, cases }: ProbeInput): Variant {
  const shown = (tool: string): string => prefixedName(toolset?.name ?? 'server', tool);
  const offered = tools.map((tool) => ({ ...tool, name: shown(tool.name) }));
  // The host knows no tool by its bare name, so such a call must not be judged as one of the real tool.
  const realNames = new Map([
    ...tools.map(({ name }) => [name, `${name} (without its prefix)`] as const),
    ...tools.map(({ name }) => [shown(name), name] as const),
  ]);

  const inChoice = (value: Json, key?: string): Json => {
    if (Array.isArray(value)) return value.map((item) => inChoice(item));
    if (isObject(value)) return Object.fromEntries(entriesOf(value).map(([own, item]) => [own, inChoice(item, own)]));
    return key === 'name' && typeof value === 'string' ? shown(value) : value;
  };
  const inMessage = (message: ChatMessage): ChatMessage => ({
    ...message,
    ...(message.tool_calls && {
      tool_calls: message.tool_calls.map((call) => ({
        ...call,
        function: { ...call.function, name: shown(call.function.name) },
      })),
    }),
  });
  const present = (request: ModelRequest): ModelRequest => {
    const { settings } = request;
    return {
      ...request,
      tools: offered,
      ...(settings?.tool_choice && { settings: { ...settings, tool_choice: inChoice(settings.tool_choice) } }),
    };
  };
  return {
    name: 'prefixed',
    questions: offering(tools, cases),
    adapt: (plain) =>
      hosted(plain, {
        opening: plain.request.messages.map(inMessage),
        present,
        realName: (called) => realNames.get(called) ?? called,
      }),
  };
}
