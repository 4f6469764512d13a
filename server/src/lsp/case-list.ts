import { existsSync } from 'node:fs';
import { messagesOf } from '../cases/case';
import { caseFilePath } from '../cases/file';
import { caseFileSchema, caseSchema } from '../cases/format';
import { textOf } from '../models/content';
import type { CaseList, Selection } from '../protocol';
import type { SourceFile } from '../syntax/source';
import { memberOf, membersOf, valueOf, type SyntaxNode } from '../syntax/tree';
import { parseTyped } from '../syntax/typed';
import { selectedToolset } from './selection';
import { serverAt } from './servers';
import { uriOf, type Workspace } from './workspace';

type Listed = CaseList['cases'];

/** The editor asks again after an edit to any file, and most edits are to another. */
const lastRead = new Map<string, { text: string; cases: Listed }>();

/** The cases of a toolset, or none if it has no case file yet. It starts no server. Call it within `withParsers`. */
export function caseList(workspace: Workspace, selection: Selection): CaseList {
  const path = casePathOf(workspace, selection);
  if (!existsSync(path)) return { uri: uriOf(path), cases: [] };
  const source = workspace.read(path);
  const known = lastRead.get(path);
  const cases = known?.text === source.text ? known.cases : casesIn(source);
  lastRead.set(path, { text: source.text, cases });
  return { uri: uriOf(path), cases };
}

/** Where the cases are follows from the source or from a server's name, so no server need be listed. */
function casePathOf(workspace: Workspace, { uri }: Selection): string {
  const server = serverAt(workspace, uri);
  if (server) {
    const name = server.declared.name.replace(/[/\\]/g, '-');
    return caseFilePath({ name, files: [], tools: [] }, server.project);
  }
  const { toolset, project } = selectedToolset(workspace, { uri });
  return caseFilePath(toolset, project);
}

function casesIn(source: SourceFile): Listed {
  const { root } = parseTyped(source, caseFileSchema);
  const cases = new Map<string, Listed[number]>();
  for (const { value: node } of membersOf(memberOf(root, 'cases')?.value)) {
    const listed = listedCase(source, node);
    if (listed && !cases.has(listed.id)) cases.set(listed.id, listed);
  }
  return [...cases.values()];
}

/** A case that is half typed is listed as long as it has its id, so that it keeps its place and its last result. */
function listedCase(source: SourceFile, node: SyntaxNode): Listed[number] | undefined {
  const id = memberOf(node, 'id')?.value.value;
  const whole = caseSchema.safeParse(valueOf(node)).data;
  const name = whole?.id ?? id;
  if (typeof name !== 'string' || name === '') return undefined;
  const tool = memberOf(memberOf(memberOf(node, 'expect')?.value, 0)?.value, 'tool')?.value.value;
  return {
    id: name,
    tool: typeof tool === 'string' ? tool : undefined,
    request: textOf(whole && messagesOf(whole).findLast(({ role }) => role === 'user')?.content),
    origin: whole?.origin,
    probe: whole?.probe,
    range: source.rangeOf(node),
  };
}
