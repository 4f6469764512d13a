import type { JsonObject, Path } from '../../base/json';
import { COMBINING, MATCHERS } from '../../eval/cases/matchers';
import { membersOf, type SyntaxNode } from '../../base/syntax/tree';
import { argumentFacets, memberFacets, type facetsOf } from '../../base/schema/schema';
import { itemsAt, nodeAt } from './nodes';
import { callsInScenarios } from './scenario-nodes';

export type Facets = ReturnType<typeof facetsOf>;

/** A place where a case file or a scenario file names a tool. */
export interface CallSite {
  name: SyntaxNode | undefined;
  /** Expected values and matchers; or, in a conversation, JSON in a string. */
  args?: SyntaxNode;
  /** A list of the tool's parameters, by name or JSON Pointer. */
  free?: SyntaxNode;
  /** A JSON Pointer into its arguments. */
  pointer?: SyntaxNode;
}

export const isPointer = (node: SyntaxNode | undefined): node is SyntaxNode & { value: string } =>
  typeof node?.value === 'string' && node.value.startsWith('/');

export function callsIn(root: SyntaxNode | undefined): CallSite[] {
  const inCase = (each: SyntaxNode): CallSite[] => [
    ...[...itemsAt(each, 'expect'), ...itemsAt(each, 'also').flatMap((answer) => itemsAt(answer))].map((call) => ({
      name: nodeAt(call, 'tool'),
      args: nodeAt(call, 'args'),
      free: nodeAt(call, 'free'),
    })),
    ...[...itemsAt(each, 'via'), ...itemsAt(each, 'before')].map((name) => ({ name })),
    ...membersOf(nodeAt(each, 'results')).map(({ key }) => ({ name: key })),
    ...itemsAt(each, 'messages').flatMap((message) => [
      ...itemsAt(message, 'tool_calls').map((call) => ({
        name: nodeAt(call, 'function', 'name'),
        args: nodeAt(call, 'function', 'arguments'),
      })),
      ...(nodeAt(message, 'role')?.value === 'tool' ? [{ name: nodeAt(message, 'name') }] : []),
    ]),
  ];
  return [
    ...itemsAt(root, 'cases').flatMap(inCase),
    { name: nodeAt(root, 'request', 'tool_choice', 'function', 'name') },
    ...itemsAt(root, 'ambiguities').flatMap((each) => [
      { name: nodeAt(each, 'tool'), pointer: nodeAt(each, 'parameter') },
      { name: nodeAt(each, 'sibling') },
    ]),
    ...callsInScenarios(root),
  ];
}

/** The argument that a path into expected values speaks of: matchers are no step of it. */
export function argumentPath(path: Path): Path {
  return path.flatMap((step, index) => {
    if (step === '$contains') return 0;
    return Object.hasOwn(MATCHERS, step) || COMBINING.includes(String(path[index - 1])) ? [] : step;
  });
}

export interface ArgumentKey {
  key: SyntaxNode;
  /** The object that it is a key of, and that object's facets. */
  object: SyntaxNode;
  owner: Facets;
}

/** Every key in arguments or expected values. */
export function argumentKeys(schema: JsonObject, facets: Facets, value: SyntaxNode | undefined): ArgumentKey[] {
  const keys: ArgumentKey[] = [];
  const visit = (node: SyntaxNode | undefined, path: Path): void => {
    if (!node?.children) return;
    const owner = argumentPath(path).reduce((outer, step) => memberFacets(schema, outer, step), facets);
    for (const member of membersOf(node)) {
      if (member.key) keys.push({ key: member.key, object: node, owner });
      visit(member.value, [...path, member.name]);
    }
  };
  visit(value, []);
  return keys;
}

/** Every token of a call that names a parameter: the keys of its arguments, and the names in `free`. */
export function parameterTokens(schema: JsonObject, { args, free }: Omit<CallSite, 'name'>): ArgumentKey[] {
  const owner = argumentFacets(schema, []);
  const listed = free ? itemsAt(free).map((key) => ({ key, object: free, owner })) : [];
  return [
    ...argumentKeys(schema, owner, args),
    ...listed.filter(({ key }) => key.type === 'string' && !isPointer(key)),
  ];
}
