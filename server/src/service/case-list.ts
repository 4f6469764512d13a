import { valueAt, type Json } from '../base/json';
import { messagesOf } from '../eval/cases/case';
import { caseFileSchema, caseSchema } from '../eval/cases/format';
import { companionPath } from '../eval/cases/place';
import type { CompanionKind } from '../config/companions';
import { textOf } from '../models/content';
import type { CaseList, Selection } from '../protocol';
import { scenarioFileSchema } from '../eval/scenarios/format';
import { SCENARIO_PROBE } from '../eval/scenarios/scenario';
import { PROSE, rereadBareValues } from '../base/syntax/bare-values';
import type { SourceFile } from '../base/syntax/source';
import { memberOf, membersOf, valueOf, type SyntaxNode } from '../base/syntax/tree';
import { parseTyped } from '../base/syntax/typed';
import { nodeAt } from './editing/nodes';
import { selectedToolset } from './selection';
import { serverAt, toolsetNameOf } from './servers';
import { uriOf, type Workspace } from './workspace';

type Listed = CaseList['cases'];

/** The editor asks again after an edit to any file, and most edits are to another. */
const lastRead = new Map<string, { text: string; cases: Listed }>();

/** A toolset's cases or scenarios, or none if it has no such file. It starts no server. */
export async function caseList(workspace: Workspace, selection: Selection, kind: CompanionKind): Promise<CaseList> {
  const path = await pathFor(workspace, selection, kind);
  if (!workspace.host.exists(path)) return { uri: uriOf(path), cases: [] };
  const source = workspace.read(path);
  const known = lastRead.get(path);
  const cases = known?.text === source.text ? known.cases : listedIn(source, kind);
  lastRead.set(path, { text: source.text, cases });
  return { uri: uriOf(path), cases };
}

/** Where the cases are follows from the source or from a server's name, so no server need be listed. */
export async function pathFor(workspace: Workspace, { uri }: Selection, kind: CompanionKind): Promise<string> {
  const server = serverAt(workspace, uri);
  if (server) {
    const name = toolsetNameOf(server);
    return companionPath(kind, { name, files: [], tools: [] }, server.project);
  }
  const { toolset, project } = await selectedToolset(workspace, { uri });
  return companionPath(kind, toolset, project);
}

const REQUEST_KEYS = ['user', 'content', 'goal', 'say'];

function listedIn(source: SourceFile, kind: CompanionKind): Listed {
  const { root } = parseTyped<unknown>(source, kind === 'cases' ? caseFileSchema : scenarioFileSchema);
  const cases = new Map<string, Listed[number]>();
  // A request is listed as it will be sent.
  const content = root ? valueOf(root) : null;
  rereadBareValues({ source, root }, content, (path) =>
    REQUEST_KEYS.includes(String(path.at(-1))) ? PROSE : undefined,
  );
  for (const { name, value: node } of membersOf(memberOf(root, kind)?.value)) {
    const listed = (kind === 'cases' ? listedCase : listedScenario)(source, node, valueAt(content, [kind, name]));
    if (listed && !cases.has(listed.id)) cases.set(listed.id, listed);
  }
  return [...cases.values()];
}

/** A case that is half typed is listed as long as it has its id, so that it keeps its place and its last result. */
function listedCase(source: SourceFile, node: SyntaxNode, entry: Json | undefined): Listed[number] | undefined {
  const id = memberOf(node, 'id')?.value.value;
  const whole = caseSchema.safeParse(entry).data;
  const name = whole?.id ?? id;
  if (typeof name !== 'string' || name === '') return undefined;
  const tool = memberOf(memberOf(memberOf(node, 'expect')?.value, 0)?.value, 'tool')?.value.value;
  return {
    id: name,
    tool: typeof tool === 'string' ? tool : undefined,
    request: textOf(whole && messagesOf(whole).findLast(({ role }) => role === 'user')?.content),
    origin: whole?.origin,
    disputed: whole?.disputed,
    probe: whole?.probe,
    range: source.rangeOf(node),
  };
}

function listedScenario(source: SourceFile, node: SyntaxNode, entry: Json | undefined): Listed[number] | undefined {
  const id = nodeAt(node, 'id')?.value;
  if ((typeof id !== 'string' && typeof id !== 'number') || id === '') return undefined;
  const request = valueAt(entry, ['user', 'goal']) ?? valueAt(entry, ['user', 'script', 0, 'say']);
  return {
    id: String(id),
    request: typeof request === 'string' ? request : '',
    origin: nodeAt(node, 'origin')?.value === 'drafted' ? 'drafted' : undefined,
    probe: SCENARIO_PROBE,
    range: source.rangeOf(node),
  };
}
