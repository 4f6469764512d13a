import { applyTextEdits, type TextEdit } from '../syntax/edit';
import { SourceFile, type SourceReader } from '../syntax/source';
import { editTool } from '../toolset/edit';
import { ToolReader } from '../toolset/read';
import type { ToolFile } from '../toolset/toolset';
import { lintFile } from './engine';
import type { LintSettings } from './rule';

/** A fix may bring another finding to light, or wait for one that touches the same text. */
const MAX_PASSES = 10;

function independentFixes(file: ToolFile, settings: LintSettings): TextEdit[][] {
  const fixes = lintFile(file, settings).flatMap(({ tool, fixes }) => {
    const fix = fixes?.find(({ keepsMeaning }) => keepsMeaning);
    const [source, edits = []] = (tool && fix && editTool(tool, fix.edits)) ?? [];
    if (!tool || source?.path !== file.source.path) return [];
    // A constant outside the tool may also serve code that would then break.
    const { offset, length } = tool.node;
    if (tool.code && edits.some((edit) => edit.offset < offset || edit.offset > offset + length)) return [];
    return {
      edits,
      start: Math.min(...edits.map((edit) => edit.offset)),
      end: Math.max(...edits.map((edit) => edit.offset + edit.length)),
    };
  });
  const chosen: TextEdit[][] = [];
  let reached = -1;
  for (const { edits, start, end } of fixes.sort((a, b) => a.start - b.start)) {
    // Neighbours share a comma, so two fixes on either side of one are not independent.
    if (reached >= 0 && (start <= reached || /^[\s,]*$/.test(file.source.text.slice(reached, start)))) continue;
    chosen.push(edits);
    reached = end;
  }
  return chosen;
}

/** The file after every fix that keeps the meaning. A file that does not parse is left alone. */
export function fixAll(
  original: ToolFile,
  settings: LintSettings,
  read?: SourceReader,
): { file: ToolFile; count: number } {
  const reader = new ToolReader();
  let file = original;
  let count = 0;
  for (let pass = 0; pass < MAX_PASSES && file.problems.length === 0; pass++) {
    const fixes = independentFixes(file, settings);
    if (fixes.length === 0) break;
    const { path, text, language } = file.source;
    const next = reader.read(new SourceFile(path, applyTextEdits(text, fixes.flat()), language), read);
    if (next.problems.length > 0 || next.tools.length !== file.tools.length) break;
    file = next;
    count += fixes.length;
  }
  return { file, count };
}
