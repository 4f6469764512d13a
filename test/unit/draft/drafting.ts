import { draftCases, nothingDrafted } from '../../../server/src/eval/drafting/draft';
import { distrustNotes } from '../../../server/src/eval/drafting/trust';
import { Dispatcher } from '../../../server/src/eval/runner/dispatcher';
import { shownIn, verdictOn, type ShownCase } from '../../support/scripted-server';

export type Judge = (shown: ShownCase) => object | undefined;

/** A model that writes `reply` when it drafts, and has `judge` decide each case when it reviews. */
export function scripted(reply: (prompt: string) => string, judge: Judge = verdictOn) {
  const prompts: string[] = [];
  const complete = async ({ messages }) => {
    const prompt = messages[0].content;
    prompts.push(prompt);
    const verdicts = shownIn(prompt)?.map((shown, index) => [index + 1, judge(shown)]);
    const text = verdicts ? JSON.stringify({ cases: Object.fromEntries(verdicts) }) : reply(prompt);
    return { text, calls: [], raw: null };
  };
  const dispatcher = new Dispatcher({ id: 'scripted', concurrency: 1, complete }, new AbortController().signal);
  return { dispatcher, prompts, reviews: () => prompts.map(shownIn).filter(Boolean) };
}

/** Drafts one case for the first tool, unless `job` says otherwise. `cases` is the reply, or what makes it. */
export async function drafting(tools, cases, judge?: Judge, job = {}) {
  const model = scripted(typeof cases === 'function' ? cases : () => JSON.stringify({ cases }), judge);
  const drafted = nothingDrafted();
  const whole = { tools, wanted: [tools[0]], agent: {}, existing: [], perTool: 1, probes: [], ...job };
  await draftCases(whole, model.dispatcher, drafted, () => {});
  const kept = drafted.cases.filter(({ origin }) => origin === 'drafted');
  return { ...drafted, ...model, kept, notes: distrustNotes(model.dispatcher) };
}

export const passesAll: Judge = () => ({ fair: true, reason: 'Fine.' });
