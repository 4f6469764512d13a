import type { Json } from '../base/json';
import { code, listOf } from '../base/text';
import type { Problem, Verdict } from '../score/verdict';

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
    return 'The official checker compares text loosely, and overlooks differences such as spaces and punctuation.';
  return 'The official checker does not compare this value.';
}

/** Why the official checker fails a reply in which we find nothing wrong. */
export function quirkNote(official: string, own: Verdict & { byWords?: boolean; docsDisagree?: boolean }): string {
  if (own.byWords) return 'No call was made, which is right, but the official checker also asks for certain words.';
  if (own.docsDisagree) return "The reply gives the official answer, which the suite's own docs rule out.";
  if (own.unasked) return `unasked ${listOf(own.unasked.map(({ parameter }) => code(parameter.slice(1))))}`;
  return 'quirk' + official;
}
