import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A token command that counts its runs. `script` sees the count as `run`, and by default prints a token that holds it. */
export function tokenCommand(script = 'console.log(`made-up-token-${run}`)') {
  const folder = mkdtempSync(join(tmpdir(), 'token command-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [file, log] = [join(folder, 'token.cjs'), join(folder, 'runs')];
  const counting = `const fs = require('fs'), log = ${JSON.stringify(log)};
    fs.appendFileSync(log, process.pid + '\\n');
    const run = fs.readFileSync(log, 'utf8').split('\\n').length - 1;`;
  writeFileSync(file, `${counting}\n${script}`);
  const pids = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean).map(Number) : []);
  return { command: `"${process.execPath}" "${file}"`, pids, runs: () => pids().length };
}
