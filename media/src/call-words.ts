import { fromPointer } from '../../server/src/base/json';
import type { TrialRecord } from '../../server/src/eval/results/record';

const VARIANTS = new Map([
  ['reorder-tools', 'The tools were offered in another order.'],
  ['reorder-parameters', 'The parameters were listed in another order.'],
  ['noise', 'White space and neutral filler were added to the descriptions.'],
  ['paraphrase', 'The descriptions were reworded.'],
  ['removed', 'The tools that could answer were taken away, so no call is right.'],
  ['retry', 'An invalid call was answered with its error, and the model could try again.'],
  ['router', 'A router chose the tools to offer, by the words of the request.'],
  ['strict', 'The tools were offered in strict mode.'],
  ['precheck', 'The model was first asked whether a tool is needed.'],
  ['prefixed', 'The model saw each name with a host’s prefix. The real names are shown here.'],
  ['cut', 'Long descriptions and instructions were cut where a host cuts them.'],
  ['search', 'The model had only the names until it searched. Its searches are left out here.'],
]);

/** How a trial differs from its case as written. */
export function explainVariant({ probe, variant, entry }: TrialRecord): string | undefined {
  if (variant === null) return undefined;
  if (entry) return `The tools and the reply format were given in the configuration \`${variant}\`.`;
  if (probe === 'scale') return variant === 'all' ? 'All tools were offered.' : 'Only some of the tools were offered.';
  if (probe !== 'prompt') return VARIANTS.get(variant);
  const [definitions = '', reply = ''] = variant.split('-');
  return `The tools were written into the prompt as \`${definitions}\`, and calls were asked for as \`${reply}\`.`;
}

export function probeLabel({ probe, variant, repeat, entry }: TrialRecord): string {
  return [entry?.category ?? probe, entry?.language, variant, repeat > 0 && `repeat ${repeat + 1}`]
    .filter(Boolean)
    .join(' · ');
}

export function parameterLabel(pointer: string): string {
  return fromPointer(pointer).join('.');
}
