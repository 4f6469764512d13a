import { groupBy } from '../../base/collections';
import type { Progress } from '../../models/model';
import { latestAmbiguities } from '../cases/ambiguity';
import type { Ambiguity, Case } from '../cases/case';
import { testReviewer } from '../drafting/review';
import { isHeeded } from '../results/disputed';
import type { Reviewer, Run, TrialRecord } from '../results/record';
import type { Dispatcher } from '../runner/dispatcher';
import { isUnchecked } from '../runner/disputes';
import { inBatches } from './ask';
import { doubtsToRead, readDoubts, testOnPlantedConsent, withConsentSettled, type ConsentReading } from './consent';
import { failuresToRead, readFailures, type FailureReading } from './failures';

export interface Review {
  /** With all that is heeded. */
  run: Run;
  /** How it did on what was planted for it. */
  reviewer: Reviewer;
  /** What the case file is to learn, each with the case that it came from. */
  lessons: { testCase: Case; disputed?: string; ambiguity?: Ambiguity }[];
  /** How many failures and doubts are still unread. */
  unread: number;
  /** The fault or the cancellation that ended it early. */
  stop?: unknown;
}

export const hasWorkForReviewer = (run: Run): boolean => failuresToRead(run).length + doubtsToRead(run).length > 0;

/** Tests the reviewer, and has it read what is unread. It never rejects, and leaves `run` as it is. */
export async function reviewRun(
  run: Run,
  dispatcher: Dispatcher,
  onProgress: (progress: Progress) => void,
): Promise<Review> {
  const { header } = run;
  const [failures, doubts] = [failuresToRead(run), doubtsToRead(run)];
  const reviewer: Reviewer = { model: dispatcher.model.id, planted: 0, caught: 0 };
  const score = ({ planted, caught }: Omit<Reviewer, 'model'>): void => {
    reviewer.planted += planted;
    reviewer.caught += caught;
  };
  const blames: FailureReading[][] = [];
  const consents: ConsentReading[][] = [];
  const readings = (mayBlame: boolean): (() => Promise<void>)[] => [
    ...inBatches(mayBlame ? failures : []).map((batch, index) => async () => {
      const { isCaught, readings: read } = await readFailures(batch, header, dispatcher);
      if (isCaught !== undefined) score({ planted: 1, caught: Number(isCaught) });
      blames[index] = read;
    }),
    ...inBatches(doubts).map((batch, index) => async () => {
      consents[index] = await readDoubts(batch, header, dispatcher);
    }),
  ];

  let stop: unknown;
  const keep = (error: unknown): void => void (stop ??= error);
  // A fault that reached `forEach` would halt the dispatcher, which may have the next model's run to serve.
  const attempt = async (request: () => Promise<void>): Promise<void> => {
    if (stop === undefined && isHeeded(reviewer)) await request().catch(keep);
  };
  onProgress({ phase: 'run', message: 'Testing the reviewer' });
  const setting = { tools: header.toolset.tools, agent: header.agent, risks: header.toolset.risks };
  const drafted = header.cases.filter(isUnchecked);
  if (failures.length > 0) await attempt(async () => score(await testReviewer(drafted, setting, dispatcher, 0)));
  // Only a case that expects a call can be spoilt, and a model that was not tested excuses nothing.
  const mayBlame = reviewer.planted > 0;
  if (doubts.length > 0) await attempt(async () => score(await testOnPlantedConsent(header, dispatcher)));
  if (stop === undefined && isHeeded(reviewer))
    await dispatcher
      .forEachCounted(readings(mayBlame), { phase: 'run', message: 'Reviewing' }, onProgress, attempt)
      .catch(keep);

  const total = failures.length + doubts.length;
  if (reviewer.planted === 0 || !isHeeded(reviewer)) {
    // What it said before a run was resumed was heeded, on the record that stands in the header.
    const isRecorded = reviewer.planted > 0 && !(header.reviewer && isHeeded(header.reviewer));
    return {
      run: isRecorded ? { ...run, header: { ...header, reviewer } } : run,
      reviewer,
      lessons: [],
      unread: total,
      stop,
    };
  }
  const [blamed, settled] = [blames.flat(), consents.flat()];
  return {
    run: amended(run, reviewer, blamed, settled),
    reviewer,
    lessons: blamed
      .filter(({ failure }) => failure.isAsWritten)
      .map(({ failure: { testCase }, review: { disputed }, ambiguity }) => ({ testCase, disputed, ambiguity })),
    unread: total - blamed.length - settled.length,
    stop,
  };
}

function amended(
  { header, trials }: Run,
  reviewer: Reviewer,
  blamed: FailureReading[],
  settled: ConsentReading[],
): Run {
  const reviews = new Map(
    blamed.flatMap(({ failure, review }) => failure.trials.map((trial) => [trial, review] as const)),
  );
  const consents = groupBy(settled, ({ doubt }) => doubt.trial);
  const amend = (trial: TrialRecord): TrialRecord => {
    const [review, own] = [reviews.get(trial), consents.get(trial)];
    if (own) return withConsentSettled(trial, own, reviewer.model);
    return review ? { ...trial, review } : trial;
  };
  const ambiguities = latestAmbiguities([
    ...(header.ambiguities ?? []),
    ...blamed.flatMap(({ ambiguity }) => ambiguity ?? []),
  ]);
  return { header: { ...header, reviewer, ...(ambiguities.length > 0 && { ambiguities }) }, trials: trials.map(amend) };
}
