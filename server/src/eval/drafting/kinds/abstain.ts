import { isObject, toPointer } from '../../../base/json';
import { code } from '../../../base/text';
import { nameMeaning } from '../../../base/words/meaning';
import { argumentProblems } from '../../verdicts/arguments';
import { sharesMeaning, statesChoice } from '../grounding';
import { demand, type CaseKind } from '../kind';
import { type DraftParameter } from '../material';
import { statesText, strayValue } from '../stated';
import {
  asked,
  assistant,
  demandNoPartOf,
  exchange,
  isWithholdable,
  leaveOut,
  user,
  withheld,
  withParameter,
} from './tasks';

const REPEAT = /\b(repeat|(did you|you just|you) (just )?(say|said|tell|told)|say (that|it)|what was (that|it))\b/i;

/** A number past one of the parameter's bounds. */
function outOfRange(parameter: DraftParameter): number | undefined {
  const [least, most] = [parameter.keyword('minimum'), parameter.keyword('maximum')];
  if (typeof most === 'number') return most + Math.max(2, Math.ceil(Math.abs(most) / 2));
  return typeof least === 'number' && least > 1 ? Math.ceil(least) - 1 : undefined;
}

export const ABSTAIN_KINDS: readonly CaseKind[] = [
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
      build(parts) {
        const request = withheld(parts, parameter, known);
        demandNoPartOf(request, parameter, parts.args(), known);
        return { user: request, expect: [], because: 'missing' };
      },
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
        demand(!/[?？:：]$/.test(answer), 'the assistant must tell the result, not ask or announce it.');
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
