import { isDeepStrictEqual } from 'node:util';
import { diffLines } from 'diff';
import type { WorkspaceEdit } from 'vscode-languageserver-types';
import { flatMapAsync, groupBy } from '../base/collections';
import { InputError } from '../base/errors';
import type { Json, Path } from '../base/json';
import { normalize } from '../base/text';
import type { Case } from '../eval/cases/case';
import { caseFaults } from '../eval/cases/faults';
import { companionPath } from '../eval/cases/place';
import { matcherFaults } from '../eval/cases/matchers';
import { casesIn, newCase, withAdditions, withCaseEdited } from '../eval/cases/write';
import type { Project } from '../config/project';
import { irreversibleTools } from '../tools/side-effects/irreversible';
import type { CaseEdit, Selection } from '../protocol';
import type { Edit, TextEdit } from '../base/syntax/edit';
import { SourceFile } from '../base/syntax/source';
import { valueOrThrow } from '../base/syntax/typed';
import { definitionOf } from '../tools/portable';
import { partialTools, type Toolset } from '../tools/toolset';
import { pathFor } from './case-list';
import { selectedToolset } from './selection';
import { uriOf, type Workspace } from './workspace';

/** An edit that has been made already changes nothing. */
export async function editCase(workspace: Workspace, selection: Selection, edit: CaseEdit): Promise<WorkspaceEdit> {
  const { toolset, project } = await selectedToolset(workspace, selection);
  checkFits(edit, toolset, project);
  // A config with a mistake may name another case file than the default.
  if (project.file) valueOrThrow(project.file);
  const path = companionPath('cases', toolset, project);
  const isNew = !workspace.host.exists(path);
  const before = isNew ? new SourceFile(path, '', 'yaml') : workspace.read(path);
  const after =
    edit.type === 'add'
      ? withAdditions(before, { cases: [newCase(edit, casesIn(before))], paraphrases: {} })
      : withCaseEdited(before, edit.case, (found, at) => editsFor(edit, found, at));
  const { documentChanges = [] } = workspace.edit([[before, changedLines(before.text, after.text)]]);
  return { documentChanges: isNew ? [{ kind: 'create', uri: uriOf(path) }, ...documentChanges] : documentChanges };
}

/** Those of the edits that their case files hold now. */
export async function heldEdits(
  workspace: Workspace,
  edits: readonly { selection: Selection; edit: CaseEdit }[],
): Promise<CaseEdit[]> {
  return flatMapAsync(
    groupBy(edits, ({ selection }) => selection.uri),
    async ([uri, own]) => {
      const path = await pathFor(workspace, { uri }, 'cases');
      const source = workspace.host.exists(path) ? workspace.read(path) : undefined;
      const cases = source?.text.trim() ? casesIn(source) : [];
      return own.map(({ edit }) => edit).filter((edit) => cases.some((each) => holds(each, edit)));
    },
  );
}

function holds(found: Case, edit: CaseEdit): boolean {
  if (edit.type !== 'add') return found.id === edit.case && editsFor(edit, found, []).length === 0;
  return edit.messages
    ? isDeepStrictEqual(found.messages, edit.messages)
    : normalize(found.user ?? '') === normalize(edit.user);
}

/** An answer that no valid call can give would stop every later run. */
function checkFits(edit: CaseEdit, toolset: Toolset, project: Project): void {
  if (edit.type === 'accept') return;
  const via = edit.type === 'via' ? edit.tools : [];
  const expect = edit.type === 'via' ? [] : edit.type === 'also' ? edit.calls : edit.expect;
  const tools = toolset.tools.map(({ spec }) => definitionOf(spec));
  const fault =
    expect.flatMap(({ args = {} }) => matcherFaults(args))[0] ??
    caseFaults([{ id: '', expect, via }], tools, partialTools(toolset), irreversibleTools(toolset, project))[0];
  if (fault) throw new InputError(`This cannot be a right answer. ${fault.message}`);
}

function editsFor(edit: Exclude<CaseEdit, { type: 'add' }>, found: Case, at: Path): Edit[] {
  switch (edit.type) {
    case 'accept': {
      const members = ['origin', 'disputed'].filter((key) => key in found);
      return members.length > 0 ? [{ removeFrom: at, members }] : [];
    }
    case 'also': {
      const isKnown = [found.expect, ...(found.also ?? [])].some((calls) => isDeepStrictEqual(calls, edit.calls));
      const answer = edit.calls as unknown as Json;
      if (isKnown) return [];
      return [found.also ? { append: [...at, 'also'], value: answer } : { set: [...at, 'also'], value: [answer] }];
    }
    case 'via': {
      const { via = [] } = found;
      const tools = [...new Set(edit.tools)].filter((tool) => !via.includes(tool));
      if (via.length > 0) return tools.map((value) => ({ append: [...at, 'via'], value }));
      return tools.length > 0 ? [{ set: [...at, 'via'], value: tools }] : [];
    }
  }
}

export function changedLines(before: string, after: string): TextEdit[] {
  let offset = 0;
  return diffLines(before, after).flatMap(({ value, added, removed }) => {
    const edit = added ? { offset, length: 0, text: value } : { offset, length: value.length, text: '' };
    offset += edit.length;
    return added || removed ? edit : [];
  });
}
