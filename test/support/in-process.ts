import { vi } from 'vitest';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let last: Promise<unknown> = Promise.resolve();

/** Runs a command in this process. There is one working folder and one stdout, so commands take turns. */
export function runInProcess(cwd: string, args: string[]) {
  const result = last.then(() => run(cwd, args));
  last = result.catch(() => {});
  return result;
}

async function run(cwd: string, args: string[]) {
  const before = { cwd: process.cwd(), argv: process.argv };
  const listeners = SIGNALS.flatMap((signal) => process.listeners(signal));
  const output = { stdout: '', stderr: '' };
  const writes = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  try {
    process.chdir(cwd);
    process.argv = [process.execPath, 'toolgauge', ...args];
    const { runCommandLine } = await import('../../server/src/cli/command-line');
    await runCommandLine();
    return { ...output, code: process.exitCode ?? 0 };
  } finally {
    process.chdir(before.cwd);
    process.argv = before.argv;
    process.exitCode = undefined;
    for (const write of writes) write.mockRestore();
    for (const signal of SIGNALS)
      for (const listener of process.listeners(signal))
        if (!listeners.includes(listener)) process.off(signal, listener);
  }
}
