import { resolve } from 'node:path';
import { InputError, messageOf } from '../../base/errors';
import { displayPath } from '../../base/files';
import { isSameJson } from '../../base/json';
import { plural } from '../../base/text';
import { ModelFault } from '../../models/fault';
import type { Case } from '../cases/case';
import { readCaseFile } from '../cases/file';
import { addToCaseFile } from '../cases/write';
import { isHeeded } from '../results/disputed';
import type { Run } from '../results/record';
import { totalUsage } from '../results/usage';
import type { Review } from '../review/review';
import type { Dispatcher } from '../runner/dispatcher';
import { isUnchecked } from '../runner/disputes';
import { progressOf, tellerOf } from './events';
import type { JobOptions } from './job';
import { checkWritable } from './save-drafts';

const isFault = (error: unknown): boolean => error instanceof ModelFault || error instanceof InputError;

export function mayBeReviewed({
  cases,
  scenarios = [],
}: {
  cases: readonly Case[];
  scenarios?: readonly object[];
}): boolean {
  return cases.some(isUnchecked) || scenarios.length > 0;
}

/** The step after the trials. The reviewer is opened only if there is something to read. */
export async function reviewAfterRun(
  run: Run,
  open: () => Promise<Dispatcher>,
  options: JobOptions,
): Promise<Review | undefined> {
  // Most runs need none of its code.
  if (!mayBeReviewed(run.header)) return undefined;
  const { hasWorkForReviewer, reviewRun } = await import('../review/review');
  if (!hasWorkForReviewer(run)) return undefined;
  const tell = tellerOf(options);
  let dispatcher: Dispatcher;
  try {
    dispatcher = await open();
  } catch (error) {
    if (!isFault(error)) throw error;
    tell(`The run was not reviewed. ${messageOf(error)}`);
    return undefined;
  }
  const { reviewer: earlier } = run.header;
  if (earlier && isHeeded(earlier) && earlier.model !== dispatcher.model.id) {
    tell(`The rest of the run was not reviewed: ${earlier.model} began that. Name it with --draft-model.`);
    return undefined;
  }
  const [review, usage] = await dispatcher.metered(() => reviewRun(run, dispatcher, progressOf(options)));
  const shortfall = shortfallOf(review, options);
  if (shortfall !== undefined) tell(shortfall);
  const reviewerUsage = totalUsage([run.header.reviewerUsage, usage]);
  return { ...review, run: { ...review.run, header: { ...review.run.header, reviewerUsage } } };
}

function shortfallOf({ reviewer, unread, stop }: Review, { signal }: JobOptions): string | undefined {
  const { model, planted, caught } = reviewer;
  if (!isHeeded(reviewer))
    return `${model} got ${caught} of ${plural(planted, 'planted question')} right, so its review is not heeded. A stronger draft model may pass.`;
  if (unread === 0) return undefined;
  const left = `${plural(unread, 'verdict')} ${unread === 1 ? 'stands' : 'stand'} unreviewed.`;
  if (stop === undefined && planted === 0)
    return `No drafted case of this run expects a call, on which to test ${model} as a reviewer, so ${left}`;
  if (stop === undefined) return `Part of the review by ${model} could not be read, so ${left}`;
  return signal?.aborted ? `The review was cancelled, so ${left}` : `The review stopped, so ${left} ${messageOf(stop)}`;
}

/** Writes disputes and ambiguities to the case file, but none for a case that has been edited since the run. */
export async function saveLessons({ run: { header }, lessons }: Review, options: JobOptions): Promise<void> {
  const learnt = lessons.filter(({ disputed, ambiguity }) => disputed ?? ambiguity);
  if (learnt.length === 0) return;
  const { project, read, addCases = addToCaseFile } = options;
  const tell = tellerOf(options);
  const path = resolve(project.root, header.caseFile);
  const unsaved = `What the reviewer found is kept in the run, and not in ${displayPath(path)}`;
  if (header.shard) {
    tell(`${unsaved}, which must stay the same for all shards.`);
    return;
  }
  try {
    const now = new Map(readCaseFile(path, project, read, header.toolset.tools).cases.map((each) => [each.id, each]));
    const standing = learnt.filter(({ testCase }) => isSameJson(now.get(testCase.id), testCase));
    const by = `model-judged by ${header.reviewer?.model ?? ''}`;
    const disputes = new Map(
      standing.flatMap(({ testCase, disputed }) => (disputed ? [[testCase.id, `${disputed} (${by})`]] : [])),
    );
    const ambiguities = standing.flatMap(({ ambiguity }) => ambiguity ?? []);
    if (standing.length < learnt.length) tell(`${unsaved}, for the cases that have changed since the run began.`);
    if (standing.length === 0) return;
    checkWritable(path);
    await addCases(path, { cases: [], paraphrases: {}, ambiguities, disputes });
    if (disputes.size > 0) tell(`Marked ${plural(disputes.size, 'case')} as disputed in ${displayPath(path)} (${by}).`);
  } catch (error) {
    if (!isFault(error)) throw error;
    tell(`${unsaved}. ${messageOf(error)}`);
  }
}
