import { InputError } from '../base/errors';
import { portablePath } from '../base/files';
import { plural } from '../base/text';
import { toolsOf } from '../cases/case';
import { ModelFault } from '../models/fault';
import type { Dispatcher } from '../run/dispatcher';
import { collectOffers } from '../run/offers';
import { RUN_FILE_VERSION, type Run, type RunHeader, type TrialRecord } from '../run/record';
import { runTrial } from '../run/runner';
import { newRunPath, RunWriter } from '../run/write';
import { DEFAULT_THRESHOLDS } from '../score/gates';
import { partialTools } from '../toolset/toolset';
import type { Listener } from './events';
import { DEFAULT_SEED, planRun, type Scope } from './scope';
import { checkJudgeable, isLeftOut, type Subject } from './subject';

export interface RunResult {
  run: Run;
  file: string;
  /** What ended the run early. The trials before it are kept. */
  stopped?: ModelFault | InputError | 'cancelled';
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

/** Rejects if the run ends before its first trial does, and then leaves no run file. */
export async function runBenchmark(
  subject: Subject,
  scope: Scope,
  dispatcher: Dispatcher,
  listen: Listener,
  out?: string,
): Promise<RunResult> {
  const { project, toolset, tools, agent } = subject;
  const { trials: planned, cases, probes, notRun } = planRun(subject, scope);
  checkJudgeable(subject, new Set(cases.flatMap(toolsOf)));
  const offered = collectOffers(tools, planned);
  const leftOut = toolset.tools.filter(isLeftOut).length;
  if (leftOut > 0)
    notRun.push({
      probe: 'baseline',
      variant: null,
      reason: `the server listed ${plural(leftOut, 'tool')} without a name or a schema object`,
    });
  const partial = partialTools(toolset);
  const header: RunHeader = {
    version: RUN_FILE_VERSION,
    startedAt: new Date().toISOString(),
    model: dispatcher.model.id,
    toolset: {
      name: toolset.name,
      files: toolset.files.map((file) => portablePath(project.root, file.source.path)),
      tools,
      ...(partial.length > 0 && { partial }),
    },
    caseFile: portablePath(project.root, subject.casePath),
    agent,
    cases,
    settings: {
      probes,
      seed: scope.seed ?? DEFAULT_SEED,
      repeat: scope.repeat ?? 1,
      thresholds: { accuracy: { ...DEFAULT_THRESHOLDS.accuracy, ...project.config.gates?.accuracy } },
    },
    planned: planned.length,
    notRun,
    changedTools: offered.changedTools,
    offers: offered.offers,
  };

  const writer = new RunWriter(out ?? newRunPath(project.root, header), header);
  const trials: TrialRecord[] = [];
  const result = { run: { header, trials }, file: writer.path };
  const report = (): void =>
    listen({
      type: 'progress',
      progress: { phase: 'run', message: 'Running trials', done: trials.length, total: planned.length },
    });
  listen({ type: 'started', header, caseFile: subject.casePath });
  report();
  try {
    await dispatcher.forEach(planned, async (trial) => {
      const record = await runTrial(trial, offered.indexOf(trial), dispatcher);
      writer.append(record);
      trials.push(record);
      listen({ type: 'trials', trials: [record] });
      report();
    });
    return result;
  } catch (error) {
    if (trials.length > 0 && isCancellation(error)) return { ...result, stopped: 'cancelled' };
    if (trials.length > 0 && (error instanceof ModelFault || error instanceof InputError))
      return { ...result, stopped: error };
    throw error;
  } finally {
    writer.close();
  }
}
