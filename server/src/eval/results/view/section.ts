import type { TrialFilter } from '../filter';
import type { Difference, Rate } from '../statistics/statistics';
import type { ToolSummary } from '../tools';
import type { Text } from './text';

/** A part of a report, free of any format. Its pieces are shown in this order. */
export interface Section {
  /** The panel picks a chart or a frame by it. */
  id?: SectionId;
  title: Text;
  /** A name that stays as the title changes, by which a screen reader finds it. Default: the title. */
  label?: string;
  verdict?: Text;
  /** It heads the sections that follow. */
  major?: boolean;
  /** The figure that the lines spell out, for a format that can make one stand out. */
  headline?: { figure: string; of?: string; filter?: TrialFilter; plot?: Plot };
  /** What it measures. */
  about?: string;
  lines?: Text[];
  rows?: Row[];
  items?: Item[];
  /** How many rows or items are printed. Default: all. */
  limit?: number;
  notes?: Text[];
}

export type SectionId =
  | ('gate' | 'regression')
  | ('errors' | 'doubts' | 'partial' | 'forced' | 'guessed' | 'not-run')
  | ('fix-first' | 'failures' | 'safety' | 'tools' | 'skills' | 'confusion' | 'moved' | 'scale')
  | ('disputed' | 'ambiguities' | 'server')
  | ('scenarios' | 'prompt');

/** The rows of a section have their cells in one order, so that they can be printed as a table. */
export interface Row {
  cells: Cell[];
  /** The trials behind it. */
  filter?: TrialFilter;
  plot?: Plot;
}

export interface Cell {
  head: Text;
  /** Its place in a row of the panel. One without is only for a table. */
  role?: 'name' | 'figure' | 'fact' | 'sample';
  parts: Text[];
}

/** A rate with the least that a gate needs, a change in one, or a tool's results by kind. */
export type Plot = { rate: Rate; needed?: number } | { change: Difference } | { tool: ToolSummary };

export interface Item {
  text: Text;
  details?: Text[];
  filter?: TrialFilter;
  /** The definition at fault. `parameter` is a JSON Pointer into the arguments. No trial failed if `isUnmeasured`. */
  cause?: { tool: string; parameter?: string; needsRename: boolean; isUnmeasured?: boolean };
}

export function hasContent({ lines = [], rows = [], items = [], notes = [] }: Section): boolean {
  return lines.length + rows.length + items.length + notes.length > 0;
}
