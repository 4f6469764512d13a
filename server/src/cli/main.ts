#!/usr/bin/env node
import { CommanderError } from 'commander';
import { InputError, messageOf } from '../base/errors';
import { plainCause } from '../base/files';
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

let hasLostOutput = false;
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early, and a terminal may hang up.
    if (hasLostOutput || error.code === 'EPIPE' || (error.code === 'EIO' && stream.isTTY)) return;
    hasLostOutput = true;
    if (stream === process.stdout) tell(`Cannot write the output: ${plainCause(error)}.`);
  });
}
process.on('exit', () => {
  if (hasLostOutput) process.exitCode = EXIT.usage;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
