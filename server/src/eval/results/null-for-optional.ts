import { childEntriesOf, fromPointer, itemsOf, member, type Json } from '../../base/json';
import type { TrialFault } from './blame';
import type { RunHeader } from './record';

const declares = (schema: Json, name: string): boolean => member(member(schema, 'properties'), name) !== undefined;

/** By name, at any depth: the panel runs this too, and cannot load the code that follows references. */
function ownersOf(name: string, schema: Json): Json[] {
  const within = childEntriesOf(schema).flatMap(([, child]) => ownersOf(name, child));
  return declares(schema, name) ? [schema, ...within] : within;
}

/** Whether most of these faults, all of one tool, kind and place, are a null sent for a parameter that may be left out. */
export function isNullForOptional(faults: readonly TrialFault[], { toolset }: RunHeader): boolean {
  const nulls = faults.filter(({ kind, actual }) => kind === 'schema-violation' && actual === null);
  const [first] = nulls;
  if (!first?.parameter || nulls.length * 2 <= faults.length) return false;
  const root = toolset.tools.find(({ name }) => name === first.tool)?.parameters ?? {};
  const path = fromPointer(first.parameter);
  const name = String(path.at(-1));
  const isTop = path.length === 1;
  const owners = isTop && declares(root, name) ? [root] : ownersOf(name, root).filter((owner) => owner !== root);
  return owners.length > 0 && !owners.some((owner) => itemsOf(member(owner, 'required')).includes(name));
}
