import { join } from 'node:path';
import {
  CodeActionKind,
  type CodeAction,
  type CodeActionContext,
  type Position,
  type Range,
  type WorkspaceEdit,
} from 'vscode-languageserver-types';
import { flatMapAsync } from '../base/collections';
import { isOnDisk, portablePath } from '../base/files';
import { CONFIG_FILE, configuredToolset, isIgnored, type Project } from '../config/project';
import { COMPUTED_NAME_RULE, SYNTAX_RULE, type Finding } from '../lint/engine';
import { fixAll, fixOne } from '../lint/fix-all';
import { ignoreComment } from '../lint/ignore-comments';
import { settingsFor } from '../lint/settings';
import { textEdits, type Edit } from '../base/syntax/edit';
import { placeName } from '../tools/locate';
import type { ToolFile } from '../tools/toolset';
import { dismissal } from './ambiguities';
import { caseProblems } from './case-problems';
import { ambiguitiesAt, diagnosticOf, measuredAt, remarksOn } from './diagnostics';
import { replacementsAt } from './editing/stale-names';
import { evidenceActions } from './evidence/actions';
import { marksOf, type Mark } from './evidence/marks';
import { nullFinding } from './evidence/null-fix';
import { diagnosticOfMark } from './evidence/show';
import { companionAt, groupAround, importersOf } from './pairing';
import { isListingUri, pathOf, uriOf, type Workspace } from './workspace';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.toolgauge`;
/** Enough for any cursor; a selection of the whole file should not build thousands of edits. */
const MAX_FINDINGS = 20;

const isBefore = (a: Position, b: Position): boolean =>
  a.line < b.line || (a.line === b.line && a.character < b.character);
const touches = (a: Range, b: Range): boolean => !isBefore(a.end, b.start) && !isBefore(b.end, a.start);

export async function codeActionsOf(
  workspace: Workspace,
  uri: string,
  range: Range,
  context: CodeActionContext,
): Promise<CodeAction[]> {
  const wants = (kind: string): boolean =>
    context.only?.some((asked) => `${kind}.`.startsWith(`${asked}.`)) ?? kind === CodeActionKind.QuickFix;
  const project = workspace.projectOf(pathOf(uri));
  // What a server listed cannot be edited.
  const all = isListingUri(uri) ? [] : (await remarksOn(workspace, uri)).findings;
  const here = wants(CodeActionKind.QuickFix)
    ? all.filter((finding) => touches(finding.range, range)).slice(0, MAX_FINDINGS)
    : [];
  const isFixable = (finding: Finding): boolean => finding.fixes?.some((fix) => fix.keepsMeaning) ?? false;
  const offersAll = here.some(isFixable) && all.filter(isFixable).length > 1;
  const measured = wants(CodeActionKind.QuickFix) ? await measuredAt(workspace, uri) : [];
  const ambiguities = wants(CodeActionKind.QuickFix) ? await ambiguitiesAt(workspace, uri) : [];
  return [
    ...(wants(CodeActionKind.QuickFix) ? await staleNameActions(workspace, uri, range) : []),
    ...(await flatMapAsync(here, (finding) => fixActions(workspace, finding, all))),
    ...(await flatMapAsync<Mark, CodeAction>(measured.flatMap(marksOf), async (mark) => {
      const finding = isListingUri(uri) ? undefined : nullFinding(mark);
      return finding?.source.path === pathOf(uri) && touches(finding.range, range)
        ? fixActions(workspace, finding, [finding], diagnosticOfMark(mark))
        : [];
    })),
    ...measured.flatMap((each) => evidenceActions(each, uri, (at) => touches(at, range))).slice(0, MAX_FINDINGS),
    ...ambiguities
      .filter(({ place }) => touches(place.source.rangeOf(place.span), range))
      .slice(0, MAX_FINDINGS)
      .flatMap((mark) => dismissal(workspace, mark)),
    ...(offersAll ? await fixAllAction(workspace, uri, project, CodeActionKind.QuickFix) : []),
    ...here.flatMap((finding) => commentAction(workspace, finding)),
    ...here.flatMap((finding) => (isOnDisk(pathOf(uri)) ? suppressAction(workspace, finding, project) : [])),
    ...(wants(FIX_ALL) ? await fixAllAction(workspace, uri, project, FIX_ALL) : []),
  ];
}

async function staleNameActions(workspace: Workspace, uri: string, range: Range): Promise<CodeAction[]> {
  const { kind, toolset } = (await companionAt(workspace, pathOf(uri))) ?? {};
  if (kind !== 'cases' || !toolset) return [];
  const source = workspace.read(pathOf(uri));
  const problem = caseProblems(source, toolset, workspace.projectOf(source.path)).find((each) =>
    touches(source.rangeOf(each), range),
  );
  if (!problem) return [];
  return replacementsAt(source, toolset.tools, problem).map(({ respelling: { from, to, edits }, stray }) => {
    const title = `Replace ${from} with ${to} throughout this file`;
    return {
      kind: CodeActionKind.QuickFix,
      diagnostics: [{ source: 'toolgauge', message: problem.message, range: source.rangeOf(problem) }],
      ...(stray
        ? withheld(title, `The edit would also change ${placeName(stray)}, which shares its text.`)
        : { title, edit: workspace.edit(edits) }),
    };
  });
}

/** The reason is in the title, since VS Code hides a quick fix that is marked as disabled. */
const withheld = (title: string, reason: string): { title: string } => ({ title: `Withheld: ${title}. ${reason}` });

/** The files whose tools may share text with those of this one, which comes first. */
async function filesAround(workspace: Workspace, file: ToolFile): Promise<ToolFile[]> {
  if (!file.tools[0]?.code) return [file];
  return [...new Set([file, ...(await groupAround(workspace, file)).files, ...(await importersOf(workspace, file))])];
}

async function fixActions(
  workspace: Workspace,
  finding: Finding,
  all: readonly Finding[],
  diagnostic = diagnosticOf(finding),
): Promise<CodeAction[]> {
  const { tool, fixes = [] } = finding;
  if (!tool || fixes.length === 0) return [];
  const files = await filesAround(workspace, await workspace.toolFile(uriOf(tool.list.source.path)));
  return fixes.flatMap((fix) => {
    const { title, keepsMeaning } = fix;
    const change = fixOne(finding, fix, all, files, workspace.read);
    if (change === undefined) return [];
    return {
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnostic],
      ...(typeof change === 'string'
        ? withheld(title, change)
        : { title, isPreferred: keepsMeaning, edit: workspace.edit([change]) }),
    };
  });
}

async function fixAllAction(workspace: Workspace, uri: string, project: Project, kind: string): Promise<CodeAction[]> {
  const original = await workspace.toolFile(uri);
  const { source } = original;
  if (isIgnored(project, source.path)) return [];
  const { file, count } = fixAll(
    original,
    settingsFor(project, source.path),
    workspace.read,
    await filesAround(workspace, original),
  );
  if (count === 0) return [];
  const edit = workspace.edit([[source, [{ offset: 0, length: source.text.length, text: file.source.text }]]]);
  return [{ title: 'Fix all that can be fixed without changing the meaning', kind, edit }];
}

function quickFix(finding: Finding, title: string, edit: WorkspaceEdit): CodeAction {
  return { title, kind: CodeActionKind.QuickFix, diagnostics: [diagnosticOf(finding)], edit };
}

function commentAction(workspace: Workspace, finding: Finding): CodeAction[] {
  const { rule, tool, toolPath } = finding;
  const changes = tool?.code && ignoreComment(rule, tool, toolPath);
  return changes ? [quickFix(finding, `Ignore ${rule} with a comment`, workspace.edit([changes]))] : [];
}

function suppressAction(workspace: Workspace, finding: Finding, project: Project): CodeAction[] {
  const { root, config, file } = project;
  const { rule, tool, parameter } = finding;
  if (rule === SYNTAX_RULE || rule === COMPUTED_NAME_RULE || (file && !file.value)) return [];
  const { path } = tool?.list.source ?? finding.source;
  const toolset = configuredToolset(project, path)?.name ?? portablePath(root, path);
  const entry = { rule, toolset, tool: tool?.spec.name, parameter };
  const scope = tool ? ` for ${[tool.spec.name, parameter].filter(Boolean).join('.')}` : '';
  const change: Edit = config.ignore ? { append: ['ignore'], value: entry } : { set: ['ignore'], value: [entry] };
  const changes = file?.root && textEdits(file.source, file.root, [change]);
  const text = `${JSON.stringify({ ignore: [entry] }, null, 2)}\n`;

  let edit: WorkspaceEdit;
  if (file) edit = workspace.edit([[file.source, changes ?? [{ offset: file.source.text.length, length: 0, text }]]]);
  else {
    const uri = uriOf(join(root, CONFIG_FILE));
    const start = { line: 0, character: 0 };
    edit = {
      documentChanges: [
        { kind: 'create', uri },
        { textDocument: { uri, version: null }, edits: [{ range: { start, end: start }, newText: text }] },
      ],
    };
  }
  return [quickFix(finding, `Ignore ${rule}${scope} in ${CONFIG_FILE}`, edit)];
}
