import type { Range, WorkspaceEdit } from 'vscode-languageserver-types';
import { flatMapAsync } from '../../base/collections';
import { InputError } from '../../base/errors';
import type { Json, Path } from '../../base/json';
import { code, listOf } from '../../base/text';
import { COMPANION_KINDS } from '../../config/companions';
import { configuredToolset, isOfToolset, type Project } from '../../config/project';
import { parseSource } from '../../base/syntax/parse';
import { isCode, type SourceFile } from '../../base/syntax/source';
import { memberOf, membersOf, type SyntaxNode, type SyntaxProblem } from '../../base/syntax/tree';
import { editTool } from '../../tools/editing/edit';
import { locate } from '../../tools/locate';
import { walkSchema, type SchemaNode } from '../../base/schema/schema';
import type { Tool, ToolFile } from '../../tools/toolset';
import { changed, fileContent, isSameTool, plannedContent, rereadFiles, strayChange } from '../../tools/editing/write';
import { pairsOfTools } from '../pairing';
import { uriOf, type Workspace } from '../workspace';
import { callsIn } from './calls';
import { renameInDescriptions } from './descriptions';
import { itemsAt, nodeAt } from './nodes';
import { memberIn, schemaOf, type Reference } from './reference';
import { checkRenamableInCode, renameInHandlers, renameInOtherCode } from './rename-in-code';
import { renameArgument, renameToolInFormulas } from './rename-in-scenarios';
import { ParameterRename } from './rename-parameter';
import { Respelling } from './respelling';

/** Such a name needs no escape in any string that mentions it. */
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u;
const MAX_DOUBTS_SHOWN = 20;

interface ParsedFile {
  source: SourceFile;
  root: SyntaxNode | undefined;
}

/** Throws an `InputError` for a name in code that cannot be renamed from here. */
export function prepareRename(reference: Reference): { range: Range; placeholder: string } | null {
  const { source, token, isRef, tool, target } = reference;
  const quote = Number('"\'`'.includes(source.text.charAt(token.offset)));
  // A parameter or an identifier in code is left to that language's own rename.
  if (isRef || token.value === '' || (isCode(source.language) && (target ?? !quote))) return null;
  if (tool.code) checkRenamableInCode(reference);
  return {
    range: source.rangeOf({ offset: token.offset + quote, length: token.length - 2 * quote }),
    placeholder: token.value as string,
  };
}

/** Throws an `InputError` where the rename would clash, could not be complete, or would change anything else. */
export async function rename(
  workspace: Workspace,
  reference: Reference,
  to: string,
): Promise<{ edit: WorkspaceEdit; warning?: string } | null> {
  const { token, tool, target } = reference;
  if (!prepareRename(reference) || token.value === to) return null;
  if (!NAME.test(to)) throw new InputError('A name takes letters, digits and _, and after the first also - and a dot.');

  const file = await workspace.toolFile(uriOf(tool.list.source.path));
  const pairs = await flatMapAsync(COMPANION_KINDS, (kind) => pairsOfTools(workspace, file, kind));
  const files = pairs[0]?.toolset.files ?? [file];
  for (const { source, problems } of files) refuseBroken(source, problems);
  const companions = pairs
    .filter(({ path }) => workspace.host.exists(path))
    .map(({ path }): ParsedFile => {
      const source = workspace.read(path);
      const { root, problems } = parseSource(source);
      refuseBroken(source, problems);
      return { source, root };
    });

  const respelling = new Respelling(token.value as string, to);
  const project = workspace.projectOf(file.source.path);
  // A list that has an alias holds the tool once more.
  for (const own of file.tools.filter((each) => isSameTool(each, tool))) {
    const isOffered = ({ list }: Tool): boolean =>
      list.source.path !== file.source.path || list.path.join() === own.list.path.join();
    const offered = files.flatMap((each) => each.tools).filter(isOffered);
    if (target) renameParameter(respelling, own, target, offered, companions, project);
    else renameTool(respelling, own, offered, companions, project);
  }
  if (tool.code) {
    const sources = [locate(tool, ['name']).source, ...files.map(({ source }) => source)];
    renameInHandlers(
      respelling,
      sources.filter(({ language }) => isCode(language)),
    );
    await renameInOtherCode(respelling, workspace, file.source.path, sources);
  }
  for (const cases of companions) followInParaphrases(respelling, cases);
  refuseStray(respelling, tool, files, [...companions, ...(project.file ? [project.file] : [])], workspace);
  return { edit: workspace.edit(respelling.edits), warning: warningOf(respelling) };
}

function warningOf({ from, doubts }: Respelling): string | undefined {
  if (doubts.size === 0) return undefined;
  const places = [...doubts].slice(0, MAX_DOUBTS_SHOWN);
  if (doubts.size > places.length) places.push(`${doubts.size - places.length} more`);
  return `${code(from)} was left as it is at ${listOf(places)}, where it may mean something else. Check it by hand.`;
}

function refuseStray(
  respelling: Respelling,
  tool: Tool,
  files: readonly ToolFile[],
  others: readonly ParsedFile[],
  { read }: Workspace,
): void {
  const { from, to } = respelling;
  const wantedOf = (file: ToolFile): Json => {
    const root = file.tools[0]?.list.root;
    if (root && !isCode(file.source.language)) return respelling.wanted(root);
    return tool.code ? plannedContent(file, [{ tool, edits: [{ set: ['name'], value: to }] }]) : fileContent(file);
  };
  // Code may build a description from the name, or from text that mentions it.
  const followsInCode = (file: ToolFile, path: Path, wanted?: Json, found?: Json): boolean =>
    isCode(file.source.language) &&
    /description$/i.test(String(path.at(-1))) &&
    typeof wanted === 'string' &&
    typeof found === 'string' &&
    wanted.replaceAll(to, from) === found.replaceAll(to, from);
  const stray =
    strayChange(files, rereadFiles(files, respelling.edits.map(changed), read), wantedOf, followsInCode) ??
    others.flatMap(({ source, root }) => respelling.strayIn(source, root) ?? [])[0];
  if (!stray) return;
  const [way, cure] = isCode(stray.source.language) ? ['a constant', 'constant'] : ['a YAML alias', 'alias'];
  throw stray.source.errorAt(
    stray.span,
    `Renaming ${code(from)} would also change ${stray.tool ? code(stray.tool.spec.name) : 'this'}, which shares its text through ${way}. Write the ${cure} out first.`,
  );
}

function refuseBroken(source: SourceFile, [problem]: readonly SyntaxProblem[]): void {
  if (problem) throw source.errorAt(problem, `Mend this before renaming. ${problem.message}`);
}

function renameTool(
  respelling: Respelling,
  tool: Tool,
  siblings: readonly Tool[],
  companions: readonly ParsedFile[],
  project: Project,
): void {
  const { from, to } = respelling;
  if (siblings.some(({ spec }) => spec.name === to)) throw new InputError(`Another tool is named ${code(to)}.`);
  const inCode = tool.code && editTool(tool, [{ set: ['name'], value: to }]);
  if (inCode) for (const edit of inCode[1]) respelling.add(inCode[0], edit);
  else respelling.token(tool.list.source, memberIn(tool, ['name'])?.value);
  // The cases and mentions of a name that two tools share stay with the other.
  if (siblings.filter(({ spec }) => spec.name === from).length > 1) return;

  for (const sibling of siblings) {
    const nodes = walkSchema(schemaOf(sibling));
    const name = { kind: 'tool', text: from, isShadowed: nodes.some((node) => node.name === from) } as const;
    renameInDescriptions(respelling, sibling, name);
  }
  const { source, root, path } = tool.list;
  const choice = nodeAt(root, ...path.slice(0, -1), 'tool_choice');
  respelling.token(source, nodeAt(choice, 'function', 'name') ?? nodeAt(choice, 'name'));
  for (const each of companions) {
    for (const call of callsIn(each.root)) respelling.token(each.source, call.name);
    renameToolInFormulas(respelling, each.source, each.root);
  }

  const config = project.file;
  if (!config) return;
  const risks = nodeAt(config.root, 'toolsets', configuredToolset(project, source.path)?.name ?? '', 'risks');
  respelling.token(config.source, memberOf(risks, from)?.key);
  for (const entry of suppressionsFor(tool, project)) respelling.token(config.source, nodeAt(entry, 'tool'));
}

function renameParameter(
  respelling: Respelling,
  tool: Tool,
  target: SchemaNode,
  offered: readonly Tool[],
  companions: readonly ParsedFile[],
  project: Project,
): void {
  const keyOf = (node: SchemaNode): number | undefined => memberIn(tool, ['parameters', ...node.path])?.key?.offset;
  // Through a YAML alias, as through a `$ref`, one key may declare it in several places of its tool.
  const uses = walkSchema(schemaOf(tool)).filter(
    (node) => node.name === respelling.from && keyOf(node) === keyOf(target),
  );
  for (const node of uses) {
    const change = new ParameterRename(tool, node, respelling);
    change.inTools(offered);
    for (const { source, root } of companions) {
      for (const call of callsIn(root)) if (call.name?.value === tool.spec.name) change.inCall(source, call);
      if (node.path.length === 2) renameArgument(respelling, source, root, tool.spec.name);
    }
    followInSuppressions(respelling, project, tool, node);
  }
}

/** The entries of `ignore`, less those for another toolset. */
function suppressionsFor({ list }: Tool, project: Project): SyntaxNode[] {
  return itemsAt(project.file?.root, 'ignore').filter((entry) => {
    const toolset = nodeAt(entry, 'toolset')?.value;
    return typeof toolset !== 'string' || isOfToolset(project, toolset, list.source.path);
  });
}

function followInSuppressions(respelling: Respelling, project: Project, tool: Tool, node: SchemaNode): void {
  if (!project.file) return;
  const { source } = project.file;
  const names: string[] = [];
  for (let outer: SchemaNode | undefined = node; outer; outer = outer.parent)
    if (outer.name !== undefined) names.unshift(outer.name);
  const dotted = names.join('.');
  for (const entry of suppressionsFor(tool, project)) {
    const parameter = nodeAt(entry, 'parameter');
    if (nodeAt(entry, 'tool')?.value !== tool.spec.name || typeof parameter?.value !== 'string') continue;
    if (`${parameter.value}.`.startsWith(`${dotted}.`))
      respelling.inside(source, parameter, [dotted.length - respelling.from.length]);
  }
}

/** Paraphrases are kept under the description that they reword. */
function followInParaphrases(respelling: Respelling, { source, root }: ParsedFile): void {
  for (const { name: description, key, value } of membersOf(nodeAt(root, 'paraphrases'))) {
    const name = respelling.described.get(String(description));
    if (name) for (const text of [key, ...itemsAt(value)]) respelling.prose(source, text, name);
  }
}
