import { InputError } from '../../base/errors';
import type { Json, Path } from '../../base/json';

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
