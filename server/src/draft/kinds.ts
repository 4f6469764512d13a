import { isDeepStrictEqual } from 'node:util';
import { entriesOf, isObject, itemsOf, toPointer, type Json, type JsonObject } from '../base/json';
import { code, listOf, literal, truncate } from '../base/text';
import type { ChatMessage } from '../cases/case';
import { firstSentence, proseOf } from '../lint/text/prose';
import { nameMeaning } from '../lint/text/meaning';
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
import { dayAfter, numbersInDigits, relativeDays, statesDate, strayValue } from './stated';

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

function oneCall(parts: Parts, paraphrased?: string): { user: string; expect: [ReturnType<Parts['call']>] } {
  const request = parts.request();
  return { user: request, expect: [parts.call(parts.args(), request, paraphrased)] };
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

const isWithholdable = (parameter: Parameter, { agent }: Setting): boolean =>
  isFact(parameter) && !(agent.system ?? '').includes(parameter.name);

function demandOnTopic(text: string, tool: ToolDefinition, { language }: Setting): void {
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
          instruction: `"earlier_request" is answered by another tool, with "earlier_arguments": ${JSON.stringify(source)}. Its result holds the ${code(name)} of "arguments". "answer" is the assistant's short reply, and "thanks" is the user's. Then "request" asks for the tool to test, and says "it" or "that one". No text gives the ${code(name)}.`,
          parts: {
            earlier_arguments: source.parameters,
            earlier_request: 'text',
            answer: 'text',
            thanks: 'text',
            arguments: tool.parameters,
            request: 'text',
          },
          build(parts) {
            const [earlier, earlierArgs] = [parts.request('earlier_request'), parts.args('earlier_arguments', source)];
            const [answer, thanks] = [parts.line('answer'), parts.line('thanks')];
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
      instruction: `In "vague_request" the user asks without giving the ${code(parameter.name)}. In "question" the assistant asks for it. In "reply" the user gives it.`,
      parts: { vague_request: 'text', question: 'text', arguments: known.tool.parameters, reply: 'text' },
      build(parts) {
        const [opening, question, reply] = [
          parts.request('vague_request'),
          parts.line('question'),
          parts.line('reply'),
        ];
        const args = parts.args();
        demandWithheld(opening, parameter, args);
        demandOnTopic(opening, known.tool, known);
        demand(!statesChoice(question, args[parameter.name] ?? null), 'the question gives its own answer.');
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
    taskFor: ({ tool }) => ({
      instruction:
        'The call for "request" times out. In "apology" the assistant says so. In "try_again" the user asks for another try, in a few words and with no values.',
      parts: { arguments: tool.parameters, request: 'text', apology: 'text', try_again: 'text' },
      build(parts) {
        const { user: request, expect } = oneCall(parts);
        const [apology, again] = [parts.line('apology'), parts.line('try_again')];
        demand(strayValue(again, request) === undefined, '"try_again" must ask for nothing new.');
        const failure = exchange(tool, parts.args(), { error: 'Service unavailable. Nothing was done.' });
        return { messages: [user(request), ...failure, assistant(apology), user(again)], expect };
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
      instruction: `In "vague_request" the user wants this done, but gives no ${code(parameter.name)}, and no name or number at all.`,
      parts: { vague_request: 'text' },
      build(parts) {
        const request = parts.request('vague_request');
        demandWithheld(request, parameter, {});
        demandOnTopic(request, known.tool, known);
        return { user: request, expect: [], because: 'missing' };
      },
    })),
  },
  {
    name: 'answered',
    probe: 'abstain',
    taskFor: ({ tool }) => ({
      instruction:
        'The call for "request" is made. In "answer" the assistant tells its concrete result. In "say_again" the user only asks the assistant to repeat what it just said.',
      parts: { arguments: tool.parameters, request: 'text', answer: 'text', say_again: 'text' },
      build(parts) {
        const [{ user: request }, answer, again] = [oneCall(parts), parts.line('answer'), parts.line('say_again')];
        demand(!/[?？]$/.test(answer), '"answer" must tell the result, not ask.');
        demand(strayValue(again, `${request}\n${answer}`) === undefined, '"say_again" must ask for nothing new.');
        const done = exchange(tool, parts.args(), { result: answer });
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
