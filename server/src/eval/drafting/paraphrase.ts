import { member } from '../../base/json';
import { normalize } from '../../base/text';
import type { Paraphrases } from '../cases/case';
import { ModelFault } from '../../models/fault';
import type { ModelRequest } from '../../models/model';
import { descriptionsOf, lostInRewording } from '../probes/rewording';
import type { Dispatcher } from '../runner/dispatcher';
import { draftsFor, type DraftJob } from './brief';
import { isOtherLanguage, languageFor } from './language';
import { objectOf } from './prompt';
import { askForText, draftingSettings, jsonIn } from './reply';

const MAX_BATCH_TEXTS = 20;
const MAX_BATCH_CHARACTERS = 2000;

const INSTRUCTIONS = `You reword the descriptions of tools and their parameters. Say the same in other words, in the same language and at about the same length. Add nothing and leave nothing out. Keep every identifier, number and quoted text as it is.

Reply with JSON only: each rewording under the number of its text.`;

/** The descriptions that lack a rewording, in batches of one request each. */
export function rewordingBatches(job: DraftJob): string[][] {
  if (!draftsFor(job, 'format')) return [];
  const batches: string[][] = [];
  for (const text of new Set(job.wanted.flatMap((tool) => descriptionsOf(tool)))) {
    if (Object.hasOwn(job.paraphrases ?? {}, text)) continue;
    const last = batches.at(-1);
    if (last && last.length < MAX_BATCH_TEXTS && last.join('').length + text.length <= MAX_BATCH_CHARACTERS)
      last.push(text);
    else batches.push([text]);
  }
  return batches;
}

export function rewordingRequest(texts: readonly string[], job: DraftJob, faults: string[] = []): ModelRequest {
  const numbered = texts.map((text, index) => [String(index + 1), text] as const);
  const content = [...faults, `Reword these texts:\n${JSON.stringify(Object.fromEntries(numbered), null, 1)}`].join(
    '\n',
  );
  return {
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content }],
    tools: [],
    settings: draftingSettings(job.agent),
    replySchema: objectOf(numbered.map(([key]) => [key, { type: 'string' }])),
  };
}

function faultOf(original: string, reworded: string): string | undefined {
  const lost = lostInRewording(original, reworded);
  if (lost.length > 0) return `must keep ${lost.join(', ')}`;
  if (normalize(reworded) === normalize(original)) return 'must use other words';
  if (reworded.length < original.length / 2 || reworded.length > original.length * 2 + 40)
    return 'must be about as long as its original';
  return isOtherLanguage(reworded, languageFor(undefined, original)) ? 'must stay in its language' : undefined;
}

/** Asks once more for the rewordings that were refused. A description that gets none is simply left as it is. */
export async function reword(batch: readonly string[], job: DraftJob, dispatcher: Dispatcher): Promise<Paraphrases> {
  const kept: [string, string[]][] = [];
  const ask = async (texts: readonly string[], faults?: string[]): Promise<{ text: string; fault: string }[]> => {
    const reply = await askForText(rewordingRequest(texts, job, faults), dispatcher);
    const rewordings = reply instanceof ModelFault ? undefined : jsonIn(reply);
    return texts.flatMap((text, index) => {
      const reworded = member(rewordings, String(index + 1));
      if (typeof reworded !== 'string' || Array.isArray(rewordings)) return [];
      const fault = faultOf(text, reworded.trim());
      if (fault === undefined) kept.push([text, [reworded.trim()]]);
      return fault === undefined ? [] : [{ text, fault }];
    });
  };
  const refused = await ask(batch);
  if (refused.length > 0) {
    await ask(
      refused.map(({ text }) => text),
      refused.map(({ fault }, index) => `Rewording ${index + 1} ${fault}.`),
    );
  }
  return Object.fromEntries(kept);
}
