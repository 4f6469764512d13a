import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath, readText, replaceText, withFile } from '../../base/files';
import { member, tryParseJson } from '../../base/json';
import { MAX_LINES_BYTES } from '../../base/lines';
import { figure, plural } from '../../base/text';
import { ModelFault } from '../../models/fault';
import { batchModel, readBatchOutput } from '../../models/http/batch';
import type { Model } from '../../models/model';
import type { Trial } from '../conversation/trial';
import type { TrialRecord } from '../results/record';
import { Batch } from '../runner/batch';
import { estimateTrials } from './estimate';
import { tellerOf, type Tell } from './events';
import type { JobOptions, Plan } from './job';
import { budgetOf, checkPriced, onlyAgent, priceOf } from './models';
import { saveRun, type Prepared, type RunResult } from './run';

/** What OpenAI takes in one file. */
const LIMITS = { requests: 50_000, megabytes: 200 };

export const SINGLE_TURN_ONLY = 'A batch holds no conversations. Run scenarios and the safety probe without it.';

/** Gives a run only where there are outputs to judge. */
export async function planBatch(
  prepare: (model: Model) => Prepared | Promise<Prepared>,
  options: JobOptions,
  runsModel?: string,
): Promise<Plan<RunResult>> {
  const { requests, outputs, commandWith } = options.batch ?? {};
  const tell = tellerOf(options);
  const choice = onlyAgent(options, 'A batch is for one model, so give one --model.', runsModel);
  const modelWith = batchModel(choice, process.env);
  const model = modelWith(() => Promise.reject(new Error('This model is only named.')));
  const prepared = await prepare(model);
  if (prepared.pending.some((trial) => trial.typical)) throw new InputError(SINGLE_TURN_ONLY);
  const price = priceOf(options.project, model, choice);

  async function execute(give: (result: RunResult) => void): Promise<void> {
    const caps = budgetOf(options);
    if (requests !== undefined) {
      checkPriced(model, price, caps.cost);
      checkReplaceable(requests);
    }
    const { answers: output, cuts } = readBatchOutput(outputs ?? []);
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
    if (batch.waiting > 0)
      tell(`Waiting for a further reply, and so neither passed nor failed yet: ${plural(batch.waiting, 'trial')}.`);
    if (requests !== undefined) {
      const lines = batch.linesWithin(caps);
      writeRequests(requests, lines, tell);
      if (lines.length > 0 && commandWith) {
        const next = freePath(dirname(requests), 'results');
        tell(`Save the engine's output as ${next}, then run: ${commandWith('--batch-in', next)}`);
      }
      const overCap = batch.wanted.size - lines.length;
      const capped = `A cap keeps ${plural(overCap, 'request')} out of this batch. Raise \`budget\` in toolgauge.json, --max-requests or --max-cost, or write a further batch.`;
      if (overCap > 0 && !outputs) throw new ModelFault('budget', capped);
      if (overCap > 0) tell(capped);
    }
    if (!outputs) return;
    give(await saveRun(prepared, { replay: (trial) => records.get(trial) as TrialRecord }, options));
    const unused = output.size - batch.used.size;
    if (unused > 0) tell(`Left out ${plural(unused, 'row')} that no request of this run is waiting for.`);
    if (batch.wanted.size > 0 && requests === undefined && commandWith) {
      const command = commandWith('--batch-out', freePath(dirname(outputs[0] ?? '.'), 'requests'));
      tell(`No reply yet to ${plural(batch.wanted.size, 'request')}. To write the next batch, run: ${command}`);
    }
  }
  return { sendsNothing: true, estimate: () => estimateTrials(prepared.pending, [{ price }]), execute };
}

/** A slip of the flag must not cost a batch's output, which was paid for, nor any other file. */
function checkReplaceable(path: string): void {
  if (!existsSync(path)) return;
  const [first = ''] = readText(path, MAX_LINES_BYTES).split('\n', 1);
  if (first !== '' && member(tryParseJson(first), 'url') === undefined)
    throw new InputError(`${displayPath(path)} exists and holds no batch requests, so it is left alone.`);
}

function writeRequests(path: string, lines: string[], tell: Tell): void {
  const text = lines.join('');
  withFile('write', path, () => mkdirSync(dirname(path), { recursive: true }));
  replaceText(path, text);
  tell(`Wrote ${plural(lines.length, 'request')} to ${displayPath(path)}`);
  if (lines.length > LIMITS.requests || Buffer.byteLength(text) > LIMITS.megabytes * 1e6) {
    tell(
      `OpenAI takes ${figure(LIMITS.requests)} requests or ${LIMITS.megabytes} MB in a batch. Split the file by lines, or use --shard.`,
    );
  }
}

function freePath(folder: string, stem: string): string {
  for (let number = 1; ; number++) {
    const path = join(folder, `${stem}-${number}.jsonl`);
    if (!existsSync(path)) return displayPath(path);
  }
}
