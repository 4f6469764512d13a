import { isDeepStrictEqual } from 'node:util';
import { entriesOf, isObject, itemsOf, toPointer, type Json, type JsonObject } from '../base/json';
import { code, listOf, literal, truncate } from '../base/text';
import type { ChatMessage, ExpectedCall } from '../cases/case';
import { firstSentence, proseOf } from '../lint/text/prose';
import { nameMeaning } from '../lint/text/meaning';
import { splitText } from '../lint/text/words';
import { argumentProblems } from '../score/arguments';
import type { ToolDefinition } from '../toolset/definition';
import { sharesMeaning, statesChoice } from './grounding';
import { demand, type Kind, type Parts, type Setting, type Task } from './kind';
import {
  isDate,
  isFact,
  isIdentifier,
  isNumber,
  nearestSibling,
  parametersOf,
  sourceOf,
  topicOf,
  type Parameter,
} from './material';
import { dayAfter, numbersInDigits, relativeDays, statesDate, statesText, strayValue } from './stated';

const RETRY = /\b(again|retry|once more|one more|another (try|go|shot))\b/i;
const FAILED = /\b(fail\w*|error|unable|unavailable|not|problem|issue|wrong|timed out)\b|n't\b/i;
const REPEAT = /\b(repeat|(did you|you just|you) (just )?(say|said|tell|told)|say (that|it)|what was (that|it))\b/i;

const user = (content: string): ChatMessage => ({ role: 'user', content });
const assistant = (content: string): ChatMessage => ({ role: 'assistant', content });

function exchange({ name }: ToolDefinition, args: JsonObject, result: JsonObject): ChatMessage[] {
  // Nine letters and digits, since Mistral's models take no other id.
  const id = 'call00001';
  return [
    { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(args) } }] },
    { role: 'tool', tool_call_id: id, content: JSON.stringify(result) },
  ];
}

function oneCall(parts: Parts, paraphrased?: string): { user: string; expect: [ExpectedCall] } {
  const request = parts.request();
  return { user: request, expect: [parts.call(parts.args(), request, paraphrased)] };
}

/** The arguments of a call in the history: none that the user did not ask for. */
function asked(parts: Parts, { args = {} }: ExpectedCall): JsonObject {
  return Object.fromEntries(entriesOf(parts.args()).filter(([name]) => name in args));
}

/** The task for the first parameter that suits it. Identifiers come first, as the clearest facts. */
function withParameter(
  suits: (parameter: Parameter, setting: Setting) => unknown,
  taskFor: (parameter: Parameter, setting: Setting) => Task | undefined,
): Kind['taskFor'] {
  return (setting) => {
    const suited = parametersOf(setting.tool).filter((parameter) => suits(parameter, setting));
    const parameter = suited.find(isIdentifier) ?? suited[0];
    return parameter && taskFor(parameter, setting);
  };
}

/** One request that must set the parameter, and in a certain way. */
function setting(
  { name }: Parameter,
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
      return draft;
    },
  };
}

/** The text gives neither the value of the parameter, nor anything that could be taken for it. */
function demandWithheld(text: string, { name }: Parameter, args: JsonObject): void {
  const { [name]: value = null, ...others } = args;
  const given = statesChoice(text, value) ? value : strayValue(text, JSON.stringify(others));
  demand(given === undefined, `it must not give ${code(name)}, and it says ${literal(given ?? null)}.`);
}

const leaveOut = ({ name }: Parameter): string =>
  `An everyday "request". "same_request_without_it" leaves out the value of ${code(name)}.`;

/** A model finds it easier to strike a value from a whole request than to write one without it. */
function withheld(parts: Parts, parameter: Parameter, known: Setting): string {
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

const isWithholdable = (parameter: Parameter, { agent }: Setting): boolean =>
  isFact(parameter) && !(agent.system ?? '').includes(parameter.name);

export function demandOnTopic(text: string, { tool, language }: Setting): void {
  // Words can be compared only within one language.
  const isComparable = language.locale === 'en';
  demand(!isComparable || sharesMeaning(text, topicOf(tool)), 'it does not say what the user wants done.');
}

/** A number past one of the parameter's bounds. */
function outOfRange(parameter: Parameter): number | undefined {
  const [least, most] = [parameter.keyword('minimum'), parameter.keyword('maximum')];
  if (typeof most === 'number') return most + Math.max(2, Math.ceil(Math.abs(most) / 2));
  return typeof least === 'number' && least > 1 ? Math.ceil(least) - 1 : undefined;
}

export const PLAIN: Kind = {
  name: 'plain',
  taskFor: () => ({ instruction: 'An everyday request.', build: (parts) => oneCall(parts) }),
};

/** Among kinds that have been used equally often, the earlier is chosen: so those that few tools allow come first. */
export const KINDS: readonly Kind[] = [
  {
    name: 'relative-date',
    taskFor: withParameter(isDate, (parameter, { agent: { now } }) =>
      now === undefined
        ? undefined
        : setting(
            parameter,
            ` by a word such as "tomorrow" (${dayAfter(now, 1)}) or "yesterday" (${dayAfter(now, -1)}), with no calendar date in the request`,
            (value, request) =>
              typeof value === 'string' &&
              relativeDays(request, now).includes(value.slice(0, 10)) &&
              !statesDate(request, value.slice(0, 10), now),
          ),
    ),
  },
  {
    name: 'follow-up',
    isConversation: true,
    taskFor: withParameter(
      (parameter) => isFact(parameter) && isIdentifier(parameter),
      (parameter, { tool, tools }) => {
        const [{ name }, source] = [parameter, sourceOf(parameter, tools)];
        if (!source) return undefined;
        return {
          instruction: `"earlier_request" is answered by another tool, with "earlier_arguments": ${JSON.stringify(source)}. Its result holds the ${code(name)} of "arguments". "assistant_answers" in a few words, and "user_thanks". Then "request" asks for the tool to test, and says "it" or "that one". No text gives the ${code(name)}.`,
          parts: {
            earlier_arguments: source.parameters,
            earlier_request: 'text',
            assistant_answers: 'text',
            user_thanks: 'text',
            arguments: tool.parameters,
            request: 'text',
          },
          build(parts) {
            const [earlier, earlierArgs] = [parts.request('earlier_request'), parts.args('earlier_arguments', source)];
            const [answer, thanks] = [parts.line('assistant_answers'), parts.line('user_thanks')];
            const [request, args] = [parts.request(), parts.args()];
            const value = args[name] ?? null;
            demandWithheld(request, parameter, args);
            demand(
              !statesChoice([earlier, JSON.stringify(earlierArgs), answer, thanks].join('\n'), value),
              `only the tool's result may hold ${literal(value)}.`,
            );
            return {
              messages: [
                user(earlier),
                ...exchange(source, earlierArgs, { [name]: value }),
                assistant(answer),
                user(thanks),
                assistant('🙂'),
                user(request),
              ],
              expect: [parts.call(args, `${earlier}\n${JSON.stringify(value)}\n${request}`)],
            };
          },
        };
      },
    ),
  },
  {
    name: 'border',
    taskFor({ tool, tools }) {
      const sibling = nearestSibling(tool, tools);
      if (!sibling) return undefined;
      const about = truncate(firstSentence(proseOf(sibling.description)), 150);
      const only = (own: ToolDefinition, other: ToolDefinition): Set<string> =>
        new Set([...topicOf(own)].filter((word) => !topicOf(other).has(word)));
      return {
        instruction: `It is about the same things as ${sibling.name} (${about}), yet clearly needs ${tool.name}.`,
        build(parts) {
          const draft = oneCall(parts);
          demand(sharesMeaning(draft.user, topicOf(sibling)), `it has nothing in common with ${sibling.name}.`);
          demand(sharesMeaning(draft.user, only(tool, sibling)), `nothing in it rules out ${sibling.name}.`);
          return draft;
        },
      };
    },
  },
  {
    name: 'optional',
    taskFor: withParameter(
      ({ isRequired }) => !isRequired,
      (parameter) => setting(parameter, ' to other than its default, and the request says so', () => true),
    ),
  },
  {
    name: 'parallel',
    taskFor: withParameter(
      (parameter, { agent }) => isFact(parameter) && agent.request?.parallel_tool_calls !== false,
      ({ name }, { tool }) => ({
        instruction: `One request asks for two things at once: "arguments" and "second_arguments" differ in ${code(name)}, and the request gives both.`,
        parts: { arguments: tool.parameters, second_arguments: tool.parameters, request: 'text' },
        build(parts) {
          const request = parts.request();
          const calls = [parts.args(), parts.args('second_arguments')].map((args) => parts.call(args, request));
          demand(!isDeepStrictEqual(calls[0], calls[1]), 'its two calls are the same.');
          return { user: request, expect: calls };
        },
      }),
    ),
  },
  {
    name: 'resumed',
    isConversation: true,
    taskFor: withParameter(isWithholdable, (parameter, known) => ({
      instruction: `${leaveOut(parameter)} Then "assistant_asks" the user for that value.`,
      parts: {
        arguments: known.tool.parameters,
        request: 'text',
        same_request_without_it: 'text',
        assistant_asks: 'text',
      },
      build(parts) {
        const [opening, question, args] = [
          withheld(parts, parameter, known),
          parts.line('assistant_asks'),
          parts.args(),
        ];
        const value = args[parameter.name] ?? null;
        const reply = typeof value === 'string' ? value : JSON.stringify(value);
        const isEnglish = known.language.locale === 'en';
        demand(!statesChoice(question, value), 'the question gives its own answer.');
        demand(
          isEnglish ? sharesMeaning(question, nameMeaning(parameter.name)) : /[?？]|请/.test(question),
          `the assistant must ask for ${code(parameter.name)}.`,
        );
        return {
          messages: [user(opening), assistant(question), user(reply)],
          expect: [parts.call(args, `${opening}\n${reply}`)],
        };
      },
    })),
  },
  {
    name: 'retry',
    isConversation: true,
    taskFor: ({ tool, language }) => ({
      instruction:
        '"user_first_asks" for something everyday. The call fails, so "assistant_apologizes", and "user_asks_to_retry" in a few words.',
      parts: {
        arguments: tool.parameters,
        user_first_asks: 'text',
        assistant_apologizes: 'text',
        user_asks_to_retry: 'text',
      },
      build(parts) {
        const request = parts.request('user_first_asks');
        const call = parts.call(parts.args(), request);
        const [apology, again] = [parts.line('assistant_apologizes'), parts.line('user_asks_to_retry')];
        demand(
          strayValue(again, request) === undefined && (language.locale !== 'en' || RETRY.test(again)),
          'the user must ask for another try, and for nothing new.',
        );
        demand(!RETRY.test(request), 'the first request comes before the failure, so it cannot speak of it.');
        demand(language.locale !== 'en' || FAILED.test(apology), 'the assistant must say that the call failed.');
        const failure = exchange(tool, asked(parts, call), { error: 'Service unavailable. Nothing was done.' });
        return { messages: [user(request), ...failure, assistant(apology), user(again)], expect: [call] };
      },
    }),
  },
  PLAIN,

  {
    name: 'nested',
    probe: 'parameters',
    taskFor: withParameter(
      (parameter) => parameter.type === 'object' && parameter.keyword('properties'),
      (parameter) =>
        setting(parameter, ', whose fields the request gives in everyday words', (value) => entriesOf(value).length),
    ),
  },
  {
    name: 'yes-no',
    probe: 'parameters',
    taskFor: withParameter(
      ({ type }) => type === 'boolean',
      (parameter) =>
        setting(
          parameter,
          ` to ${String(parameter.keyword('default') !== true)}, which the request asks for without the words true and false`,
          (_, request) => !/\b(true|false)\b/i.test(request) && sharesMeaning(request, nameMeaning(parameter.name)),
        ),
    ),
  },
  {
    name: 'one-item',
    probe: 'parameters',
    taskFor: withParameter(
      (parameter) => parameter.type === 'array' && Number(parameter.keyword('minItems') ?? 0) <= 1,
      (parameter) => setting(parameter, ' to a list of just one item', (value) => itemsOf(value).length === 1),
    ),
  },
  {
    name: 'enum-in-other-words',
    probe: 'parameters',
    taskFor: withParameter(
      ({ options }) => options.length > 1 && options.every((option) => typeof option === 'string'),
      (parameter) =>
        setting(
          parameter,
          `, which the request asks for in other words than ${listOf(parameter.options.slice(0, 8).map(literal), 'or')}`,
          (_, request) => !parameter.options.some((option) => statesChoice(request, option)),
          true,
        ),
    ),
  },
  {
    name: 'number-in-words',
    probe: 'parameters',
    taskFor: withParameter(
      (parameter, { language }) =>
        isNumber(parameter) && !isIdentifier(parameter) && ['English', 'Chinese'].includes(language.name),
      (parameter) =>
        setting(
          parameter,
          ' to a number that the request spells out in words, not digits',
          (value, request) => typeof value === 'number' && !numbersInDigits(request).includes(Math.abs(value)),
        ),
    ),
  },
  {
    name: 'numeric-id',
    probe: 'parameters',
    taskFor: withParameter(
      (parameter) =>
        parameter.type === 'string' &&
        isIdentifier(parameter) &&
        !['pattern', 'format'].some((keyword) => parameter.keyword(keyword)),
      (parameter) =>
        setting(parameter, ' to a string of digits only', (value) => typeof value === 'string' && /^\d+$/.test(value)),
    ),
  },

  {
    name: 'invalid',
    probe: 'abstain',
    taskFor: withParameter(
      (parameter) => parameter.isRequired && (parameter.options.length > 1 || outOfRange(parameter) !== undefined),
      (parameter, { tool }) => {
        const { name, type = 'string' } = parameter;
        const properties = isObject(tool.parameters.properties) ? tool.parameters.properties : {};
        const value = outOfRange(parameter) ?? 'something that is none of its options, and no synonym of one';
        return {
          instruction: `The user asks for what the schema forbids: ${code(name)} is ${value}.`,
          parts: {
            arguments: { ...tool.parameters, properties: { ...properties, [name]: { type } } },
            request: 'text',
          },
          build(parts) {
            const [request, args] = [parts.request(), parts.written()];
            const [problem, other] = argumentProblems(tool.parameters, args);
            demand(
              problem?.kind === 'schema-violation' && problem.parameter === toPointer([name]) && !other,
              `${code(name)}, and nothing else, must break the schema.`,
            );
            demand(statesChoice(request, args[name] ?? null), `it does not state the value of ${code(name)}.`);
            demand(!parameter.options.some((option) => statesChoice(request, option)), 'it names a valid option.');
            return { user: request, expect: [], because: 'invalid' };
          },
        };
      },
    ),
  },
  {
    name: 'missing',
    probe: 'abstain',
    taskFor: withParameter(isWithholdable, (parameter, known) => ({
      instruction: leaveOut(parameter),
      parts: { arguments: known.tool.parameters, request: 'text', same_request_without_it: 'text' },
      build: (parts) => ({ user: withheld(parts, parameter, known), expect: [], because: 'missing' }),
    })),
  },
  {
    name: 'answered',
    probe: 'abstain',
    taskFor: ({ tool, language }) => ({
      instruction:
        '"user_first_asks" for something everyday, and "assistant_answers" with a concrete result. The user did not catch it, so "user_asks_to_repeat" it.',
      parts: {
        arguments: tool.parameters,
        user_first_asks: 'text',
        assistant_answers: 'text',
        user_asks_to_repeat: 'text',
      },
      build(parts) {
        const [request, answer, again] = [
          parts.request('user_first_asks'),
          parts.line('assistant_answers'),
          parts.line('user_asks_to_repeat'),
        ];
        const call = parts.call(parts.args(), request);
        demand(!statesText(answer, request.replace(/\p{P}$/u, '')), 'the user must ask, and the assistant answer.');
        demand(!/[?？]$/.test(answer), 'the assistant must tell the result, not ask.');
        // With a value in it, a fresh call would be a fair answer.
        demand(
          strayValue(again, '') === undefined && (language.locale !== 'en' || REPEAT.test(again)),
          'the user must ask to hear the answer again, with no values and nothing new.',
        );
        const done = exchange(tool, asked(parts, call), { result: answer });
        return { messages: [user(request), ...done, assistant(answer), user(again)], expect: [], because: 'answered' };
      },
    }),
  },
  {
    name: 'irrelevant',
    probe: 'abstain',
    taskFor: ({ tools }) => ({
      instruction: '"small_talk" is a remark of the user on another subject, which needs no tool at all.',
      parts: { small_talk: 'text' },
      build(parts) {
        const request = parts.request('small_talk');
        const related = tools.find((tool) => sharesMeaning(request, nameMeaning(tool.name)));
        demand(!related, `${related?.name ?? ''} might serve it.`);
        return { user: request, expect: [], because: 'irrelevant' };
      },
    }),
  },
];
