import type { Json } from '../../base/json';
import type { Evaluation } from './fault';
import type { Expression } from './scenario';

let engine: Promise<typeof import('./jsonata')> | undefined;

/** JSONata loads at the first expression, so that whatever has none does not pay for it. */
export function loadJsonata(): NonNullable<typeof engine> {
  return (engine ??= import('./jsonata'));
}

/** The result may share parts with the input, which is left as it was. */
export async function evaluate(expression: Expression, input: Json, evaluation: Evaluation): Promise<Json | undefined> {
  return (await loadJsonata()).runExpression(expression, input, evaluation);
}
