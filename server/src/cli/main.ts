#!/usr/bin/env node
import { plainCause } from '../base/files';
import { runCommandLine } from './command-line';
import { EXIT, tell } from './output';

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

await runCommandLine();
