import { canonical, entriesOf, isObject, tryParseJson, type Json } from '../../base/json';
import type { Agent, Case, ExpectedCall } from '../cases/case';
import { entryFor, EVERY, pathOfEntry } from '../cases/free';
import type { ChatMessage } from '../../models/model';

/** By the old name of a tool or a parameter: its name now, and the same for the parameters in it. */
export type Names = Map<string, { to: string; inner: Names }>;

/** Lists and matchers are no step on the way to a parameter. */
function renamedValue(value: Json, names: Names | undefined): Json {
  if (Array.isArray(value)) return value.map((item) => renamedValue(item, names));
  if (!names || !isObject(value)) return value;
  // A key that a renamed one would replace has to stay, so that the case shows as edited.
  const isFree = (name: string): boolean => !Object.hasOwn(value, name);
  return Object.fromEntries(
    entriesOf(value).map(([key, inner]) => {
      const own = names.get(key);
      return [own && isFree(own.to) ? own.to : key, renamedValue(inner, key.startsWith('$') ? names : own?.inner)];
    }),
  );
}

function renamedPath([step, ...rest]: string[], names: Names | undefined): string[] {
  if (step === undefined) return [];
  const own = names?.get(step);
  const isItem = !own && (step === EVERY || /^\d+$/.test(step));
  return [own?.to ?? step, ...renamedPath(rest, isItem ? names : own?.inner)];
}

/** The case as it reads under the new names. Arguments in its messages come out in one spelling of their JSON. */
export function renamedCase(each: Case, names: Names): Case {
  const nameOf = (tool: string): string => names.get(tool)?.to ?? tool;
  const call = ({ tool, args, free }: ExpectedCall): ExpectedCall => ({
    tool: nameOf(tool),
    ...(args && { args: renamedValue(args, names.get(tool)?.inner) as Record<string, Json> }),
    ...(free && {
      free: free.map((entry) => entryFor(renamedPath(pathOfEntry(entry), names.get(tool)?.inner))).sort(),
    }),
  });
  const written = (tool: string, text: string): string => {
    const args = tryParseJson(text);
    return args === undefined ? text : canonical(renamedValue(args, names.get(tool)?.inner));
  };
  const message = (old: ChatMessage): ChatMessage => ({
    ...old,
    ...(old.role === 'tool' && typeof old.name === 'string' && { name: nameOf(old.name) }),
    ...(old.tool_calls && {
      tool_calls: old.tool_calls.map(({ function: { name, arguments: text }, ...rest }) => ({
        ...rest,
        function: { name: nameOf(name), arguments: written(name, text) },
      })),
    }),
  });
  return {
    ...each,
    messages: each.messages?.map(message),
    expect: each.expect.map(call),
    also: each.also?.map((calls) => calls.map(call)),
    via: each.via?.map(nameOf),
    before: each.before?.map(nameOf),
    results:
      each.results && Object.fromEntries(entriesOf(each.results).map(([tool, result]) => [nameOf(tool), result])),
  };
}

export function renamedAgent(agent: Agent, names: Names): Agent {
  const choice = agent.request?.tool_choice;
  if (!isObject(choice) || !isObject(choice.function) || typeof choice.function.name !== 'string') return agent;
  const name = names.get(choice.function.name)?.to ?? choice.function.name;
  return {
    ...agent,
    request: { ...agent.request, tool_choice: { ...choice, function: { ...choice.function, name } } },
  };
}
