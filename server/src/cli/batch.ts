import { existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../base/errors';
import { displayPath, readText, replaceText, withFile } from '../base/files';
import { member, tryParseJson } from '../base/json';
import { MAX_LINES_BYTES } from '../base/lines';
import { figure, plural } from '../base/text';
import { estimateTrials } from '../eval/jobs/estimate';
import { budgetOf, checkPriced, priceOf } from '../eval/jobs/models';
import type { Prepared } from '../eval/jobs/prepare';
import { finishRun, startRun } from '../eval/jobs/run';
import type { Project } from '../config/project';
import { batchModel, readBatchOutput } from '../models/http/batch';
import type { Model } from '../models/model';
import type { Trial } from '../eval/conversation/trial';
import { Batch } from '../eval/runner/batch';
import { replaying } from '../eval/runner/player';
import type { TrialRecord } from '../eval/results/record';
import { modelsUnderTest, showEstimate } from './model-options';
import { EXIT, tell } from './output';
import type { Show } from './run-models';
import { tellSaved, type PlayOptions } from './run-options';

/** What OpenAI takes in one file. */
const LIMITS = { requests: 50_000, megabytes: 200 };

export const SINGLE_TURN_ONLY = 'A batch holds no conversations. Run scenarios and the safety probe without it.';

/** `--batch-out` and `--batch-in`, which send nothing. */
export async function throughBatch(
  options: PlayOptions,
  project: Project,
  show: Show,
  prepare: (model: Model) => Prepared,
): Promise<number> {
  const { batchIn, batchOut, out, resume } = options;
  const [choice, ...others] = modelsUnderTest(options, project.config);
  if (others.length > 0) throw new InputError('A batch is for one model, so give one --model.');
  const modelWith = batchModel(choice, process.env);
  const model = modelWith(() => Promise.reject(new Error('This model is only named.')));
  const prepared = prepare(model);
  if (prepared.pending.some((trial) => trial.typical)) throw new InputError(SINGLE_TURN_ONLY);
  const price = priceOf(project, model, choice);
  if (options.dryRun) {
    showEstimate(estimateTrials(prepared.pending, [{ price }]), options.format);
    return EXIT.ok;
  }
  const caps = budgetOf({ project, budget: { requests: options.maxRequests, cost: options.maxCost } });
  if (batchOut !== undefined) {
    checkPriced(model, price, caps.cost);
    checkReplaceable(resolve(batchOut));
  }

  const { answers: output, cuts } = readBatchOutput((batchIn ?? []).map((path) => resolve(path)));
  for (const cut of cuts) tell(cut);
  const batch = new Batch(modelWith, output, price);
  // All is judged before any run file is touched, since the output may prove to be another run's.
  const records = new Map<Trial, TrialRecord>();
  for (const trial of prepared.pending) records.set(trial, await batch.play(trial, prepared.offerOf(trial)));
  if (output.size > 0 && batch.used.size === 0 && records.size > 0) {
    throw new InputError(
      'No row of that output answers a request of this run. Give the same source, cases and flags as with --batch-out.',
    );
  }
  const lines = batch.linesWithin(caps);
  const overCap = batch.wanted.size - lines.length;
  if (batchOut !== undefined) {
    writeRequests(resolve(batchOut), lines);
    if (overCap > 0) {
      tell(
        `A cap keeps ${plural(overCap, 'request')} out of this batch. Raise \`budget\` in toolgauge.json, --max-requests or --max-cost, or write a further batch.`,
      );
    }
  }
  if (!batchIn) return overCap > 0 ? EXIT.incomplete : EXIT.ok;

  const player = replaying((trial) => Promise.resolve(records.get(trial) as TrialRecord));
  const quiet = (): void => undefined;
  const { run, ...saved } = await (resume === undefined
    ? startRun(prepared, project, player, quiet, out && resolve(out))
    : finishRun(prepared, resolve(resume), player, quiet, out && resolve(out)));
  tellSaved(saved);
  tellGaps(batch, output.size - batch.used.size, batchOut !== undefined);
  return show([run], [saved.file]);
}

/** A slip of the flag must not cost a batch's output, which was paid for, nor any other file. */
function checkReplaceable(path: string): void {
  if (!existsSync(path)) return;
  const [first = ''] = readText(path, MAX_LINES_BYTES).split('\n', 1);
  if (first !== '' && member(tryParseJson(first), 'url') === undefined)
    throw new InputError(`${displayPath(path)} exists and holds no batch requests, so it is left alone.`);
}

function writeRequests(path: string, lines: string[]): void {
  const text = lines.join('');
  withFile('write', path, () => mkdirSync(dirname(path), { recursive: true }));
  replaceText(path, text);
  tell(`Wrote ${plural(lines.length, 'request')} to ${displayPath(path)}`);
  if (lines.length > LIMITS.requests || Buffer.byteLength(text) > LIMITS.megabytes * 1e6) {
    tell(
      `OpenAI takes ${figure(LIMITS.requests)} requests or ${LIMITS.megabytes} MB in a batch. Split the file by lines, or use --shard.`,
    );
  }
  if (lines.length > 0) tell("When the engine is done, give the same command with --batch-in and the engine's output.");
}

function tellGaps({ wanted, cutShort }: Batch, unused: number, areWritten: boolean): void {
  if (unused > 0) tell(`Left out ${plural(unused, 'row')} that no request of this run is waiting for.`);
  if (cutShort.size > 0)
    tell(`Whether the model recovers is unknown in ${plural(cutShort.size, 'trial')} that began with a detour.`);
  if (wanted.size > 0 && !areWritten) {
    tell(
      `No reply yet to ${plural(wanted.size, 'request')}. Add --batch-out to write a further batch, then give every output with --batch-in.`,
    );
  }
}
