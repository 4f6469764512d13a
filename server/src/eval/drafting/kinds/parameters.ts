import { entriesOf, itemsOf } from '../../../base/json';
import { listOf, literal } from '../../../base/text';
import { nameMeaning } from '../../../base/words/meaning';
import { sharesMeaning, statesChoice } from '../grounding';
import { type CaseKind } from '../kind';
import { isIdentifier, isNumber } from '../material';
import { numbersInDigits } from '../stated';
import { setting, withParameter } from './tasks';

export const PARAMETER_KINDS: readonly CaseKind[] = [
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
];
