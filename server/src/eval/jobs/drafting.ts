import { draftCases, nothingDrafted, type DraftJob } from '../drafting/draft';
import { distrustNotes } from '../drafting/trust';
import type { Dispatcher } from '../runner/dispatcher';
import { progressOf } from './events';
import type { JobOptions } from './job';
import { checkWritable, placedAmbiguities, saveDrafts } from './save-drafts';
import { untestedAmong } from './scope';
import { checkJudgeable, type Subject } from './subject';

/** Drafts into the subject's case file, and gives the subject as it then is. */
export async function draftInto(
  subject: Subject,
  job: DraftJob,
  dispatcher: Dispatcher,
  { listen, addCases }: JobOptions,
): Promise<Subject> {
  const { casePath } = subject;
  checkJudgeable(subject, new Set(job.wanted.map((tool) => tool.name)));
  checkWritable(casePath);
  // A draft may say "tomorrow", so a file that gets its first cases pins the day. Later it would change the agent.
  const now =
    subject.agent.now ??
    (subject.cases.length === 0 ? `${new Date().toISOString().slice(0, 10)}T09:00:00Z` : undefined);
  const drafted = nothingDrafted();
  const { risks, paraphrases } = subject;
  try {
    await draftCases(
      { ...job, agent: { ...job.agent, now }, risks, paraphrases },
      dispatcher,
      drafted,
      progressOf({ listen }),
    );
  } finally {
    const { cases, ambiguities, refused, fromSchema } = drafted;
    if (cases.length + ambiguities.length + Object.keys(drafted.paraphrases).length > 0)
      await saveDrafts(subject, { ...drafted, now }, addCases);
    if (cases.length + ambiguities.length + refused.length > 0) {
      const unreached = untestedAmong(job.wanted, [...subject.cases, ...cases]).map(({ name }) => name);
      listen({
        type: 'drafted',
        file: casePath,
        cases: cases.length,
        refused,
        fromSchema,
        unreached,
        ambiguities: placedAmbiguities(subject, ambiguities),
        notes: distrustNotes(dispatcher),
      });
    }
  }
  return {
    ...subject,
    hasCaseFile: true,
    agent: { ...subject.agent, now },
    cases: [...subject.cases, ...drafted.cases],
    paraphrases: { ...paraphrases, ...drafted.paraphrases },
    ambiguities: [...subject.ambiguities, ...drafted.ambiguities],
  };
}
