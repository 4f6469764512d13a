import { readRun } from '../../run/read';
import { showRuns, type ShowOptions } from '../show-runs';

export type ReportOptions = ShowOptions;

export function report(paths: string[], options: ReportOptions): number {
  return showRuns(paths.map(readRun), options);
}
