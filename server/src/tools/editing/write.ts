import { groupBy, memoize } from '../../base/collections';
import { canonical, startsWith, valueAt, type Json, type Path } from '../../base/json';
import { code } from '../../base/text';
import { applyTextEdits, type Edit, type TextEdit } from '../../base/syntax/edit';
import { differences, intended, ownPlace } from '../../base/syntax/intent';
import { isCode, SourceFile, type SourceReader } from '../../base/syntax/source';
import { valueOf } from '../../base/syntax/tree';
import { inEntry } from './edit';
import { locate, placeName, type Place } from '../locate';
import { ToolReader } from '../readers/read';
import type { Tool, ToolFile } from '../toolset';

export type FileChange = [SourceFile, TextEdit[]];

/** What is to become of one tool. The paths of its edits are `ToolPath`s. */
export interface ToolEditPlan {
  tool: Tool;
  edits: readonly Edit[];
}

/** A change that a write would make, and that nobody asked for. */
export interface Stray extends Pick<Place, 'source' | 'span'> {
  tool?: Tool;
}

export function changed([source, edits]: FileChange): SourceFile {
  return new SourceFile(source.path, applyTextEdits(source.text, edits), source.language);
}

/** The files as they read once these sources stand in for those at their paths. Code may import any of them. */
export function rereadFiles(
  files: readonly ToolFile[],
  sources: readonly SourceFile[],
  read: SourceReader,
): ToolFile[] {
  const known = new Map([...files.map(({ source }) => source), ...sources].map((source) => [source.path, source]));
  const readEdited: SourceReader = (path) => known.get(path) ?? read(path);
  const touchesCode = sources.some(({ language }) => isCode(language));
  return files.map((file) => {
    const source = readEdited(file.source.path);
    const isStale = source !== file.source || (touchesCode && isCode(source.language));
    return isStale ? new ToolReader().read(source, readEdited) : file;
  });
}

/** All that a file says. A tool's entry is at its `path` in it. */
export function fileContent({ source, tools }: ToolFile): Json {
  if (isCode(source.language)) return tools.map(({ spec }) => spec.entry);
  return tools[0] ? valueOf(tools[0].list.root) : null;
}

/** A definition is met more than once if its list has an alias, or if several files register it. */
export function isSameTool(a: Tool, b: Tool): boolean {
  const [one, other] = [locate(a, ['name']), locate(b, ['name'])];
  return a.spec.name === b.spec.name && one.source.path === other.source.path && one.span.offset === other.span.offset;
}

/** What a file should say once the plans are carried out. */
export function plannedContent(file: ToolFile, plans: readonly ToolEditPlan[]): Json {
  const byName = groupBy(plans, ({ tool }) => tool.spec.name);
  const edits = file.tools.flatMap((tool) =>
    (byName.get(tool.spec.name) ?? [])
      .filter((plan) => isSameTool(plan.tool, tool))
      .flatMap((plan) => plan.edits.map((edit) => inEntry(tool.spec, edit, tool.path))),
  );
  return intended(fileContent(file), [...new Map(edits.map((edit) => [canonical(edit), edit])).values()]);
}

/** The first place where the files, read again, do not say what is wanted. `isHarmless` may excuse a difference. */
export function strayChange(
  before: readonly ToolFile[],
  after: readonly ToolFile[],
  wantedOf: (file: ToolFile) => Json,
  isHarmless?: (file: ToolFile, path: Path, wanted: Json | undefined, found: Json | undefined) => boolean,
): Stray | undefined {
  for (const [index, file] of before.entries()) {
    const [{ source, tools, problems }, next] = [file, after[index] ?? file];
    if (next === file || !tools[0]) continue;
    if (next.problems.length > problems.length) return { source, span: { offset: 0, length: 0 } };
    const [wanted, found] = [wantedOf(file), fileContent(next)];
    for (const path of differences(wanted, found)) {
      if (isHarmless?.(file, path, valueAt(wanted, path), valueAt(found, path))) continue;
      const tool = tools.find((each) => startsWith(path, each.path));
      if (isCode(source.language)) return { ...locate(tool ?? tools[0], ['name']), tool };
      const { span, isAliased } = ownPlace(tools[0].list.root, path);
      // An anchor may stand outside every tool, and its text has to change with the tool that uses it.
      if (tool || isAliased || next.tools.length !== tools.length) return { source, span, tool };
    }
  }
  return undefined;
}

/** Why the plans cannot be written, if the edited files say anything else than they do. */
export function objectionToWrite(
  plans: readonly ToolEditPlan[],
  before: readonly ToolFile[],
  after: readonly ToolFile[],
): string | undefined {
  const wantedOf = memoize((file: ToolFile) => plannedContent(file, plans));
  const stray = strayChange(before, after, wantedOf);
  if (!stray) return undefined;
  const isPlanned = memoize((tool: Tool) => plans.some((plan) => isSameTool(plan.tool, tool)));
  const isInPlanned = ({ tools }: ToolFile, path: Path): boolean =>
    tools.some((tool) => startsWith(path, tool.path) && isPlanned(tool));
  const bystander = strayChange(before, after, wantedOf, isInPlanned)?.tool;
  return bystander
    ? `The edit would also change ${code(bystander.spec.name)}, which shares its text.`
    : `The edit would change more or less than is meant, at ${placeName(stray)}.`;
}
