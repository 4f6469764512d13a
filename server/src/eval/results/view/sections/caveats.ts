import { groupBy } from '../../../../base/collections';
import { figure, plural } from '../../../../base/text';
import { guessedRisks } from '../../guessed';
import type { RunReport } from '../../run-report';
import type { Section } from '../section';
import { given, namesOf, quotedName, sentenceOf } from '../text';
import { CAUSE_TITLES } from '../wording';

/** What qualifies the run's figures. */
export function caveats({ header, errors, counts, forced, doubts = [] }: RunReport): Section[] {
  const { partial = [] } = header.toolset;
  return [
    {
      id: 'errors',
      title: { text: `${plural(counts.errored, 'trial')} errored`, filter: { status: 'errored' } },
      label: 'Errored trials',
      about: 'No answer could be judged. They are not model failures, and are left out of every rate.',
      items: errors.map(({ cause, count, message }) => ({
        text: [Object.hasOwn(CAUSE_TITLES, cause) ? CAUSE_TITLES[cause] : quotedName(cause), `: ${figure(count)}`],
        details: [sentenceOf(message)],
      })),
    },
    {
      id: 'doubts',
      title: `${plural(doubts.length, 'doubt')} about the scenarios`,
      label: 'Doubts about scenarios',
      items: doubts.map((doubt) => ({ text: sentenceOf(doubt) })),
    },
    {
      id: 'partial',
      title: plural(partial.length, 'partial definition'),
      label: 'Partial definitions',
      about: 'The model saw only what could be read from the source. For exact results, run on the tools’ MCP server.',
      lines: given(partial.length > 0 && namesOf(partial)),
    },
    {
      id: 'forced',
      title: `${plural(forced.length, 'change')} that the provider forced`,
      label: 'Forced changes',
      items: forced.map((change) => ({ text: sentenceOf(change) })),
      limit: 10,
    },
  ];
}

export function guessedSideEffects({ header }: RunReport): Section {
  const guesses = guessedRisks(header);
  return {
    id: 'guessed',
    title: `${plural(guesses.flatMap(({ tools }) => tools).length, 'side effect')} guessed from wording`,
    lines: guesses.map(({ risk, tools }) => [`${risk}: `, namesOf(tools, Infinity), '.']),
    notes: given(guesses.length > 0 && 'To correct one, set it under risks in toolgauge.json.'),
  };
}

export function notRun({ header }: RunReport): Section {
  return {
    id: 'not-run',
    title: 'Not run',
    lines: [...groupBy(header.notRun, ({ reason }) => reason)].map(([reason, same]) => [
      namesOf(same.map(({ probe, variant }) => variant ?? probe)),
      ': ',
      sentenceOf(`${reason}.`),
    ]),
  };
}
