import { isDeepStrictEqual } from 'node:util';
import { diffLines } from 'diff';
import type { WorkspaceEdit } from 'vscode-languageserver-types';
import { flatMapAsync, groupBy } from '../base/collections';
import { InputError } from '../base/errors';
import type { Json, Path } from '../base/json';
import { demandOf } from '../base/schema/breach-words';
import { argumentName } from '../base/schema/schema';
import { validatorFor } from '../base/schema/validator';
import { code, normalize } from '../base/text';
import type { Case } from '../eval/cases/case';
import { caseFaults } from '../eval/cases/faults';
import { isFreed, isListed, pathOfEntry } from '../eval/cases/free';
import { companionPath } from '../eval/cases/place';
import { matcherFaults } from '../eval/cases/matchers';
import { casesIn, newCase, withAdditions, withCaseEdited } from '../eval/cases/write';
import { rightAnswer } from '../eval/results/right-answer';
import type { Project } from '../config/project';
import { irreversibleTools } from '../tools/side-effects/irreversible';
import type { CaseEdit, RouteEdit, Selection } from '../protocol';
import type { Edit, TextEdit } from '../base/syntax/edit';
import { SourceFile } from '../base/syntax/source';
import { valueOrThrow } from '../base/syntax/typed';
import { definitionOf } from '../tools/portable';
import { partialTools, type Toolset } from '../tools/toolset';
import { pathFor } from './case-list';
import { selectedToolset } from './selection';
import { uriOf, type Workspace } from './workspace';

type SettledEdit = CaseEdit & Pick<Case, 'disputed'>;

/** An edit that has been made already changes nothing. */
export async function editCase(workspace: Workspace, selection: Selection, asked: CaseEdit): Promise<WorkspaceEdit> {
  const { toolset, project } = await selectedToolset(workspace, selection);
  const edit = settled(asked, toolset);
  checkFits(edit, toolset, project);
  // A config with a mistake may name another case file than the default.
  if (project.file) valueOrThrow(project.file);
  const path = companionPath('cases', toolset, project);
  const isNew = !workspace.host.exists(path);
  const before = isNew ? new SourceFile(path, '', 'yaml') : workspace.read(path);
  const after = withEdit(before, edit);
  const { documentChanges = [] } = workspace.edit([[before, changedLines(before.text, after.text)]]);
  return { documentChanges: isNew ? [{ kind: 'create', uri: uriOf(path) }, ...documentChanges] : documentChanges };
}

function settled(edit: CaseEdit, toolset: Toolset): SettledEdit {
  if (edit.type !== 'add' || !edit.attempt) return edit;
  const tools = toolset.tools.map(({ spec }) => definitionOf(spec));
  return { ...edit, ...rightAnswer(edit.attempt, edit.expect, tools) };
}

export function withEdit(file: SourceFile, edit: SettledEdit): SourceFile {
  if (edit.type === 'add')
    return withAdditions(file, {
      cases: [{ ...newCase(edit, casesIn(file)), ...(edit.disputed && { disputed: edit.disputed }) }],
      paraphrases: {},
      isRealData: edit.results !== undefined,
    });
  return changesOf(edit).reduce((source, change) => withCaseEdited(source, edit.case, change), file);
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
      return own.map(({ edit }) => edit).filter((edit) => holds(cases, edit));
    },
  );
}

function holds(cases: readonly Case[], edit: CaseEdit): boolean {
  if (edit.type === 'add')
    return cases.some(({ messages, user = '' }) =>
      edit.messages ? isDeepStrictEqual(messages, edit.messages) : normalize(user) === normalize(edit.user),
    );
  const found = cases.find(({ id }) => id === edit.case);
  return found ? changesOf(edit).every((change) => change(found, []).length === 0) : edit.type === 'delete';
}

/** An answer that no valid call can give would stop every later run. */
function checkFits(edit: CaseEdit, toolset: Toolset, project: Project): void {
  if (edit.type !== 'add' && edit.type !== 'also') return;
  const { calls: expect = [], via, sent = [] } = edit.type === 'add' ? { calls: edit.expect } : edit;
  const tools = toolset.tools.map(({ spec }) => definitionOf(spec));
  const partial = partialTools(toolset);
  const breaches = sent.flatMap(({ tool, args }) => {
    const schema = partial.includes(tool) ? undefined : tools.find(({ name }) => name === tool)?.parameters;
    return (schema ? validatorFor(schema).breaches(args) : []).map((breach) => ({
      message: `${code(argumentName([tool, ...breach.path]))} must ${demandOf(breach)}.`,
    }));
  });
  const fault =
    expect.flatMap(({ args = {} }) => matcherFaults(args))[0] ??
    caseFaults([{ id: '', expect, via }], tools, partial, irreversibleTools(toolset, project))[0] ??
    breaches[0];
  if (fault) throw new InputError(`This cannot be a right answer. ${fault.message}`);
}

/** Gives no edit where the case has it already. */
type Change = (found: Case, at: Path) => Edit[];

/** Each is made on the text that the one before it left, since edits of neighbouring lines may overlap. */
function changesOf(edit: Exclude<CaseEdit, { type: 'add' }>): Change[] {
  if (edit.type === 'also') return routeChanges(edit);
  if (edit.type === 'accept') return [without('origin'), without('disputed')];
  return [(_, at) => [{ removeFrom: at.slice(0, -1), members: at.slice(-1) }]];
}

const without =
  (key: keyof Case): Change =>
  (found, at) =>
    key in found ? [{ removeFrom: at, members: [key] }] : [];

function routeChanges({ calls, free = [], via = [], before = [], confirm, settles }: RouteEdit): Change[] {
  const addAnswer: Change = ({ expect, also }, at) => {
    if (!calls || [expect, ...(also ?? [])].some((known) => isDeepStrictEqual(known, calls))) return [];
    const answer = calls as unknown as Json;
    return [also ? { append: [...at, 'also'], value: answer } : { set: [...at, 'also'], value: [answer] }];
  };
  const dropSteps: Change = (found, at) => {
    const members = (found.before ?? []).flatMap((tool, index) => (before.includes(tool) ? index : []));
    if (members.length === 0) return [];
    return members.length === found.before?.length
      ? without('before')(found, at)
      : [{ removeFrom: [...at, 'before'], members }];
  };
  return [
    addAnswer,
    ...free.map(freeing),
    // A case without `via` takes any look-up. It gets one only to keep allowing a step that leaves `before`.
    (found, at) => (!found.via && via.length > 0 && before.length > 0 ? [{ set: [...at, 'via'], value: via }] : []),
    ...via.map(
      (tool): Change =>
        (found, at) =>
          found.via?.includes(tool) === false ? [{ append: [...at, 'via'], value: tool }] : [],
    ),
    dropSteps,
    ...(confirm ? [without('confirm')] : []),
    ...(settles ? [without('disputed')] : []),
  ];
}

function freeing({ tool, parameter }: { tool: string; parameter: string }): Change {
  const path = pathOfEntry(parameter);
  return ({ expect, also = [] }, at) =>
    [expect, ...also].flatMap((calls, answer) =>
      calls.flatMap((call, position): Edit[] => {
        const isBarred = call.free !== undefined && !isFreed(call.free, path) && !isListed(call.args, path);
        const place = [...at, ...(answer === 0 ? ['expect'] : ['also', answer - 1]), position, 'free'];
        return call.tool === tool && isBarred ? [{ append: place, value: parameter }] : [];
      }),
    );
}

export function changedLines(before: string, after: string): TextEdit[] {
  let offset = 0;
  return diffLines(before, after).flatMap(({ value, added, removed }) => {
    const edit = added ? { offset, length: 0, text: value } : { offset, length: value.length, text: '' };
    offset += edit.length;
    return added || removed ? edit : [];
  });
}
