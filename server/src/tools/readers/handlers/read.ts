import type { Node } from '@vscode/tree-sitter-wasm';
import { entriesOf, valueAt } from '../../../base/json';
import type { SourceFile } from '../../../base/syntax/source';
import type { ExtractedTool } from '../code/extraction';
import { field } from '../code/nodes';
import { Branches } from './branches';
import { ARGUMENTS, dispatchesIn, enterDispatch, Route, tablesIn, type Dispatch, type HandlerTable } from './dispatch';
import type { HandlerFacts } from './facts';
import { Flow } from './flow';
import type { Handler, Language } from './language';
import { neighboursOf } from './neighbours';
import { refusalIn } from './refusal';
import { factsOf, noFacts, placeOf, type Followed } from './summary';
import { bodyOf, holds, nodeAt, wordPattern, wordsIn } from './syntax';

const nameOf = ({ fields: { name } }: ExtractedTool): string => (typeof name === 'string' ? name : '');
const keysOf = ({ fields }: ExtractedTool): string[] =>
  entriesOf(valueAt(fields, ['parameters', 'properties'])).map(([key]) => key);

/** Gives each tool of a file the facts about its handler, where that can be found. */
export function readHandlers(source: SourceFile, tools: readonly ExtractedTool[], language: Language): void {
  try {
    followAll(new Branches(language), source, tools);
  } catch (error) {
    // Generated code can nest deeper than the stack. Its tools keep all their other checks.
    if (!(error instanceof RangeError)) throw error;
  }
}

function followAll(branches: Branches, source: SourceFile, tools: readonly ExtractedTool[]): void {
  const { language } = branches;
  const loose: ExtractedTool[] = [];
  for (const tool of tools.filter(nameOf)) {
    const handler = language.handlerOf(tool);
    if (handler === 'none') loose.push(tool);
    else if (handler) tool.handler = followFunction(branches, handler, keysOf(tool));
  }
  if (loose.length === 0) return;
  const dispatcher = new Dispatcher(branches, source, loose);
  for (const tool of loose) tool.handler = dispatcher.follow(tool);
}

/** Frameworks differ in where they pass the arguments, so the function's own parameters have to show it. */
function followFunction(branches: Branches, handler: Handler, declared: string[]): HandlerFacts | undefined {
  const { node, surroundings, isWrapped } = handler;
  if (node.hasError) return undefined;
  const { language } = branches;
  const parameters = language.parametersOf(node);
  const start = field(node, 'name') ?? field(node, 'parameters') ?? node;
  const facts = (flow: Flow): HandlerFacts =>
    factsOf(branches, { flow, definition: node, body: bodyOf(node), start, surroundings }, declared);
  const takesKeywords = parameters.some(({ key = '', gathers }) => gathers === 'keywords' || declared.includes(key));
  if (language.hasKeywords && takesKeywords) {
    const flow = new Flow(branches, declared);
    flow.enterByKeys(node, { depth: 0 });
    return facts(flow);
  }
  if (parameters.length === 0) return language.reflection.test(node.text) ? undefined : facts(new Flow(branches, []));
  const named = parameters.filter(({ key = '' }) => ARGUMENTS.test(key));
  for (const parameter of named.length > 0 ? named : parameters) {
    const flow = new Flow(branches, declared);
    if (!parameter.gathers) flow.receive(parameter, { depth: 0, isShared: isWrapped && !parameter.key });
    const isEvident = named.length === 1 && !parameter.gathers && flow.traces.size === 0;
    if (isEvident || declared.some((key) => flow.traces.has(key))) return facts(flow);
  }
  return undefined;
}

/** The code that picks a handler by the tool's name, for definitions that have none of their own. */
class Dispatcher {
  private readonly files: SourceFile[];
  private readonly dispatches: Dispatch[] = [];
  private readonly tables: HandlerTable[] = [];

  constructor(
    private readonly branches: Branches,
    private readonly source: SourceFile,
    private readonly tools: readonly ExtractedTool[],
  ) {
    const names = new Set(tools.map(nameOf));
    this.files = [source];
    this.search(source, names);
    if (tools.every((tool) => this.isDispatched(tool))) return;
    const anyName = [...names].map((name) => wordPattern(name).source).join('|');
    // A file that defines a tool of the same name dispatches its own.
    const [mention, definition] = [new RegExp(anyName, 'i'), new RegExp(`\\bname["']?\\s*[:=]\\s*["'](?:${anyName})`)];
    for (const file of neighboursOf(source, branches.language.context)) {
      if (definition.test(file.text)) continue;
      this.files.push(file);
      if (mention.test(file.text)) this.search(file, names);
    }
  }

  follow(tool: ExtractedTool): HandlerFacts | undefined {
    const { branches } = this;
    const [name, declared] = [nameOf(tool), keysOf(tool)];
    const dispatches = this.dispatches.filter(({ names }) => names.has(name));
    const [entry, ...others] = this.tables.flatMap(({ entries }) => entries.get(name) ?? []);
    if (entry) {
      const surroundings = this.tables.flatMap(({ node }) => this.usersOf(node.parent));
      const isSole = others.length === 0 && dispatches.length === 0;
      return isSole ? followFunction(branches, { node: entry, surroundings }, declared) : undefined;
    }
    if (dispatches.length === 0) return this.undispatched(tool);
    const followed = this.followRoute(new Route(branches, name, dispatches), declared);
    return followed && factsOf(branches, followed, declared);
  }

  private search(file: SourceFile, names: ReadonlySet<string>): void {
    this.dispatches.push(...dispatchesIn(this.branches, file, names));
    this.tables.push(...tablesIn(this.branches, file, names));
  }

  private isDispatched(tool: ExtractedTool): boolean {
    const name = nameOf(tool);
    return this.dispatches.some(({ names }) => names.has(name)) || this.tables.some(({ entries }) => entries.has(name));
  }

  private followRoute(route: Route, declared: string[]): Followed | undefined {
    const start = route.own.find((statement) => this.branches.leaves(statement)) ?? route.own[0];
    const main = start && route.dispatches.find(({ scope }) => holds(scope, start));
    if (!main) return undefined;
    const flow = new Flow(this.branches, declared, route);
    for (const dispatch of route.dispatches) enterDispatch(this.branches, flow, dispatch);
    const surroundings = route.dispatches.flatMap(({ scope }) =>
      this.usersOf(field(scope, 'name') ? scope : scope.parent),
    );
    return { flow, route, start, surroundings, definition: main.scope, body: route.own };
  }

  /** The text of the other functions that name a function or a table. They may read the arguments first. */
  private usersOf(declaration: Node | null): string[] {
    const name = (field(declaration, 'name') ?? field(declaration, 'left'))?.text.split('.').at(-1);
    if (!declaration || !name) return [];
    const { branches } = this;
    return this.files
      .filter(({ text }) => text.includes(name))
      .flatMap((file) => wordsIn(branches.language.rootOf(file), name))
      .map((word) => branches.scopeOf(word))
      .filter((scope) => scope.parent && !holds(scope, declaration))
      .map(({ text }) => text);
  }

  /** A tool is missed if the dispatcher serves most of its list and refuses other names, and no code knows of it. */
  private undispatched(tool: ExtractedTool): HandlerFacts | undefined {
    const { branches } = this;
    const root = branches.language.rootOf(this.source);
    const listOf = ({ whole }: ExtractedTool): number | undefined => {
      const parent = nodeAt(root, whole)?.parent;
      return parent && /^(?:array|list)$/.test(parent.type) ? parent.id : undefined;
    };
    const list = listOf(tool);
    const siblings = this.tools.filter((each) => each !== tool && listOf(each) === list);
    const served = siblings.filter((each) => this.isDispatched(each)).map(nameOf);
    const quoted = new RegExp(`["'\`]${wordPattern(nameOf(tool)).source}["'\`]`, 'g');
    const mentions = this.files.flatMap(({ text }) => text.match(quoted) ?? []).length;
    if (served.length === 0 || served.length * 2 < siblings.length || mentions > 1) return undefined;

    const refusals = this.entrancesFor(served).map(({ scope, subject }) => {
      const holders = wordsIn(scope, /\w+(?=\W*$)/.exec(subject.text)?.[0] ?? '')
        .flatMap((word) => [word, ...branches.ancestorsOf(word).slice(0, 1)])
        .filter(({ text }) => text === subject.text);
      return refusalIn(branches, scope, { holders: new Map(holders.map((node) => [node.id, node])) });
    });
    const [first] = refusals;
    if (!first || refusals.some((each) => !each || each.accepted.includes(nameOf(tool)))) return undefined;
    const facts = noFacts();
    return { ...facts, undispatched: { place: placeOf(branches, facts, first.node) } };
  }

  /** The functions that choose among these tools, each with its expression for the name. */
  private entrancesFor(served: string[]): Pick<Dispatch, 'scope' | 'subject'>[] {
    const { branches } = this;
    const lookups = this.tables
      .filter(({ entries }) => served.some((name) => entries.has(name)))
      .flatMap(({ node }) => {
        const name = (field(node.parent, 'name') ?? field(node.parent, 'left'))?.text ?? '';
        return name ? wordsIn(node.tree.rootNode, name) : [];
      })
      .flatMap(({ parent }) => {
        const subject = field(parent, 'index') ?? field(parent, 'subscript');
        const key =
          subject ?? (parent?.text.endsWith('.get') ? field(parent.parent, 'arguments')?.firstNamedChild : null);
        return key ? [{ subject: key, scope: branches.scopeOf(key) }] : [];
      });
    return [...this.dispatches.filter(({ names }) => served.some((name) => names.has(name))), ...lookups];
  }
}
