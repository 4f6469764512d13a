import { posix } from 'node:path';
import { Uri, workspace, type TestController, type TestItem, type TestItemCollection } from 'vscode';
import { groupBy } from '../../../server/src/base/collections';
import { truncate } from '../../../server/src/base/text';
import { COMPANION_KINDS, type CaseList, type CompanionKind, type Selection } from '../../../server/src/protocol';
import { rangeOf } from '../documents';
import type { Server } from '../server';

type Listed = CaseList['cases'][number];

/** A leaf of the tree: what to ask for, to run it. */
export interface CaseTest extends Pick<Listed, 'id' | 'probe'> {
  item: TestItem;
  /** The `uri` of a `Selection` of its toolset. */
  toolset: string;
}

interface Toolset {
  name: string;
  uri: string;
}

const NO_CALL = 'No call';
const NO_TOOLS = 'No tools were found for this file.';
const ORIGINS = { drafted: 'drafted', schema: 'from the schema' };
const MAX_DESCRIPTION = 120;

/** A label renders `$(name)` as an icon. */
const asText = (label: string): string => label.replaceAll('$(', '\\$(');

/** The items of the Testing view: case file, tool, case; and scenario file, scenario. A root goes by its file's URI. */
export class TestTree {
  private readonly toolsets = new Map<string, Toolset & { kind: CompanionKind }>();
  private readonly leaves = new WeakMap<TestItem, CaseTest>();
  /** Until VS Code or a run asks for items, nothing is asked of the language server. */
  private isWanted = false;

  constructor(
    private readonly controller: TestController,
    private readonly server: Server,
  ) {}

  /** Lists a file by its name alone, which takes no language server. */
  add(caseFile: Uri, suffix: string): void {
    if (this.controller.items.get(caseFile.toString())) return;
    this.rootOf(caseFile, posix.basename(caseFile.path, suffix)).canResolveChildren = true;
  }

  /** Searches the workspace for toolsets that have cases or scenarios. */
  async search(): Promise<void> {
    this.isWanted = true;
    const found = await this.server.request('toolgauge/toolsets', { afresh: true });
    // One that is no longer found may only be half typed. It goes with its own file or its case file.
    const lost = [...this.toolsets].filter(([, { uri }]) => !found.some((each) => each.uri === uri));
    for (const [id, toolset] of lost) {
      if (await isGone(Uri.parse(toolset.uri))) {
        this.toolsets.delete(id);
        this.controller.items.get(id)?.children.replace([]);
      } else await this.load(toolset, toolset.kind);
    }
    for (const toolset of found) await this.loadAll(toolset);
    for (const [id, root] of this.controller.items) root.error = this.toolsets.has(id) ? undefined : NO_TOOLS;
  }

  async searchAgain(): Promise<void> {
    if (this.isWanted) await this.search();
  }

  /** Reads the cases of the known toolsets again, which costs less than a search. */
  async update(): Promise<void> {
    for (const toolset of [...this.toolsets.values()]) await this.load(toolset, toolset.kind);
  }

  /** Drops the files at or below a place that has gone. True if a toolset was there. */
  forget(place: Uri): boolean {
    const isThere = (uri: string): boolean => `${uri}/`.startsWith(`${place.toString()}/`);
    const heldToolset = [...this.toolsets.values()].some(({ uri }) => isThere(uri));
    for (const { id } of itemsOf(this.controller.items).filter(({ id }) => isThere(id))) {
      this.toolsets.delete(id);
      this.controller.items.delete(id);
    }
    return heldToolset;
  }

  /** The cases and scenarios of a toolset as they are now, even of one outside the workspace. */
  async casesOf({ uri }: Selection, name: string): Promise<CaseTest[]> {
    return this.under(await this.loadAll({ name, uri }));
  }

  /** The leaves at or below `include`, or else of the whole tree, but for those at or below `exclude`. */
  under(include: readonly TestItem[] | undefined, exclude: readonly TestItem[] = []): CaseTest[] {
    const excluded = new Set(exclude);
    const isExcluded = (item?: TestItem): boolean =>
      item !== undefined && (excluded.has(item) || isExcluded(item.parent));
    const below = (item: TestItem): CaseTest[] => {
      const leaf = this.leaves.get(item);
      return leaf ? [leaf] : itemsOf(item.children).flatMap(below);
    };
    return [...new Set((include ?? itemsOf(this.controller.items)).flatMap(below))].filter(
      ({ item }) => !isExcluded(item),
    );
  }

  private async loadAll(toolset: Toolset): Promise<TestItem[]> {
    const roots = await Promise.all(COMPANION_KINDS.map((kind) => this.load(toolset, kind)));
    return roots.filter((root) => root !== undefined);
  }

  private async load({ name, uri }: Toolset, kind: CompanionKind): Promise<TestItem | undefined> {
    const answer = await this.server.request(`toolgauge/${kind}`, { uri });
    if ('refusal' in answer) return undefined;
    const file = Uri.parse(answer.value.uri);
    const { cases } = answer.value;
    const id = file.toString();
    if (cases.length === 0 && !this.controller.items.get(id)) return undefined;

    this.toolsets.set(id, { name, uri, kind });
    const root = this.rootOf(file, name);
    if (kind === 'scenarios') {
      keepOnly(
        root.children,
        cases.map((each) => this.caseItem(root, each, uri, file)),
      );
      return root;
    }
    const groups = groupBy(cases, ({ tool }) => tool);
    keepOnly(
      root.children,
      [...groups].map(([tool, own]) => {
        const group = this.itemIn(root.children, tool === undefined ? 'none' : `tool:${tool}`, tool ?? NO_CALL, file);
        group.sortText = tool === undefined ? '1' : `0${tool}`;
        keepOnly(
          group.children,
          own.map((each) => this.caseItem(group, each, uri, file)),
        );
        return group;
      }),
    );
    return root;
  }

  private rootOf(caseFile: Uri, name: string): TestItem {
    const root = this.itemIn(this.controller.items, caseFile.toString(), name, caseFile);
    root.description = workspace.asRelativePath(caseFile);
    return root;
  }

  private caseItem(
    group: TestItem,
    { id, probe, origin, request, range }: Listed,
    toolset: string,
    file: Uri,
  ): TestItem {
    const item = this.itemIn(group.children, `case:${id}`, id, file);
    const words = truncate(request.replace(/\s+/g, ' '), MAX_DESCRIPTION);
    item.description = origin ? `(${ORIGINS[origin]}) ${words}` : words;
    item.range = rangeOf({ uri: file.toString(), range });
    this.leaves.set(item, { item, id, probe, toolset });
    return item;
  }

  /** Items are kept across edits, since a run that is going holds on to them. */
  private itemIn(items: TestItemCollection, id: string, label: string, file: Uri): TestItem {
    const known = items.get(id);
    const item = known ?? this.controller.createTestItem(id, asText(label), file);
    if (known) item.label = asText(label);
    else items.add(item);
    return item;
  }
}

async function isGone(toolset: Uri): Promise<boolean> {
  if (toolset.scheme !== 'file') return false;
  return workspace.fs.stat(toolset).then(
    () => false,
    () => true,
  );
}

function itemsOf(items: TestItemCollection): TestItem[] {
  return [...items].map(([, item]) => item);
}

function keepOnly(items: TestItemCollection, kept: TestItem[]): void {
  const wanted = new Set(kept);
  for (const item of itemsOf(items)) if (!wanted.has(item)) items.delete(item.id);
}
