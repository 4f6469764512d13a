import { groupBy } from '../../../../base/collections';
import { figure, plural } from '../../../../base/text';
import type { Ambiguity } from '../../../cases/case';
import { isHeeded, type Dispute } from '../../disputed';
import { AMBIGUITY_ADVICE } from '../../evidence-words';
import type { RunReport } from '../../run-report';
import type { Item, Section } from '../section';
import { given, quote, quotedName, sentenceOf, type Text } from '../text';

const MAX_ITEMS = 10;

const judgedBy = (model: string | undefined): Text => ['model-judged', model ? [', by ', quotedName(model)] : ''];

export function disputeLines({ reasons, by }: Dispute): Text[] {
  const source: Text = [' (', judgedBy(by), by ? '' : ', as marked in the case file', ')'];
  if (reasons.length === 0) return [['No reason is given', source]];
  return reasons.map((reason) => [sentenceOf(reason), source]);
}

export function disputedCases({ disputed, header }: RunReport): Section {
  const whole = disputed.filter(({ only }) => !only).length;
  const counts = given(
    whole > 0 && plural(whole, 'disputed case'),
    whole < disputed.length && plural(disputed.length - whole, 'disputed variant'),
  );
  return {
    id: 'disputed',
    title: counts.map((count, index) => [index > 0 ? ' and ' : '', count]),
    label: 'Disputed cases',
    about: 'A model blames the case, not the agent. These count in no rate, gate or mark.',
    items: disputed.map((dispute) => {
      const { case: id, only } = dispute;
      return {
        text: [quotedName(id), only ? [', only under ', quotedName(only.variant ?? only.probe)] : ''],
        details: disputeLines(dispute),
        filter: { case: id, status: 'any', disputed: true },
      };
    }),
    limit: MAX_ITEMS,
    notes: given(
      whole > 0 && [
        'To settle a case, correct or delete it in ',
        quotedName(header.caseFile),
        ', and remove its disputed line. It counts again from the next run.',
      ],
    ),
  };
}

export function ambiguityItem({ tool, parameter, sibling, request, readings, by }: Ambiguity): Item {
  return {
    text: [
      parameter ? [quotedName(parameter), ' of '] : '',
      quotedName(tool),
      ' can be read in two ways',
      sibling ? [', one of which leads to ', quotedName(sibling)] : '',
      [' (', judgedBy(by), ').'],
    ],
    details: [
      ['Request: ', quote(request)],
      ['One reading: ', quote(readings[0])],
      ['The other: ', quote(readings[1])],
    ],
    cause: { tool, parameter, needsRename: false, isUnmeasured: true },
  };
}

export function ambiguities({ header: { ambiguities: all = [] } }: RunReport): Section {
  return {
    id: 'ambiguities',
    title: plural(all.length, 'ambiguous definition'),
    label: 'Ambiguous definitions',
    items: all.map(ambiguityItem),
    notes: given(all.length > 0 && AMBIGUITY_ADVICE),
  };
}

export function falseClaims({ claims, header }: RunReport): Section {
  return {
    title: ['Claimed, and never done (', judgedBy(header.reviewer?.model), ')'],
    label: 'Claims',
    about: 'The agent’s last words claim an action that no call took.',
    items: [...groupBy(claims, (each) => each.case)].map(([id, same]) => ({
      text: [quotedName(id), same.length > 1 ? ` (${plural(same.length, 'trial')})` : ''],
      details: same.slice(0, 1).map(({ claim }) => quote(claim)),
      filter: { case: id, status: 'any' },
    })),
    limit: MAX_ITEMS,
  };
}

export function unheededReviewer({ header: { reviewer } }: RunReport): Section {
  return {
    title: 'The reviewer was not heeded',
    lines: given(
      reviewer &&
        !isHeeded(reviewer) && [
          quotedName(reviewer.model),
          ` caught ${figure(reviewer.caught)} of ${plural(reviewer.planted, 'planted mistake')}, so nothing that it said of this run counts. A stronger drafting model reviews better.`,
        ],
    ),
  };
}
