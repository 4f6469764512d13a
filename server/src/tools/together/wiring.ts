import type { SourceFile, Span } from '../../base/syntax/source';

/** The names that a file, a function or a block declares. */
export interface NameScope {
  /** Unique among all files. */
  id: string;
  path: string;
  parent?: NameScope;
  names: Set<string>;
}

/** `a.b.c`, as it is written in a scope. */
export interface Reference {
  scope: NameScope;
  names: string[];
}

/** Code that runs in one branch of a choice. Tools in two branches of one choice are never offered together. */
export interface Branch {
  choice: string;
  taken: string;
}

/** Whatever tools `from` holds, `to` holds too. */
export interface Flow {
  from: Reference | Span;
  to: Reference;
  branches: readonly Branch[];
  /** `to` is a list or a server, whose tools are offered together. */
  gathers?: boolean;
  /** Only a single tool passes: a list of lists, or of agents, does not join them. */
  isItem?: boolean;
  /** The function and the branches that it is written in. Empty at the top of any file. */
  site?: string;
}

/** A name that stands for another, or for what a module exports. No names stand for the module itself. */
export type Alias = Reference | { module: string; names: string[] };

/** How a source file passes tools around, told by its syntax alone. It outlives the tree, so it holds no node. */
export interface Wiring {
  source: SourceFile;
  top: NameScope;
  flows: Flow[];
  /** By `keyOf`. */
  aliases: Map<string, Alias>;
  /** The modules all of whose names it takes over. */
  stars: string[];
  /** The branches that each tool is written in, by the offset of its `whole`. */
  branchesAt: Map<number, readonly Branch[]>;
}

export const keyOf = (scope: NameScope, name: string): string => `${scope.id}:${name}`;

/** The scope that declares a name. One that nothing declares is the file's. */
export function homeOf(scope: NameScope, name: string): NameScope {
  return scope.names.has(name) || !scope.parent ? scope : homeOf(scope.parent, name);
}

/** What a function registers on a parameter is held by this member of the function. */
export const parameterMember = (place: number | string): string => `(${place})`;
