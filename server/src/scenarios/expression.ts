import { InputError } from '../base/errors';
import type { Json, Path } from '../base/json';
import type { Expression } from './scenario';

/** A fault of the scenario file's that shows only when it is used. It is never the model's. */
export class ScenarioFault extends InputError {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

/** Raised by `$error` and `$assert`. In a behaviour it is the tool's answer, and elsewhere a fault like any other. */
export class RaisedError extends ScenarioFault {}

export interface Evaluation {
  /** The time that `$now` and `$millis` give. */
  now: string | undefined;
  bindings?: Record<string, Json | undefined>;
  /** Where the expression is in the scenario file. */
  at: Path;
  /** With `at`, it decides what `$random` and `$shuffle` give. */
  seed?: string;
}

let engine: Promise<typeof import('./jsonata')> | undefined;

/** JSONata loads at the first expression, so that whatever has none does not pay for it. */
export function loadEngine(): NonNullable<typeof engine> {
  return (engine ??= import('./jsonata'));
}

/** The result may share parts with the input, which is left as it was. */
export async function evaluate(expression: Expression, input: Json, evaluation: Evaluation): Promise<Json | undefined> {
  return (await loadEngine()).run(expression, input, evaluation);
}
