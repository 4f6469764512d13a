import type { Json } from '../../base/json';
import type { Problem } from '../verdicts/verdict';
import type { Question } from './suite';

/** Why the official checker passes a reply in which we find `problem`. */
export function leniencyNote({ kind, call, actual }: Problem): string {
  switch (kind) {
    case 'unwanted-call':
      return call === undefined
        ? 'The official checker takes a call that it cannot decode for no call.'
        : 'The official checker looks only for certain words, whatever is called.';
    case 'unknown-tool':
    case 'wrong-tool':
      return 'The official checker does not hold this call to the name of a tool.';
    case 'wrong-value':
      return valueLeniency(actual);
    default:
      return 'The official checker does not hold this call to its schema.';
  }
}

function valueLeniency(actual: Json | undefined): string {
  if (actual === undefined) return 'The official checker does not notice that this argument was left out.';
  if (typeof actual === 'string')
    return 'The official checker compares text loosely, and overlooks this difference, which may be harmless.';
  return 'The official checker compares this value loosely, or not at all.';
}

const ALLOWANCES = {
  words: 'No call was made, which is right, but the reply lacks the words that the official checker looks for.',
  default: 'The official checker tells leaving an argument out from sending its default.',
  docs: "The suite's docs and its answer disagree, and the official checker holds the reply to both.",
  source:
    'The source text spells the right value, and the official checker reads it otherwise: it wants `L` on a `long`, keeps some quotes, and knows few forms of a list or a map.',
};

export type Allowance = keyof typeof ALLOWANCES;

/** Why the official checker fails a reply in which we find nothing wrong. */
export function quirkNote(official: string, { answers, entry }: Question, allowance: Allowance | undefined): string {
  if (/decoder|output_format|:wrong_count$/.test(official))
    return 'The calls are right, and the official decoder cannot read the way in which they are written.';
  const flaw = answers?.[0].find((call) => call.flaw)?.flaw;
  if (flaw) return flaw;
  if (official.startsWith('type_error') && allowance !== 'source')
    return 'The official checker tells `5` from `5.0`, and a list from a tuple.';
  if (allowance) return ALLOWANCES[allowance];
  if (/function_mismatch|func(tion)?_name/.test(official))
    return 'The right tool was called, and the official checker takes its name for another.';
  if (/_param$|_args$/.test(official)) return ALLOWANCES.docs;
  if (official.endsWith('cannot_find_match'))
    return 'The official checker tells `5` from `5.0`, and never undoes the first pairing of calls that it finds.';
  return entry.dialogue
    ? 'The official checker deletes the white space in the reply, and then compares nested values as they are written.'
    : 'The official checker compares some values as they are written: `5` and `5.0` differ, as do case and spacing.';
}
