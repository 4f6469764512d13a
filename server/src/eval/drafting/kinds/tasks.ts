import { entriesOf, type Json, type JsonObject } from '../../../base/json';
import { code, literal } from '../../../base/text';
import type { ExpectedCall } from '../../cases/case';
import type { ChatMessage } from '../../../models/model';
import { nameMeaning, textMeaning } from '../../../base/words/meaning';
import { splitText } from '../../../base/words/words';
import type { ToolDefinition } from '../../../tools/definition';
import { sharesMeaning, statesChoice } from '../grounding';
import { demand, type CaseKind, type DraftParts, type DraftContext, type Task } from '../kind';
import { isFact, isIdentifier, draftParametersOf, topicOf, type DraftParameter } from '../material';
import { echoes, strayValue } from '../stated';

const INSTRUCTION_ECHO_WORDS = 4;

export const user = (content: string): ChatMessage => ({ role: 'user', content });
export const assistant = (content: string): ChatMessage => ({ role: 'assistant', content });

export function exchange({ name }: ToolDefinition, args: JsonObject, result: JsonObject): ChatMessage[] {
  // Nine letters and digits, since Mistral's models take no other id.
  const id = 'call00001';
  return [
    { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(args) } }] },
    { role: 'tool', tool_call_id: id, content: JSON.stringify(result) },
  ];
}

export function oneCall(parts: DraftParts, paraphrased?: string): { user: string; expect: [ExpectedCall] } {
  const request = parts.request();
  return { user: request, expect: [parts.call(parts.args(), request, paraphrased)] };
}

/** The arguments of a call in the history: none that the user did not ask for. */
export function asked(parts: DraftParts, { args = {} }: ExpectedCall): JsonObject {
  return Object.fromEntries(entriesOf(parts.args()).filter(([name]) => name in args));
}

/** The task for the first parameter that suits it. Identifiers come first, as the clearest facts. */
export function withParameter(
  suits: (parameter: DraftParameter, setting: DraftContext) => unknown,
  taskFor: (parameter: DraftParameter, setting: DraftContext) => Task | undefined,
): CaseKind['taskFor'] {
  return (setting) => {
    const suited = draftParametersOf(setting.tool).filter((parameter) => suits(parameter, setting));
    const parameter = suited.find(isIdentifier) ?? suited[0];
    return parameter && taskFor(parameter, setting);
  };
}

/** One request that must set the parameter, and in a certain way. */
export function setting(
  { name }: DraftParameter,
  how: string,
  isSo: (value: Json, request: string) => unknown,
  isParaphrased = false,
): Task {
  return {
    instruction: `It sets ${code(name)}${how}.`,
    sets: name,
    build(parts) {
      const draft = oneCall(parts, isParaphrased ? name : undefined);
      const value = parts.args()[name];
      demand(value !== undefined && draft.expect[0].args?.[name] !== undefined, `it does not ask for ${code(name)}.`);
      demand(isSo(value, draft.user), `it must set ${code(name)}${how}.`);
      demand(!echoes(draft.user, how, INSTRUCTION_ECHO_WORDS), 'it repeats its instruction, which no user would say.');
      return draft;
    },
  };
}

/** The text gives neither the value of the parameter, nor anything that could be taken for it. */
export function demandWithheld(text: string, { name }: DraftParameter, args: JsonObject): void {
  const { [name]: value = null, ...others } = args;
  const given = statesChoice(text, value) ? value : strayValue(text, JSON.stringify(others));
  demand(given === undefined, `it must not give ${code(name)}, and it says ${literal(given ?? null)}.`);
}

/** "The reports folder" gives `/srv/reports` well enough for a fair call. */
export function demandNoPartOf(text: string, { name }: DraftParameter, args: JsonObject, { tool }: DraftContext): void {
  const { [name]: value, ...others } = args;
  if (typeof value !== 'string') return;
  const given = new Set([...topicOf(tool), ...nameMeaning(name), ...textMeaning(JSON.stringify(others))]);
  const own = new Set([...textMeaning(value)].filter((word) => !given.has(word)));
  demand(!sharesMeaning(text, own), `it must not give ${code(name)}, and it says a part of ${literal(value)}.`);
}

export const leaveOut = ({ name }: DraftParameter): string =>
  `An everyday "request". "same_request_without_it" leaves out the value of ${code(name)}.`;

/** A model finds it easier to strike a value from a whole request than to write one without it. */
export function withheld(parts: DraftParts, parameter: DraftParameter, known: DraftContext): string {
  const request = parts.request('same_request_without_it');
  demandWithheld(request, parameter, parts.args());
  demandOnTopic(request, known);
  if (known.language.locale === 'en') return request;
  // Capitals do not mark a name in every language, so there it may only have lost words.
  const [whole, value] = [parts.request(), parts.args()[parameter.name] ?? null];
  const [kept, struck] = [new Set(splitText(whole)), splitText(JSON.stringify(value))];
  demand(
    statesChoice(whole, value) && splitText(request).every((word) => kept.has(word) && !struck.includes(word)),
    `it must be the request with the value of ${code(parameter.name)} struck out, and nothing added.`,
  );
  return request;
}

export const isWithholdable = (parameter: DraftParameter, { agent }: DraftContext): boolean =>
  isFact(parameter) && !(agent.system ?? '').includes(parameter.name);

export function demandOnTopic(text: string, { tool, language }: DraftContext): void {
  // Words can be compared only within one language.
  const isComparable = language.locale === 'en';
  demand(!isComparable || sharesMeaning(text, topicOf(tool)), 'it does not say what the user wants done.');
}
