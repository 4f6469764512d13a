import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { runInProcess } from './in-process';
import { startScriptedServer } from './scripted-server';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.mjs');
/** Optimising the WebAssembly of the HTTP and code parsers takes longer than a test's process lives. */
export const NODE_FLAGS = ['--liftoff-only'];

let isInProcess = false;

/** For the rest of the test file, `cli` runs its command in this process, which is far quicker. `start` still spawns. */
export function runCommandsInProcess() {
  isInProcess = true;
}

const withJson = <Result extends { stdout: string }>(result: Result) => ({
  ...result,
  json: () => JSON.parse(result.stdout),
});

/** A folder with these files, removed when the test ends. Values that are not text or bytes are written as JSON. */
export function makeProject(files: Record<string, unknown> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'toolgauge ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const path = (name: string) => join(root, name);
  const write = (name: string, content: unknown) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(
      path(name),
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  const start = (args: string[], env = {}) => {
    const child = spawn(process.execPath, [...NODE_FLAGS, CLI, ...args], {
      cwd: root,
      env: { ...process.env, ...env },
    });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
      ([stdout, stderr, [code]]) => withJson({ stdout, stderr, code }),
    );
    return { child, ended };
  };
  return {
    root,
    path,
    write,
    read: (name: string) => readFileSync(path(name), 'utf8'),
    start,
    cli: (...args: string[]) => (isInProcess ? runInProcess(root, args).then(withJson) : start(args).ended),
  };
}

/** A scripted server that ends with the test, and the flags that reach it. */
export async function serveModel(...args: Parameters<typeof startScriptedServer>) {
  const server = await startScriptedServer(...args);
  onTestFinished(server.close);
  return { ...server, flags: ['--model', 'openai:scripted', '--base-url', server.url] };
}
