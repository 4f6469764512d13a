import { displayPath } from '../base/files';
import { listOf, plural } from '../base/text';
import type { Listener } from '../eval/jobs/events';
import type { RunResult } from '../eval/jobs/run';
import type { Progress } from '../models/model';
import { showStatus, tell } from './output';

/** A terminal's line is redrawn; a log gets a line now and then. */
const INTERVAL_MS = process.stderr.isTTY ? 100 : 10_000;

function lineOf({ phase, message, detail, done, total }: Progress): string {
  if (detail !== undefined) return `${message} ${detail}`;
  if (done === undefined || !total) return message;
  return `${message}: ${phase === 'draft' || phase === 'run' ? `${done} of ${total}` : `${Math.floor((done / total) * 100)}%`}`;
}

function tellUntested(tools: readonly string[]): void {
  tell(`No case tests ${listOf(tools)}. Draft some with \`toolgauge cases\`.`);
}

export function tellSaved({ file, kept }: Pick<RunResult, 'file' | 'kept'>): void {
  if (kept !== undefined) {
    const why = file === undefined ? 'No trial was judged' : 'This run is incomplete';
    tell(`${why}, so the older run in ${displayPath(kept)} is kept.`);
  }
  if (file !== undefined) tell(`Saved the run as ${displayPath(file)}`);
}

export function progressListener(): Listener {
  let last = { message: '', time: 0 };
  return (event) => {
    if (event.type === 'drafted') {
      tell(
        `Drafted ${plural(event.cases, 'case')} into ${displayPath(event.file)}. Read them: a wrong case makes a wrong verdict.`,
      );
      for (const note of event.notes) tell(note);
      if (event.fromSchema.length > 0)
        tell(`No usable draft for ${listOf(event.fromSchema)}, so each has a case derived from its schema.`);
      if (event.unreached.length > 0) tellUntested(event.unreached);
      for (const ambiguity of event.ambiguities ?? []) tell(ambiguity);
    }
    if (event.type === 'untested') tellUntested(event.tools);
    if (event.type === 'retry' || event.type === 'note') tell(event.message);
    if (event.type === 'doubts') for (const doubt of event.doubts) tell(doubt);
    if (event.type !== 'progress') return;
    const { message } = event.progress;
    if (message === last.message && performance.now() - last.time < INTERVAL_MS) return;
    last = { message, time: performance.now() };
    (process.stderr.isTTY ? showStatus : tell)(lineOf(event.progress));
  };
}
