import { execFile } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const CACHE = join(tmpdir(), 'toolgauge-python-servers');

export const GIT_PACKAGES = ['mcp-server-git==2026.10.19', 'mcp==2.4.1'];

export async function run(command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { maxBuffer: 1e8 })).stdout;
}

/** Gives the folder of an environment with these packages. */
export async function install(packages: string[]): Promise<string> {
  const folder = join(CACHE, packages.join('+').replaceAll('==', '-'));
  const done = join(folder, 'installed');
  if (existsSync(done)) return folder;
  rmSync(folder, { recursive: true, force: true });
  // pip would take minutes over what uv installs in seconds.
  const uv = join(CACHE, 'uv/bin/uv');
  if (!existsSync(uv)) await run('python3', '-m', 'pip', 'install', '--target', join(CACHE, 'uv'), 'uv==0.13.15');
  await run('python3', '-m', 'venv', '--without-pip', folder);
  await run(uv, 'pip', 'install', '--python', folder, ...packages);
  writeFileSync(done, '');
  return folder;
}
