import type { SourceFile } from '../../base/syntax/source';
import { normalize } from '../../base/text';
import { instructionsIn, instructionsText } from '../instructions';
import { isToolFile, type Tool, type ToolFile } from '../toolset';
import { placeTools } from './place';

/** Two tools of one name with different descriptions are namesakes, or the list is out of date. */
function isCopyOf(listed: Tool, { spec }: Tool): boolean {
  return spec.unknown !== undefined || normalize(spec.description ?? '') === normalize(listed.spec.description ?? '');
}

/**
 * The files, with each tool of the `lists` among them shown where the sources define it: on a reader's tool of its
 * name, or else where a search finds it. A file that this leaves as it was keeps its identity.
 */
export function withLists(
  files: readonly ToolFile[],
  lists: readonly ToolFile[],
  sources: readonly SourceFile[],
): ToolFile[] {
  const paths = new Set(sources.map(({ path }) => path));
  const inCode = files.flatMap(({ source, tools }) => (paths.has(source.path) ? tools : []));
  const twins = new Map(inCode.map((tool) => [tool.spec.name, tool]));
  const listed = lists.flatMap(({ tools }) => tools);
  const copies = new Map(
    listed.flatMap((tool) => {
      const twin = twins.get(tool.spec.name);
      return twin && isCopyOf(tool, twin) ? [[tool.spec.name, tool] as const] : [];
    }),
  );
  const missed = listed.filter(({ spec }) => !twins.has(spec.name));
  const placed = new Map(placeTools(missed, sources).map((tool, index) => [missed[index], tool]));
  const isInstructed =
    instructionsText(instructionsIn(files.filter(({ source }) => paths.has(source.path)))) !== undefined;
  return files.flatMap((file) => {
    // A list's instructions are a copy too, where the code that has its tools gives them.
    const isCopy = isInstructed && lists.includes(file) && file.tools.some(({ spec }) => twins.has(spec.name));
    const tools = file.tools.flatMap((tool) => {
      const copy = copies.get(tool.spec.name);
      if (copy === tool) return [];
      return copy && twins.get(tool.spec.name) === tool ? { ...tool, spec: copy.spec } : (placed.get(tool) ?? tool);
    });
    const isSame = tools.length === file.tools.length && tools.every((tool, index) => tool === file.tools[index]);
    if (isSame && !(isCopy && file.instructions)) return file;
    const changed = { ...file, tools, ...(isCopy && { instructions: undefined }) };
    return isToolFile(changed) ? changed : [];
  });
}
