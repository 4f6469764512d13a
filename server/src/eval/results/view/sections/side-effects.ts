import { guessedRisks } from '../../guessed';
import type { RunReport } from '../../run-report';
import { namesOf, type Section } from '../section';

export function guessedSideEffects({ header }: RunReport): Section | [] {
  const guesses = guessedRisks(header);
  if (guesses.length === 0) return [];
  return {
    title: 'Side effects guessed from wording',
    lines: guesses.map(({ risk, tools }) => [`${risk}: `, namesOf(tools, Infinity), '.']),
    notes: ['To correct one, set it under risks in toolgauge.json.'],
  };
}
