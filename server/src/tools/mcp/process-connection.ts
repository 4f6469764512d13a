import { spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import {
  deserializeMessage,
  SdkError,
  SdkErrorCode,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import spawn from 'cross-spawn';
import { ifPossible, messageOf } from '../../base/errors';
import { code } from '../../base/text';
import { ByteBudget, ServerFault, type Fail, type ServerConnection } from './connection';
import { withoutModelKeys } from './secrets';
import type { CommandServer } from './server';
import { startWatchdog, type Watchdog } from './watchdog';

/** How long a server has to end, after the end of its input and again after each signal. */
const GRACE_MS = 500;
const KEPT_CHARACTERS = 64 * 1024;
const IS_WINDOWS = process.platform === 'win32';
const FATAL_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGINT'] as const;

/** Each kills a server that is running. Being detached, none would end with us of itself. */
const killers = new Set<() => void>();

function killAll(): void {
  for (const kill of killers) kill();
}

/** A signal that nothing else handles ends this process without an `exit` event. */
function dieOf(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  killAll();
  process.off(signal, dieOf);
  process.kill(process.pid, IS_WINDOWS ? 'SIGTERM' : signal);
}

function killAtExit(kill: () => void): void {
  if (killers.size === 0) {
    process.on('exit', killAll);
    // First in line, so that a listener that runs only once is still counted.
    for (const signal of FATAL_SIGNALS) process.prependListener(signal, dieOf);
  }
  killers.add(kill);
}

function spareAtExit(kill: () => void): void {
  killers.delete(kill);
  if (killers.size > 0) return;
  process.off('exit', killAll);
  for (const signal of FATAL_SIGNALS) process.off(signal, dieOf);
}

/**
 * A server on stdio. The client's own stdio transport ends only the process that it started, which under npx or uv is
 * not the server, and it tells neither the exit code nor what else was printed.
 */
export class ProcessConnection implements ServerConnection, Transport {
  readonly transport: Transport = this;
  readonly budget = new ByteBudget((fault) => this.fail(fault));
  readonly silenceAdvice = 'Check that the command starts an MCP server on stdio, and that it waits for nothing else.';
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];

  private child?: ChildProcessWithoutNullStreams;
  private watchdog?: Watchdog;
  private closed?: Promise<unknown>;
  private ending?: Promise<void>;
  /** How the process ended, if it did so unasked. */
  private exit?: string;
  private errorText = '';
  private strayText = '';

  constructor(
    private readonly server: CommandServer,
    private readonly env: NodeJS.ProcessEnv,
    private readonly fail: Fail,
  ) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.server;
    if (!existsSync(cwd)) throw new ServerFault(`cannot start: there is no folder ${cwd}. Check its \`cwd\`.`);
    try {
      // Detached, it leads a process group, so that one signal reaches all of its children.
      const options = { cwd, env: { ...withoutModelKeys(this.env), ...env }, detached: !IS_WINDOWS, windowsHide: true };
      if (!IS_WINDOWS) this.watchdog = startWatchdog();
      const child = spawn(command, args, options);
      if (child.pid !== undefined) this.watchdog?.guard(child.pid);
      this.watch(child);
      await once(child, 'spawn');
    } catch (error) {
      this.watchdog?.dismiss();
      throw this.startFault(error);
    }
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return this.end();
  }

  end(): Promise<void> {
    return (this.ending ??= this.endProcesses());
  }

  explain(error: unknown, tool?: string): string | undefined {
    if (this.exit && tool !== undefined) return `${this.exit} before it answered a call of ${code(tool)}.`;
    const isCutOff = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed;
    return this.exit && isCutOff
      ? `${this.exit} before it listed its tools. Check that the command starts an MCP server on stdio.`
      : undefined;
  }

  output(): [string, string][] {
    return [
      ['Its stdout had text that is not MCP:', this.strayText],
      ['Its stderr ended with:', this.errorText],
    ];
  }

  private watch(child: ChildProcessWithoutNullStreams): void {
    this.child = child;
    this.closed = new Promise((resolve) => child.once('close', resolve));
    killAtExit(this.kill);
    // On Windows a missing command shows only after the start.
    child.on('error', (error) => this.fail(this.startFault(error)));
    child.once('exit', (exitCode, signal) => {
      if (!this.ending) this.exit = signal ? `was ended by ${signal}` : `exited with code ${String(exitCode)}`;
      void this.end();
    });
    // A broken pipe means that the server has gone, and its exit says more.
    child.stdin.on('error', () => undefined);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.errorText = tailOf(this.errorText + text);
    });
    child.stdout.on('data', (chunk: Buffer) => {
      if (!this.budget.admits(chunk.length)) child.stdout.destroy();
    });
    createInterface({ input: child.stdout }).on('line', (line) => {
      const message = messageIn(line);
      if (message) this.onmessage?.(message);
      else this.strayText = tailOf(`${this.strayText}${line}\n`);
    });
  }

  private startFault(error: unknown): ServerFault {
    const command = code(this.server.command);
    switch ((error as NodeJS.ErrnoException).code) {
      case 'ENOENT':
        return new ServerFault(
          `cannot start: ${command} was not found. Install it, or give its full path. No shell reads the command.`,
        );
      case 'EACCES':
        return new ServerFault(`cannot start: ${command} is not executable. Put its interpreter before it.`);
      default:
        return new ServerFault(`cannot start: ${messageOf(error)}`);
    }
  }

  private async endProcesses(): Promise<void> {
    const { child, closed } = this;
    if (child?.pid !== undefined) {
      const hasClosed = (): Promise<unknown> => Promise.race([closed, delay(GRACE_MS, undefined, { ref: false })]);
      // Windows finds the children through their parent, so that must still be there.
      if (IS_WINDOWS) this.kill();
      child.stdin.end();
      await hasClosed();
      this.signal('SIGTERM');
      await hasClosed();
      this.kill();
      await hasClosed();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    }
    this.watchdog?.dismiss();
    spareAtExit(this.kill);
    this.onclose?.();
  }

  private readonly kill = (): void => this.signal('SIGKILL');

  private signal(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.child ?? {};
    if (pid === undefined) return;
    if (IS_WINDOWS) {
      if ((exitCode ?? signalCode) === null)
        spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
      return;
    }
    // The whole group may have ended.
    ifPossible(() => process.kill(-pid, signal));
  }
}

/** Starts at a whole word, since the rest of a secret would not be recognised. */
function tailOf(text: string): string {
  return text.length > 2 * KEPT_CHARACTERS ? text.slice(-KEPT_CHARACTERS).replace(/^\S+/, '') : text;
}

function messageIn(line: string): JSONRPCMessage | undefined {
  return line.includes('jsonrpc') ? ifPossible(() => deserializeMessage(line)) : undefined;
}
