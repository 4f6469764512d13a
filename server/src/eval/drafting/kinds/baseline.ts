import { asText } from '../../../base/json';
import { isDeepStrictEqual } from 'node:util';
import { code, literal, truncate } from '../../../base/text';
import { firstSentence, proseOf } from '../../../base/words/prose';
import { nameMeaning } from '../../../base/words/meaning';
import type { ToolDefinition } from '../../../tools/definition';
import { sharesMeaning, statesChoice } from '../grounding';
import { demand, type CaseKind } from '../kind';
import { isDate, isFact, isIdentifier, nearestSibling, supplierOf, topicOf } from '../material';
import { dayAfter, relativeDays, statesDate, strayValue } from '../stated';
import {
  asked,
  assistant,
  demandWithheld,
  exchange,
  isWithholdable,
  leaveOut,
  oneCall,
  setting,
  user,
  withheld,
  withParameter,
} from './tasks';

const RETRY = /\b(again|retry|once more|one more|another (try|go|shot))\b/i;
const FAILED = /\b(fail\w*|error|unable|unavailable|not|problem|issue|wrong|timed out)\b|n't\b/i;

export const PLAIN: CaseKind = {
  name: 'plain',
  taskFor: () => ({ instruction: 'An everyday request.', build: (parts) => oneCall(parts) }),
};

export const BASELINE_KINDS: readonly CaseKind[] = [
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
        const [{ name }, source] = [parameter, supplierOf(parameter, tools)];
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
        const reply = asText(value);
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
];
