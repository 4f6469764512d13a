import { truncate } from '../../../server/src/base/text';
import type { RouteStep } from '../../../server/src/eval/results/record-parts';

const MAX_TEXT = 400;

/** A line for each step. A lone reply without words has none, since the diff shows it whole. */
export function routeLines(steps: readonly RouteStep[]): string[] {
  if (steps.every(({ type, reply }) => type === 'call' && reply === 0)) return [];
  const short = (text: string): string => truncate(text.trim(), MAX_TEXT);
  return steps.map((step) => {
    if (step.type !== 'call') return `The ${step.type === 'words' ? 'model' : 'user'} said: ${short(step.text)}`;
    const result = step.result === undefined ? '' : ` → ${short(step.result)}`;
    const mark = step.problems.length > 0 ? ' (at fault)' : '';
    return `The model ${step.isLookup ? 'looked up' : 'called'}${mark}: ${step.tool}(${short(step.arguments)})${result}`;
  });
}
