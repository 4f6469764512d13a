import { figure, plural } from '../../base/text';
import { printable } from '../../report/terminal';
import type { CrossValidation } from '../../eval/runner/disputes';
import { EXIT, print, tell } from '../output';

/** Prints the result, and gives the exit code that it calls for. */
export function showDisputes({ checked, disputed, unanswered }: CrossValidation, noun: 'case' | 'scenario'): number {
  print(`Cross-validated ${plural(checked, `drafted ${noun}`)}: ${figure(disputed.length)} marked as disputed.`);
  for (const id of disputed) print(`  ${printable(id)}`);
  if (unanswered === 0) return EXIT.ok;
  tell(`${plural(unanswered, noun)} could not be cross-validated, since a model gave no answer.`);
  return EXIT.incomplete;
}
