import { parseArguments } from '../../base/arguments';
import { isObject, itemsOf, member, type Json, type JsonObject } from '../../base/json';
import { splitText } from '../../base/words/words';
import { TooSlow } from '../../base/time-limit';
import { argumentProblems } from '../verdicts/arguments';
import { userTextOf, slotKeys, type Brief, type WantedCase } from './brief';
import { groundArguments, Unfair } from './grounding';
import { demand, type Draft, type DraftParts, type DraftContext, type Task } from './kind';
import { demandOnTopic, PLAIN } from './kinds';
import { isOtherLanguage } from './language';
import { draftParametersOf, rivalFor, takesNothing } from './material';
import { jsonIn } from './reply';
import { echoes, statesText } from './stated';

/** After such words, asking back is as right as the call. */
const DOUBT =
  /(?:(?:\bnot|n't) (?:\w+ )?(?:sure|certain)|unsure) (?:if|whether|that) (?:it|this|that|they|these)\b|\b(?:might|may|could) be (?:wrong|mistaken)\b|不(?:太)?确定是(?:不是|否)|可能记错/i;

/** The share of their words from which two requests with the same numbers count as one. */
const SAME_WORDS = 0.85;

/** A near copy would count as a case of its own, and make every interval look narrower than it is. */
export function repeatsAny(draft: Draft, taken: readonly string[]): boolean {
  const own = new Set(splitText(userTextOf(draft)));
  return taken.some((text) => {
    const theirs = new Set(splitText(text));
    const all = new Set([...own, ...theirs]);
    const different = [...all].filter((word) => !own.has(word) || !theirs.has(word));
    return different.length <= all.size * (1 - SAME_WORDS) && !different.some((word) => /\d/.test(word));
  });
}

/** A name that is one plain word, such as "search", is also the natural way to ask. */
export const isCodeName = (name: string): boolean => /\w[_.-]\w|[a-z][A-Z]/.test(name);

function partsOf(entry: Json, setting: DraftContext): DraftParts {
  const { tool, tools, agent, language } = setting;
  const written = (part = 'arguments'): JsonObject => {
    const value = member(entry, part);
    const args = parseArguments(typeof value === 'string' ? value : JSON.stringify(value ?? {}));
    demand(args, `its "${part}" are not an object.`);
    return args;
  };
  const line = (part: string): string => {
    const value = member(entry, part);
    demand(typeof value === 'string' && /[\p{L}\p{N}]/u.test(value), `it has no "${part}".`);
    const text = value.trim();
    const named = (name: string): boolean => isCodeName(name) && statesText(text, name);
    demand(!tools.some(({ name }) => named(name)), 'it names the tool.');
    demand(!draftParametersOf(tool).some(({ name }) => named(name)), 'it names a parameter.');
    // Values keep their own language.
    const values = new Set(splitText(JSON.stringify(member(entry, 'arguments') ?? '')));
    const prose = splitText(text).filter((word) => !values.has(word));
    demand(!isOtherLanguage(prose.join(' '), language), `it is not in ${language.name}.`);
    return text;
  };
  return {
    written,
    line,
    request(part = 'request') {
      const text = line(part);
      demand(!echoes(text, tool.description ?? ''), 'it copies the description.');
      return text;
    },
    args(part, called = tool) {
      const args = takesNothing(called) ? {} : written(part);
      const [problem] = argumentProblems(called.parameters, args);
      demand(!problem, problem?.message ?? '');
      return args;
    },
    call(args, said, paraphrased) {
      demand(!DOUBT.test(said), 'the user doubts what they ask for, so asking back would be right too.');
      const expected = groundArguments(tool.parameters, args, said, agent, paraphrased);
      // With no value to tie it to the tool, only its words can. Any text fits a query, small talk too.
      if (Object.values(expected).every((value) => member(value, '$any'))) demandOnTopic(said, setting);
      const rival = rivalFor(said, tool, tools);
      demand(!rival, `it sounds like a request for ${rival?.name ?? ''}.`);
      return { tool: tool.name, ...(Object.keys(expected).length > 0 && { args: expected }) };
    },
  };
}

/** The entry for each slot: by its key, or by its place where the model wrote a list. */
function entriesFor(slots: readonly WantedCase[], reply: string): (Json | undefined)[] {
  const parsed = jsonIn(reply);
  const cases = member(parsed, 'cases') ?? parsed;
  const keyed = slotKeys(slots).map((key) => member(cases, key));
  if (keyed.some(isObject)) return keyed;
  return isObject(cases) ? [cases] : itemsOf(cases);
}

interface Checked {
  filled: { slot: WantedCase; draft: Draft }[];
  open: WantedCase[];
  /** Fair as plain cases, though not of the kind that was asked for. */
  spares: Draft[];
  faults: string[];
}

export function checkDrafts(reply: string, brief: Brief): Checked {
  const taken = [...brief.taken];
  const entries = entriesFor(brief.slots, reply);
  const faults = entries.length === 0 ? ['The reply was not the JSON that was asked for.'] : [];
  const checked: Checked = { filled: [], open: [], spares: [], faults };
  const attempt = (task: Task, entry: Json): Draft | string => {
    try {
      const draft = task.build(partsOf(entry, brief));
      return repeatsAny(draft, taken) ? 'it exists already. Use other values and other words.' : draft;
    } catch (error) {
      if (error instanceof Unfair || error instanceof TooSlow) return error.message;
      throw error;
    }
  };

  const plain = PLAIN.taskFor(brief);
  const keys = slotKeys(brief.slots);
  for (const [index, slot] of brief.slots.entries()) {
    const entry = entries[index] ?? null;
    const result = attempt(slot.task, entry);
    if (typeof result !== 'string') {
      checked.filled.push({ slot, draft: result });
      taken.push(userTextOf(result));
      continue;
    }
    checked.open.push(slot);
    if (entry === null) continue;
    // The refused text is not quoted, since a small model would only write it again.
    faults.push(`${keys[index]}: ${result}`);
    // A request that was meant for two calls, or to follow others, is not whole as one call.
    const isWhole = !['second_arguments', 'earlier_request'].some((part) => member(entry, part));
    const spare = plain && isWhole ? attempt(plain, entry) : '';
    if (typeof spare !== 'string') checked.spares.push(spare);
  }
  return checked;
}
