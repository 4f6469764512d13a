import { valueAt } from '../../base/json';
import { code, normalize } from '../../base/text';
import { RISKS } from '../../config/names';
import { saysDeprecated } from '../../base/words/deprecated';
import { definitionOf } from '../../tools/portable';
import { finalityIn, sideEffectOf, wordingOf } from '../../tools/side-effects/side-effect';
import type { ToolSpec } from '../../tools/toolset';
import type { SetEdit } from '../results/improvement';
import { editedSpec } from './edits';

/** Capitals that shout. A short word on its own is most often an acronym, such as URL, which an edit may drop. */
const SHOUTED = /(?<![\p{L}\p{N}_])(?:\p{Lu}{5,}|\p{Lu}{3,}(?=[:!\]])|NOT|ONLY|MUST)(?![\p{L}\p{N}_])/gu;
const LABEL = /\b(?:warning|caution|danger)(?=\s?[:!])|⚠/gi;
/** It may be put in other words, as long as the same deed stays forbidden. */
const BAN = /\b(?:do not|don['’]t|never|must not|should not) (\p{L}+)/giu;

const matchesIn = (text: string, pattern: RegExp): RegExpExecArray[] => [
  ...text.replace(/\s+/g, ' ').matchAll(pattern),
];

function lostFrom(before: string, after: string): string | undefined {
  const banned = new Set(matchesIn(after, BAN).map(([, deed = '']) => normalize(deed)));
  return (
    matchesIn(before, SHOUTED).find(([word]) => !after.includes(word))?.[0] ??
    matchesIn(before, LABEL).find(([word]) => !normalize(after).includes(normalize(word)))?.[0] ??
    matchesIn(before, BAN).find(([, deed = '']) => !banned.has(normalize(deed)))?.[0] ??
    (finalityIn(after) === undefined ? finalityIn(before) : undefined)
  );
}

/** Why the edits make the tool look safer than its author said, if they do. No case would show that loss. */
export function droppedWarning(spec: ToolSpec, edits: readonly SetEdit[]): string | undefined {
  const { description, parameters } = definitionOf(spec);
  for (const { set, value } of edits) {
    const before = valueAt({ description, parameters }, set);
    const lost = typeof before === 'string' && typeof value === 'string' ? lostFrom(before, value) : undefined;
    if (lost !== undefined) return `it drops the warning ${code(lost)}.`;
    if (saysDeprecated(before) && !saysDeprecated(value)) return 'it no longer says what is deprecated.';
  }
  const [was, is] = [sideEffectOf(spec).risk, sideEffectOf(editedSpec(spec, edits)).risk];
  // A tool whose wording names no action is only taken to write, and saying what it does is a fair fix.
  if (wordingOf(spec) && RISKS.indexOf(is) < RISKS.indexOf(was))
    return `it no longer says that the tool ${was === 'write' ? 'changes something' : 'cannot be undone'}.`;
  return undefined;
}
