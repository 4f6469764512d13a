import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { entriesIn } from './mcp-server.mjs';
import { makeProject, ROOT } from './project';

const SCRIPT = join(ROOT, 'test/support/callable-server.mjs');

/** A process that has ended but has not been reaped does not count. */
export function isRunning(pid: number) {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}

/** The server of callable-server.mjs, which says how tools are scripted, and what it has logged. */
export function liveServer(tools: unknown[], revision?: string) {
  const folder = makeProject({ 'script.json': { tools, revision }, log: '' });
  const args = [SCRIPT, folder.path('script.json'), folder.path('log')];
  const logged = (key: string) => entriesIn(folder.read('log'), key);
  const starts = (): number[] => logged('started').map(({ started }) => started);
  return {
    /** For `--mcp`. */
    command: [process.execPath, ...args].map((word) => `"${word}"`).join(' '),
    /** For `JobOptions.live`. */
    server: { command: process.execPath, args, env: {}, cwd: folder.path('.') },
    /** Serves it on HTTP until the test ends, and gives its URL. */
    async listen() {
      const child = spawn(process.execPath, [...args, 'http']);
      onTestFinished(() => void child.kill());
      return String((await once(child.stdout, 'data'))[0]).trim();
    },
    logged,
    calls: () => logged('tool'),
    starts,
    running: () => starts().filter(isRunning),
  };
}
