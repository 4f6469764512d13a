import { displayPath } from '../../base/files';
import { code, listOf } from '../../base/text';
import { CONFIG_FILE } from '../../config/project';
import { draftCases, nothingDrafted, type DraftJob } from '../drafting/draft';
import { distrustNotes } from '../drafting/trust';
import type { Explorer } from '../exploring';
import type { Dispatcher } from '../runner/dispatcher';
import { progressOf } from './events';
import type { JobOptions } from './job';
import { checkWritable, placedAmbiguities, saveDrafts } from './save-drafts';
import { untestedAmong } from './scope';
import { checkJudgeable, guessedWritesOf, type Subject } from './subject';

/** Drafts into the subject's case file, and gives the subject as it then is. */
export async function draftInto(
  subject: Subject,
  job: DraftJob,
  dispatcher: Dispatcher,
  { listen, addCases }: JobOptions,
  explorer?: Explorer,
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
    const whole = { ...job, agent: { ...job.agent, now }, risks, guessedWrites: guessedWritesOf(subject), paraphrases };
    await (explorer ?? { draftCases }).draftCases(whole, dispatcher, drafted, progressOf({ listen }));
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
        notes: [
          ...(drafted.isRealData && cases.length > 0
            ? [`${displayPath(casePath)} holds real data from the server. Read it before you commit it.`]
            : []),
          ...distrustNotes(dispatcher),
          ...judgedReadsNotes(subject, drafted.reads, dispatcher),
        ],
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

function judgedReadsNotes({ toolset }: Subject, reads: readonly string[], { model }: Dispatcher): string[] {
  const risks = Object.fromEntries(reads.map((name) => [name, 'read']));
  const lines = `"toolsets": ${JSON.stringify({ [toolset.name]: { risks } })}`;
  const note = `Guessed to write, but model-judged by ${model.id} only to read: ${listOf(reads.map(code))}. The drafted cases allow these look-ups under \`via\`. If that is right, add to ${CONFIG_FILE}: ${lines}`;
  return reads.length > 0 ? [note] : [];
}
