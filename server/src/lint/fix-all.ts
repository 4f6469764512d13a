import { groupBy } from '../base/collections';
import { canonical } from '../base/json';
import type { TextEdit } from '../base/syntax/edit';
import { isCode, readFromDisk, type SourceReader } from '../base/syntax/source';
import { editTool } from '../tools/editing/edit';
import { sharedConstant } from '../tools/editing/shared-constant';
import type { ToolFile } from '../tools/toolset';
import { changed, objectionToWrite, rereadFiles, type FileChange, type ToolEditPlan } from '../tools/editing/write';
import { lintFile, type Finding } from './engine';
import type { Fix, LintSettings } from './rule';

/** A fix may bring another finding to light, or wait for one that touches the same text. */
const MAX_PASSES = 10;
/** How many characters may be read again in search of the fixes that do harm. It is a few seconds of YAML. */
const MAX_SEARCH = 5_000_000;

/** One fix, for every tool that has its finding on the same text. */
interface Repair {
  plans: ToolEditPlan[];
  change: FileChange;
}

export interface Withheld {
  finding: Finding;
  reason: string;
}

const markOf = ({ source, range: { start }, rule }: Finding, { title }: Fix): string =>
  canonical([source.path, start.line, start.character, rule, title]);

function repairOf(twins: readonly { finding: Finding; fix: Fix }[]): Repair | undefined {
  const plans = twins.flatMap(({ finding: { tool }, fix: { edits } }) => (tool ? { tool, edits } : []));
  const changes = plans.map(({ tool, edits }) => editTool(tool, edits));
  const source = changes[0]?.[0];
  if (!source || changes.some((change) => change?.[0].path !== source.path)) return undefined;
  const edits = changes.flatMap((change) => change?.[1] ?? []);
  return { plans, change: [source, [...new Map(edits.map((edit) => [canonical(edit), edit])).values()]] };
}

const NO_WAY = 'Its text is computed, or is tied to other text by an anchor or an alias.';

/**
 * The change for one fix, or why it is withheld. Undefined if the source has no place for it. `all` are the findings
 * of its file, and `files` those of its toolset.
 */
export function fixOne(
  finding: Finding,
  fix: Fix,
  all: readonly Finding[],
  files: readonly ToolFile[],
  read: SourceReader,
): FileChange | string | undefined {
  const { tool, source } = finding;
  const mark = markOf(finding, fix);
  const twins = all
    .filter(({ range }) => range.start.line === finding.range.start.line)
    .flatMap((each) =>
      (each.fixes ?? []).filter((own) => markOf(each, own) === mark).map((fix) => ({ finding: each, fix })),
    );
  const repair = repairOf(twins);
  // Offers are made at each move of the cursor, so a file in which nothing can be shared is not read again.
  const mayShare = source.language === 'yaml' ? /[\s[{,]\*[^\s*]/.test(source.text) : isCode(source.language);
  if (!tool || !mayShare) return repair?.change;
  if (!repair) return tool.code ? undefined : NO_WAY;
  const [constant] = fix.edits.flatMap((edit) => ('set' in edit && sharedConstant(tool, edit.set, read)) || []);
  return (
    objectionToWrite(repair.plans, files, rereadFiles(files, [changed(repair.change)], read)) ??
    (constant === undefined ? repair.change : `The edit would rewrite ${constant}.`)
  );
}

/** Those that can be made at once. */
function independent<T extends Repair>(repairs: readonly T[]): T[] {
  const extents = repairs.map((repair) => {
    const edits = repair.change[1];
    const start = Math.min(...edits.map((edit) => edit.offset));
    return { repair, start, end: Math.max(...edits.map((edit) => edit.offset + edit.length)) };
  });
  const chosen: T[] = [];
  let reached = -1;
  for (const { repair, start, end } of extents.sort((a, b) => a.start - b.start)) {
    // Neighbours share a comma, so two fixes on either side of one are not independent.
    if (reached >= 0 && (start <= reached || /^[\s,]*$/.test(repair.change[0].text.slice(reached, start)))) continue;
    chosen.push(repair);
    reached = end;
  }
  return chosen;
}

/** The fixes that keep the meaning, each under a key that outlasts edits to the file. */
function automaticRepairs(
  file: ToolFile,
  settings: LintSettings,
): { key: string; finding: Finding; repair: Repair | string }[] {
  const fixable = lintFile(file, settings).flatMap((finding) => {
    const fix = finding.fixes?.find(({ keepsMeaning }) => keepsMeaning);
    return fix ? { finding, fix } : [];
  });
  const isOutside = ({ plans, change: [source, edits] }: Repair): boolean =>
    source.path !== file.source.path ||
    plans.some(
      ({ tool: { code, node } }) =>
        code && edits.some(({ offset }) => offset < node.offset || offset > node.offset + node.length),
    );
  return [...groupBy(fixable, ({ finding, fix }) => markOf(finding, fix)).values()].flatMap((twins) =>
    twins.slice(0, 1).map(({ finding, fix }) => {
      const repair = repairOf(twins) ?? (finding.tool?.code ? 'The code has no plain place for the edit.' : NO_WAY);
      const isShared = typeof repair !== 'string' && isOutside(repair);
      return {
        key: canonical([finding.pointer, finding.rule, fix.title]),
        finding,
        repair: isShared ? 'It is in a constant outside the tool, which other code may use.' : repair,
      };
    }),
  );
}

/**
 * The file after every fix that keeps the meaning and changes nothing else, in it or in the `others` of its toolset.
 * A file that does not parse is left alone.
 */
export function fixAll(
  original: ToolFile,
  settings: LintSettings,
  read: SourceReader = readFromDisk,
  others: readonly ToolFile[] = [],
): { file: ToolFile; count: number; withheld: Withheld[] } {
  let files = [original, ...others.filter(({ source }) => source.path !== original.source.path)];
  const objections = new Map<string, string>();
  let [count, passes, searched] = [0, 0, 0];
  for (;;) {
    const [file = original] = files;
    const found = file.problems.length === 0 ? automaticRepairs(file, settings) : [];
    const open = found.flatMap(({ key, repair }) =>
      typeof repair === 'string' || objections.has(key) ? [] : { key, ...repair },
    );
    if (open.length === 0 || passes === MAX_PASSES) {
      const withheld = found.flatMap(({ key, finding, repair }) => {
        const reason = typeof repair === 'string' ? repair : objections.get(key);
        return reason === undefined ? [] : { finding, reason };
      });
      return { file, count, withheld };
    }

    const before = files;
    let kept: typeof open = [];
    const attempt = (repairs: typeof open): { after: ToolFile[]; objection?: string } => {
      const edits: TextEdit[] = repairs.flatMap(({ change }) => change[1]);
      const after = rereadFiles(before, [changed([file.source, edits])], read);
      return {
        after,
        objection: objectionToWrite(
          repairs.flatMap(({ plans }) => plans),
          before,
          after,
        ),
      };
    };
    // All at once where that is harmless, and otherwise by halves.
    const admit = (some: typeof open): void => {
      const repairs = [...kept, ...some];
      const { after, objection } = attempt(repairs);
      if (objection === undefined) {
        [kept, files] = [repairs, after];
        return;
      }
      searched += file.source.text.length;
      const half = Math.floor(some.length / 2);
      if (searched > MAX_SEARCH) {
        const reason = 'Too many of the fixes in this file fall in shared text for each to be checked.';
        for (const { key } of open.filter((each) => !kept.includes(each))) objections.set(key, reason);
      } else if (half === 0) {
        // One that only clashes with another fix waits for the next pass.
        const own = kept.length === 0 ? objection : attempt(some).objection;
        if (own !== undefined) for (const { key } of some) objections.set(key, own);
      } else for (const part of [some.slice(0, half), some.slice(half)]) if (searched <= MAX_SEARCH) admit(part);
    };
    admit(independent(open));
    count += kept.length;
    if (kept.length > 0) passes++;
  }
}
