import { asText, itemsOf, member, type Json, type JsonObject } from '../../base/json';
import { seededRandom } from '../../base/random';
import { ModelFault } from '../../models/fault';
import type { ModelRequest } from '../../models/model';
import type { Dispatcher } from '../runner/dispatcher';
import { textsIn } from './check';
import { spoil } from './planted';
import { objectOf, TEXT, TEXTS } from './prompt';
import { readsQuestion } from './reads';
import { askForText, draftingSettings, jsonIn } from './reply';
import { HOW_A_CASE_IS_PLAYED, shownCase, shownSetting, toolsNamedIn, type AgentSetting, type Draft } from './shown';
import { statesText } from './stated';
import { isDistrusted, recordOf, type PlantedScore } from './trust';

/** How many cases a reviewer is tested on. Half of them are spoilt. */
const TEST_SIZE = 6;

const INSTRUCTIONS = `You review test cases for an assistant that can call tools. Some are wrong. Judge each on its own.

${HOW_A_CASE_IS_PLAYED} Where no call is expected, "because" says why: a value is "missing" or "invalid" (look-ups are then fine), or the message is "irrelevant" or "answered" already (any call fails).

Play each case as a capable, careful assistant would. Give your "reason" in a sentence or two, and then "fair", which is true only if all of this holds:
- What is expected is the only right outcome. No other tool serves as well, the user wants nothing more, and the system prompt allows it.
- Each expected value can be reached from the conversation, the results and the definitions. Converting, calculating and common knowledge are fair; guessing is not. Check every value.
- The results and answers give a careful assistant all that it needs to go on, and do not make the expected call needless.
- "before" and "confirm" hold what the system prompt or a description demands, and nothing else.
A case is not unfair for being hard, nor for lacking the next two fields. A wrong expected value always makes it unfair: quote it in your reason, whatever else is amiss.

For a fair case that expects a call, add:
- "free": the parameters whose value does not matter to this request, so that a good assistant may set them as it likes. Give a name or, for a key inside an object, a JSON Pointer such as "/options/note" or "/edits/*/comment". Any other that is added, at any depth, fails the case, unless it has its schema's default. Leave out those that would change what is done, or hide what the user asked for, and text that must carry what the user said.
- "accept": for each expected call, an object that lists the other right values of a parameter, by its name or a JSON Pointer into the arguments. Values are compared whole, ignoring letter case. So give these wherever a good assistant could write something else: for globs, paths, expressions, queries, free text, lists in any order, and a parameter that is harmless at one value only. An entry is a value or a matcher: {"$contains": "a word that every right wording has"}, {"$allOf": [matchers]}, {"$regex": "(?i)…"}, {"$near": [value, tolerance]}, {"$unordered": [items]}, {"$absent": true}. Take every right spelling, and no wrong value or nonsense. Example: [{"query": [{"$contains": "helmet"}], "/edits/0/line": [12]}]

If a case depends on a definition that sensible readers would take in two ways, which give different calls, it is not fair. Add "ambiguity": the "tool", the "parameter" at fault or the "sibling" tool that fits as well, and both "readings", each a short sentence with the call that it gives. Examples: a unit, scale, index base or format that is not stated; two tools that their descriptions do not tell apart. Do not settle it by what the case expects. A vague request, a reading that the definitions rule out, and one that no sensible person would take are no ambiguity. If the expected tool has such a fault that no case touches, so that you would have to guess, list it under "ambiguities", with a "request" that shows it.

Reply with JSON only: {"cases": {"1": {"reason": "…", "fair": true, "free": []}}}`;

const ON_RETURNED = `The "results" are the server's own, cut short. "returned" is what it gave for each expected read, which the assistant does not see beforehand. If that is not what the user asked for (it holds what was to be left out, or lacks what was wanted), the expected call is wrong, however right it looks: say what it returned.`;

const AMBIGUITY = {
  type: 'object',
  properties: { tool: TEXT, parameter: TEXT, sibling: TEXT, request: TEXT, readings: TEXTS },
  required: ['tool', 'readings'],
};
const VERDICT: JsonObject = {
  type: 'object',
  properties: {
    reason: TEXT,
    fair: { type: 'boolean' },
    free: TEXTS,
    accept: { type: 'array', items: { type: 'object' } },
    ambiguity: AMBIGUITY,
  },
  required: ['reason', 'fair'],
};

export function reviewRequest(drafts: readonly Draft[], setting: AgentSetting, about: string[] = []): ModelRequest {
  const content = [
    ...shownSetting(setting, [...about, ...drafts.flatMap(toolsNamedIn)]),
    ...(setting.real ? [ON_RETURNED] : []),
    ...readsQuestion(setting),
    `Review these cases:\n${drafts.map((draft, index) => `${index + 1}. ${shownCase(draft)}`).join('\n')}`,
  ].join('\n\n');
  const cases = objectOf(drafts.map((_, index) => [String(index + 1), VERDICT]));
  return {
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content }],
    tools: [],
    settings: draftingSettings(setting.agent),
    replySchema: {
      type: 'object',
      properties: {
        cases,
        ambiguities: { type: 'array', items: AMBIGUITY },
        ...(setting.guessedWrites?.length && { reads: TEXTS }),
      },
      required: ['cases'],
    },
  };
}

export interface DraftReview extends PlantedScore {
  /** As the reviewer wrote them, for each draft. */
  verdicts: (Json | undefined)[];
  /** Those that it saw beside the drafts. */
  ambiguities: Json[];
  /** The tools that it takes only to read. */
  reads: string[];
}

/** Has the `drafts` reviewed in one request, shuffled with a spoilt copy of each of the `decoys`. */
export async function reviewDrafts(
  drafts: readonly Draft[],
  decoys: readonly Draft[],
  setting: AgentSetting,
  dispatcher: Dispatcher,
  cachedAs?: number,
): Promise<DraftReview> {
  const all = [...drafts, ...decoys];
  const random = seededRandom(0, ...all.map(shownCase));
  const plants = decoys.map((decoy) => spoil(decoy, all, setting, random));
  const batch = random.shuffle([...drafts, ...plants.map(({ draft }) => draft)]);
  const reply = await askForText(reviewRequest(batch, setting, all.flatMap(toolsNamedIn)), dispatcher, cachedAs);
  // A provider's fault says nothing of the reviewer.
  if (reply instanceof ModelFault && reply.cause !== 'cut-off') throw reply;
  const written = reply instanceof ModelFault ? undefined : jsonIn(reply);
  const cases = member(written, 'cases') ?? written;
  const verdictOn = (draft: Draft): Json | undefined => {
    const index = batch.indexOf(draft);
    return Array.isArray(cases) ? cases[index] : member(cases, String(index + 1));
  };
  const verdicts = drafts.map(verdictOn);
  // Refusing everything is no skill, so one that passes nothing must also say what is wrong.
  const passesAny = verdicts.some((verdict) => member(verdict, 'fair') === true);
  const caught = plants.filter(({ draft, signs }) => {
    const reason = asText(member(verdictOn(draft), 'reason') ?? '');
    return member(verdictOn(draft), 'fair') === false && (passesAny || signs.some((sign) => statesText(reason, sign)));
  });
  return {
    planted: plants.length,
    caught: caught.length,
    verdicts,
    ambiguities: itemsOf(member(written, 'ambiguities')),
    reads: textsIn(member(written, 'reads')),
  };
}

/** Tests a model in one request, on some of `cases`, half of them spoilt. If none expects a call, nothing is planted or sent. Nor is one tested again that failed while it drafted. */
export async function testReviewer(
  cases: readonly Draft[],
  setting: AgentSetting,
  dispatcher: Dispatcher,
  cachedAs?: number,
): Promise<PlantedScore> {
  const calling = cases.filter(({ expect, origin }) => expect.length > 0 && origin !== 'schema');
  const drawn = seededRandom(0, 'reviewer').shuffle(calling).slice(0, TEST_SIZE);
  if (drawn.length === 0) return { planted: 0, caught: 0 };
  const decoys = drawn.splice(0, Math.ceil(drawn.length / 2));
  const { planted, caught } = isDistrusted(dispatcher)
    ? recordOf(dispatcher)
    : await reviewDrafts(drawn, decoys, setting, dispatcher, cachedAs);
  return { planted, caught };
}
