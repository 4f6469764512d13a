import type { Node } from '@vscode/tree-sitter-wasm';
import { getOrInsert } from '../../../base/collections';
import type { SourceFile } from '../../../base/syntax/source';
import { childNodes, descendantsOf, field } from '../code/nodes';
import { comparisonsIn, type Branches, type Supposition } from './branches';
import type { Flow } from './flow';
import { holds, refuses, wordsIn } from './syntax';

export const ARGUMENTS = /^_?(?:(?:tool|function|func|fn|raw|call)_?)?(?:args|arguments|params|parameters|input)$/i;
const NAME = /(?:name|tool)["'\]]*$/i;
/** Functions that go by a tool's name to do something other than run it. */
const BYSTANDER =
  /format|render|descri|summar|label|title|display|preview|print|valid|check|permi|approv|normali|mock/i;

/** A choice that goes by the name of the tool that is called. */
export interface Dispatch {
  choice: Node;
  subject: Node;
  /** The function that it is in. */
  scope: Node;
  names: Set<string>;
}

/** A table from the names of tools to their functions. */
export interface HandlerTable {
  node: Node;
  entries: Map<string, Node>;
}

export function dispatchesIn(branches: Branches, source: SourceFile, names: ReadonlySet<string>): Dispatch[] {
  const choices = descendantsOf(branches.language.rootOf(source), [
    'if_statement',
    'switch_statement',
    'match_statement',
  ]);
  return choices.flatMap((choice) => {
    const head = field(choice, 'condition') ?? field(choice, 'value') ?? field(choice, 'subject');
    if (!/name|tool/i.test(head?.text ?? '') || choice.parent?.type === 'else_clause') return [];
    const tests = branches
      .armsOf(choice)
      .flatMap(({ test }) => comparisonsIn(test))
      .filter(({ subject }) => NAME.test(subject.text));
    const found = tests.flatMap((test) => branches.labelsOf(test).map(String)).filter((label) => names.has(label));
    const scope = branches.scopeOf(choice);
    const label = field(scope, 'name') ?? field(scope.parent, 'name');
    if (!tests[0] || found.length === 0 || BYSTANDER.test(label?.text ?? '')) return [];
    return [{ choice, subject: tests[0].subject, scope, names: new Set(found) }];
  });
}

export function tablesIn(branches: Branches, source: SourceFile, names: ReadonlySet<string>): HandlerTable[] {
  const { language } = branches;
  return descendantsOf(language.rootOf(source), ['variable_declarator', 'assignment']).flatMap((declaration) => {
    const label = (field(declaration, 'name') ?? field(declaration, 'left'))?.text ?? '';
    if (!/handler|dispatch|tool|func|impl|executor|registry|route/i.test(label) || BYSTANDER.test(label)) return [];
    let node = field(declaration, 'value') ?? field(declaration, 'right');
    while (node && /^(?:as|satisfies)_expression$/.test(node.type)) node = childNodes(node)[0];
    if (node?.type !== 'object' && node?.type !== 'dictionary') return [];
    const entries = childNodes(node).flatMap((member): [string, Node][] => {
      const key = field(member, 'key') ?? field(member, 'name') ?? member;
      const name = key.type.includes('property_identifier')
        ? key.text
        : language.constantOf(key.type === 'computed_property_name' ? (childNodes(key)[0] ?? key) : key);
      const isTool = typeof name === 'string' && names.has(name);
      const handler = isTool ? language.functionOf(field(member, 'value') ?? member) : undefined;
      return isTool && handler ? [[name, handler.node]] : [];
    });
    return entries.length > 0 ? [{ node, entries: new Map(entries) }] : [];
  });
}

/** The way of one tool's calls through the code that dispatches them. */
export class Route {
  private readonly ways = new Map<number, (boolean | undefined)[]>();
  /** The statements that run for this tool and not for all. */
  readonly own: Node[];
  /** The choices that no call of it gets past. */
  private readonly ends: Node[] = [];

  constructor(
    private readonly branches: Branches,
    private readonly name: string,
    readonly dispatches: Dispatch[],
  ) {
    this.own = dispatches.flatMap(({ choice }) => {
      const arms = branches.armsOf(choice);
      const taken = arms.filter((_, index) => this.taken(choice)[index]);
      const body = taken.flatMap((arm) => arm.body);
      if (branches.leaves(body.at(-1), /^return/)) this.ends.push(choice);
      // `if (name !== 'x') throw …` leaves the rest to that tool.
      if (taken.length === 0 && arms.length === 1 && refuses(arms[0]?.body.at(-1)))
        return childNodes(choice.parent).filter(({ startIndex }) => startIndex >= choice.endIndex);
      // A list of tools stands before what they have in common.
      return taken.some(({ test }) => comparisonsIn(test).some(({ table }) => table)) ? [] : body;
    });
  }

  readonly suppose: Supposition = ({ text }) =>
    this.dispatches.some(({ subject }) => subject.text === text) ? this.name : undefined;

  taken(choice: Node): (boolean | undefined)[] {
    return getOrInsert(this.ways, choice.id, () => this.branches.taken(choice, this.suppose));
  }

  isOwn(node: Node): boolean {
    return this.own.some((statement) => holds(statement, node));
  }

  reaches(node: Node): boolean {
    const { branches } = this;
    if (branches.armsAround(node).some(({ choice, index }) => this.taken(choice)[index] === false)) return false;
    return !this.ends.some(
      (end) => node.startIndex >= end.endIndex && holds(branches.ancestorsOf(end)[0] ?? end, node),
    );
  }
}

/** Starts a flow at the arguments that come with the name. They are a parameter beside it, or a member beside it. */
export function enterDispatch(branches: Branches, flow: Flow, { subject, scope }: Dispatch): void {
  const parameters = branches.language.parametersOf(scope);
  if (parameters.some(({ key }) => key === subject.text)) {
    const beside = parameters.filter(({ key, gathers }) => gathers === 'keywords' || ARGUMENTS.test(key ?? ''));
    if (beside.length === 1 && beside[0]) flow.receive(beside[0], { depth: 0 });
    else flow.hasEscaped = true;
    return;
  }
  const [root = '', ...steps] = writtenOut(branches, subject, scope).split(/\??\.|\[["']|["']\]\.?\[?["']?/);
  const path = steps.filter(Boolean);
  const [first] = wordsIn(scope, root);
  const isPlain = path.pop() === 'name' && path.every((step) => /^\w+$/.test(step)) && !/^(?:this|self)$/.test(root);
  if (!first || !isPlain || !/\b(?:arguments|args|input)\b/.test(scope.text)) flow.hasEscaped = true;
  else flow.variable(first, { depth: 0, path: [...path.map((step) => new RegExp(`^${step}$`)), ARGUMENTS] }, true);
}

/** `request.params.name`, also for a variable that is taken from there. */
function writtenOut(branches: Branches, subject: Node, scope: Node): string {
  const [first] = subject.type === 'identifier' ? wordsIn(scope, subject.text) : [];
  const declaration = first && branches.ancestorsOf(first).find(({ type }) => /declarator|^assignment$/.test(type));
  const value =
    declaration && holds(scope, declaration) && (field(declaration, 'value') ?? field(declaration, 'right'));
  if (!value) return subject.text;
  const [text = ''] = value.text.split(' as ');
  return first.parent?.id === declaration.id ? text : `${text}.name`;
}
