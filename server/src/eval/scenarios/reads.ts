import type jsonata from 'jsonata';

type Node = jsonata.ExprNode;

/** What an expression reads from its input, as far as its text tells. */
interface Reads {
  /** Each starts with a name of the input, such as `state`. `*` stands for any key. */
  paths: string[][];
  variables: Set<string>;
  /** The variables that it binds itself. */
  bound: Set<string>;
}

/** `known` holds the path that each variable stands for. Also gives the path that the whole expression stands for. */
export function readsOf(tree: Node, known: ReadonlyMap<string, string[] | undefined>): Reads & { path?: string[] } {
  const reads: Reads = { paths: [], variables: new Set(), bound: new Set() };
  for (const node of nodesIn(tree)) {
    const { type, value, lhs, focus, index } = node as Omit<Node, 'value'> &
      Record<'value' | 'focus' | 'index', unknown>;
    if (type === 'variable') reads.variables.add(String(value));
    const parameters = type === 'lambda' ? (node.arguments ?? []) : (type as string) === 'bind' ? [lhs as Node] : [];
    for (const name of [...parameters.map((each): unknown => each.value), focus, index])
      if (typeof name === 'string') reads.bound.add(name);
    if ((type as string) === 'index') reads.bound.add(String(value));
  }

  /** `context` is the path of what names are looked up in, if that is known. */
  const follow = (node: Node, context: string[] | undefined): string[] | undefined => {
    const { stages = [], predicate = [], group } = node as Node & { predicate?: Node[]; group?: unknown };
    const path = target(node, context);
    if (path) reads.paths.push(path);
    for (const filter of childrenOf([stages, predicate])) for (const test of childrenOf(filter)) follow(test, path);
    for (const part of childrenOf(group)) follow(part, undefined);
    // After `@`, the next step starts again from where this one did.
    return group || 'focus' in node ? undefined : path;
  };
  const target = (node: Node, context: string[] | undefined): string[] | undefined => {
    const name = String(node.value);
    switch (node.type as string) {
      case 'path':
        return (node.steps ?? []).reduce((at, step) => follow(step, at), context);
      case 'name':
        return context && [...context, name];
      case 'wildcard':
        return context && [...context, '*'];
      case 'variable':
        if (name === '' || name === '$') return name === '' ? context : [];
        return reads.bound.has(name) ? undefined : known.get(name);
      case 'function': {
        const [table] = (node.arguments ?? []).map((argument) => follow(argument, context));
        const isLookup = node.procedure?.value === 'lookup' && node.arguments?.length === 2;
        return isLookup && table ? [...table, '*'] : undefined;
      }
      case 'sort':
        return context;
      case 'transform':
        return undefined;
      default: {
        const rest = { ...node, stages: undefined, predicate: undefined, group: undefined };
        for (const child of childrenOf(rest)) follow(child, context);
        return undefined;
      }
    }
  };
  return { ...reads, path: follow(tree, []) };
}

/** The nearest nodes below a node or list. */
function childrenOf(parent: unknown): Node[] {
  if (typeof parent !== 'object' || parent === null) return [];
  return Object.values(parent).flatMap((child: unknown) =>
    typeof child === 'object' && child !== null && 'type' in child ? [child as Node] : childrenOf(child),
  );
}

function nodesIn(tree: Node): Set<Node> {
  const nodes = new Set([tree]);
  for (const node of nodes) for (const child of childrenOf(node)) nodes.add(child);
  return nodes;
}
