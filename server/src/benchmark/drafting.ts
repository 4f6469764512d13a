import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { withFile } from '../base/files';
import { addToCaseFile } from '../cases/write';
import { draftCases, type Drafted, type DraftJob } from '../draft/draft';
import type { Dispatcher } from '../run/dispatcher';
import type { Listener } from './events';
import { checkJudgeable, type Subject } from './subject';

/** Drafts into the subject's case file, and gives the subject as it then is. */
export async function draftInto(
  subject: Subject,
  job: DraftJob,
  dispatcher: Dispatcher,
  listen: Listener,
): Promise<Subject> {
  const { casePath } = subject;
  checkJudgeable(subject, new Set(job.wanted.map((tool) => tool.name)));
  withFile('write', casePath, () => accessSync(dirname(casePath), constants.W_OK));
  // A draft may say "tomorrow", so a file that gets its first cases pins the day. Later it would change the agent.
  const now =
    subject.agent.now ??
    (subject.cases.length === 0 ? `${new Date().toISOString().slice(0, 10)}T09:00:00Z` : undefined);
  const drafted: Drafted = { cases: [], paraphrases: {}, fromSchema: [] };
  const { risks, paraphrases } = subject;
  try {
    await draftCases({ ...job, agent: { ...job.agent, now }, risks, paraphrases }, dispatcher, drafted, (progress) =>
      listen({ type: 'progress', progress }),
    );
  } finally {
    if (drafted.cases.length + Object.keys(drafted.paraphrases).length > 0)
      addToCaseFile(casePath, { ...drafted, now });
    if (drafted.cases.length > 0)
      listen({ type: 'drafted', file: casePath, cases: drafted.cases.length, fromSchema: drafted.fromSchema });
  }
  return {
    ...subject,
    hasCaseFile: true,
    agent: { ...subject.agent, now },
    cases: [...subject.cases, ...drafted.cases],
    paraphrases: { ...paraphrases, ...drafted.paraphrases },
  };
}
