import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import type { Project } from '../../config/project';
import { ModelFault } from '../../models/fault';
import type { Dispatcher } from '../runner/dispatcher';
import { asking, type Player } from '../runner/player';
import type { Run } from '../results/record';
import { newRunPath } from '../runner/state-folder';
import { RunWriter, type Saved } from '../runner/write';
import type { Listener } from './events';
import { prepareRun, type Prepared } from './prepare';
import type { Scope } from './scope';
import type { Subject } from './subject';

export interface RunResult extends Saved {
  run: Run;
  /** What ended the run early. The trials before it are kept. */
  stopped?: ModelFault | InputError | 'cancelled';
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

export function runBenchmark(
  subject: Subject,
  scope: Scope,
  dispatcher: Dispatcher,
  listen: Listener,
  { out, standIn }: { out?: string; standIn?: Dispatcher } = {},
): Promise<RunResult> {
  const prepared = prepareRun(subject, scope, dispatcher, standIn);
  return startRun(prepared, subject.project, asking(dispatcher, standIn), listen, out);
}

export function startRun(
  prepared: Prepared,
  { root }: Project,
  player: Player,
  listen: Listener,
  out?: string,
): Promise<RunResult> {
  const { header } = prepared.soFar;
  const file = out ?? newRunPath(root, header);
  listen({ type: 'started', header, caseFile: resolve(root, header.caseFile) });
  return finishRun(prepared, file, player, listen);
}

/** Rejects if the run ends without any trial, and then leaves `file` as it was. A resumed run may go on to `out`. */
export async function finishRun(
  prepared: Prepared,
  file: string,
  player: Player,
  listen: Listener,
  out = file,
): Promise<RunResult> {
  const { soFar, pending } = prepared;
  const { header } = soFar;
  const trials = [...soFar.trials];
  const report = (): void =>
    listen({
      type: 'progress',
      progress: { phase: 'run', message: 'Running trials', done: trials.length, total: header.planned },
    });
  const writer = new RunWriter(out, soFar, file);
  const end = (stopped?: RunResult['stopped']): RunResult => ({ run: { header, trials }, ...writer.close(), stopped });
  try {
    report();
    await player.forEach(pending, async (trial) => {
      const record = await player.play(trial, prepared.offerOf(trial));
      writer.append(record);
      trials.push(record);
      listen({ type: 'trials', trials: [record] });
      report();
    });
  } catch (error) {
    if (trials.length > 0 && isCancellation(error)) return end('cancelled');
    if (trials.length > 0 && (error instanceof ModelFault || error instanceof InputError)) return end(error);
    writer.close();
    throw error;
  }
  return end();
}
