import { spawn } from 'node:child_process';

/** Our end of its input closes when we end, however that happens. */
const SCRIPT = 'read group || exit; read never; kill -s KILL -- "-$group"';

export interface Watchdog {
  guard(group: number): void;
  dismiss(): void;
}

/** A process that kills a process group if ours ends first, as under SIGKILL, when no code of ours runs. POSIX only. */
export function startWatchdog(): Watchdog {
  // Detached, it survives a signal to our whole group.
  const shell = spawn('/bin/sh', ['-c', SCRIPT], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // A system without a shell can still list a server's tools.
  for (const each of [shell, shell.stdin]) each.on('error', () => undefined);
  return {
    guard: (group) => void shell.stdin.write(`${group}\n`),
    dismiss: () => void shell.kill('SIGKILL'),
  };
}
