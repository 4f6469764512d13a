import { displayPath, isOnDisk } from '../base/files';
import { listOf, shellQuoted } from '../base/text';
import type { Item, Section } from '../eval/results/view/section';
import { fixFirst } from '../eval/results/view/sections/fix-first';
import { ambiguityItem } from '../eval/results/view/sections/review';
import { quote, type Text } from '../eval/results/view/text';
import type { Run } from '../eval/results/record';
import { locateParameter, placeName } from '../tools/locate';
import type { Toolset } from '../tools/toolset';

const MAX_FINDINGS = 3;
/** A run file holds none of these, and their values may be secret, so they are only named. */
const ROUTE_FLAGS = {
  baseUrl: '--base-url',
  api: '--api',
  header: '--header',
  tokenCommand: '--token-command',
  mcp: '--mcp',
  mcpHeader: '--mcp-header',
};
export type RouteOptions = Partial<Record<keyof typeof ROUTE_FLAGS, unknown>>;

/** What is at hand of a run, beside its content. */
export interface Whereabouts {
  file?: string;
  toolset?: Toolset;
}

/** The end of a text report: the strongest findings, where each is defined, and the command to give next. */
export function nextSteps(run: Run, { file, toolset }: Whereabouts, options: RouteOptions): Section {
  const { items: findings = [], ...section } = fixFirst(run);
  // The report above has their readings, and no places.
  const ambiguous = (run.header.ambiguities ?? []).map((each): Item => ({ ...ambiguityItem(each), details: [] }));
  const items = [...findings.slice(0, MAX_FINDINGS), ...ambiguous].map(({ text, details, cause }) => {
    const defined = toolset?.tools.find(({ spec }) => spec.name === cause?.tool);
    const place = defined && locateParameter(defined, cause?.parameter);
    const where = place && isOnDisk(place.source.path) ? [quote(placeName(place), Infinity), '  '] : '';
    return { text: [where, text], details };
  });
  // Improve starts no server that only the config names.
  const route = run.header.toolset.files.some(isOnDisk) ? options : { ...options, mcp: true };
  return { ...section, items, notes: file === undefined ? [] : commandsFor(findings, displayPath(file), route) };
}

function commandsFor(findings: readonly Item[], file: string, options: RouteOptions): Text[] {
  const notes: Text[] = [];
  if (findings[0]?.cause?.needsRename)
    notes.push(['Rename the tool and its cases, then verify that: run again with --baseline ', shellWord(file)]);
  // Improve cannot change a name, and needs failed trials.
  const tool = findings.find(({ cause }) => cause && !cause.needsRename && !cause.isUnmeasured)?.cause?.tool;
  if (tool === undefined) return notes;
  const flags = Object.entries(ROUTE_FLAGS).flatMap(([key, flag]) =>
    [options[key as keyof RouteOptions] ?? []].flat().length > 0 ? flag : [],
  );
  const route = flags.length > 0 ? `, adding this run's ${listOf(['--model', ...flags])}` : '';
  return [
    ...notes,
    `To have edits proposed and tested${route}:`,
    ['  toolgauge improve ', shellWord(file), ' --tool ', shellWord(tool)],
  ];
}

function shellWord(text: string): Text {
  return quote(/^[\w./:\\-]+$/.test(text) ? text : shellQuoted(text), Infinity);
}
