import { isDeepStrictEqual } from 'node:util';
import {
  commands,
  Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  type Command,
  type TreeDataProvider,
} from 'vscode';
import { rangeOf } from '../documents';
import type { Server } from '../server';
import { LIST_TOOLS } from './mcp-servers';
import { toolsetRow, type ToolsetRow } from './rows';

/** About what the view shows at first. Toolsets start folded if one's tools would push another out of sight. */
const ROWS_IN_SIGHT = 7;
const ICON_COLOURS = {
  error: 'problemsErrorIcon.foreground',
  warning: 'problemsWarningIcon.foreground',
  info: 'problemsInfoIcon.foreground',
  hint: 'icon.foreground',
};

/** The workspace's toolsets, their tools and their findings. Out of sight, it asks the server nothing. */
export class ToolsetsView implements TreeDataProvider<ToolsetRow>, Disposable {
  private readonly changes = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly registrations: Disposable;
  private readonly view = window.createTreeView('toolgauge.toolsets', {
    treeDataProvider: this,
    showCollapseAll: true,
  });
  private rows?: ToolsetRow[];
  /** Decided at the first search, so that other rows do not fold and unfold as the user types. */
  private startsFolded?: boolean;
  /** A toolset leaves the view while its only tool is half typed, and should come back as the user had it. */
  private readonly opened = new Map<string, boolean>();

  constructor(private readonly server: Server) {
    this.registrations = Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(() => this.refresh()),
      this.view.onDidExpandElement(({ element }) => this.opened.set(identityOf(element), true)),
      this.view.onDidCollapseElement(({ element }) => this.opened.set(identityOf(element), false)),
      server.onChange(() => this.refresh()),
    );
  }

  /** While VS Code reloads a tree, clicks on its rows go astray. So it is told only of a change that is ready. */
  async refresh(how: { afresh?: boolean } = {}): Promise<void> {
    if (!this.view.visible || !this.rows) return;
    const rows = await this.search(how);
    if (isDeepStrictEqual(rows, this.rows)) return;
    this.rows = rows;
    this.changes.fire(undefined);
  }

  async getChildren(parent?: ToolsetRow): Promise<ToolsetRow[]> {
    return parent ? parent.children : (this.rows ??= await this.search());
  }

  getTreeItem(row: ToolsetRow): TreeItem {
    const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
    const isOpen = this.opened.get(identityOf(row)) ?? (row.kind !== 'tool' && !this.startsFolded);
    const state = row.children.length === 0 ? None : isOpen ? Expanded : Collapsed;
    const item = new TreeItem(row.label, state);
    item.description = row.description;
    item.tooltip = row.tooltip;
    item.iconPath = new ThemeIcon(row.icon, new ThemeColor(ICON_COLOURS[row.severity ?? 'hint']));
    item.contextValue = row.kind;
    item.command = clickOn(row);
    return item;
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private async search(how: { afresh?: boolean } = {}): Promise<ToolsetRow[]> {
    const rows = (await this.server.request('toolgauge/toolsets', how)).map(toolsetRow);
    this.startsFolded ??= rows.length > 1 && rows.flatMap((row) => [row, ...row.children]).length > ROWS_IN_SIGHT;
    void commands.executeCommand('setContext', 'toolgauge.searched', true);
    return rows;
  }
}

function identityOf({ label, selection }: ToolsetRow): string {
  return JSON.stringify([label, selection]);
}

function clickOn({ kind, label, location, selection }: ToolsetRow): Command | undefined {
  if (kind === 'unlisted') return { title: label, command: LIST_TOOLS, arguments: [selection] };
  if (!location) return undefined;
  return {
    title: 'Open',
    command: 'vscode.open',
    arguments: [Uri.parse(location.uri), { selection: rangeOf(location) }],
  };
}
