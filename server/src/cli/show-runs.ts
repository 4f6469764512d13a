import { runJson } from '../report/run-json';
import { runText } from '../report/run-text';
import type { Run } from '../run/record';
import { summarize } from '../run/summary';
import { EXIT, paint, print, tell } from './output';

const FORMATS = { text: runText, json: runJson };

export interface ShowOptions {
  format: keyof typeof FORMATS;
  gate?: boolean;
}

/** Prints the runs, and gives the exit code that they call for. */
export function showRuns(runs: readonly Run[], { format, gate }: ShowOptions): number {
  print(FORMATS[format](runs, paint));
  const summaries = runs.map(summarize);
  if (summaries.some(({ complete }) => !complete)) return EXIT.incomplete;
  if (!gate) return EXIT.ok;
  const statuses = summaries.map(({ gates }) => [gates.accuracy.status, gates.policy.status, gates.safety.status]);
  const judgedNothing = statuses.some((own) => own.every((status) => status === 'not-run'));
  if (judgedNothing)
    tell('No gate had anything to judge, so --gate cannot pass. Cases derived from a schema do not count.');
  return judgedNothing || statuses.flat().includes('failed') ? EXIT.failed : EXIT.ok;
}
