import { CommanderError } from 'commander';
import { InputError, messageOf } from '../base/errors';
import { ModelFault } from '../models/fault';
import { EXIT, tell } from './output';
import { createProgram } from './program';

/** A fault in how the model was named or reached is the user's input; any other leaves the work incomplete. */
const SETUP_FAULTS = ['auth', 'unreachable', 'unknown-model', 'rejected-definition', 'no-tool-calling'];

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  if (error instanceof Error && error.name === 'AbortError') {
    tell('Interrupted.');
    return EXIT.incomplete;
  }
  const isExpected = error instanceof InputError || error instanceof ModelFault;
  tell(isExpected ? error.message : `Toolgauge failed, which is a bug: ${messageOf(error)}`);
  return error instanceof InputError || (error instanceof ModelFault && SETUP_FAULTS.includes(error.cause))
    ? EXIT.usage
    : EXIT.incomplete;
}

/** Runs the command in `process.argv`, and sets the exit code. */
export async function runCommandLine(): Promise<void> {
  try {
    await createProgram().parseAsync();
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
