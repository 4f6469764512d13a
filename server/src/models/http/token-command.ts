import spawn from 'cross-spawn';
import splitCommand from 'string-argv';
import { member, tryParseJson } from '../../base/json';
import { code } from '../../base/text';
import type { TokenCommand } from '../endpoint';
import { ModelFault } from '../fault';

const TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 64 * 1024;
/** A token must outlast the way to the server, whose clock may be ahead. */
const MARGIN_MS = 120_000;
/** How long a token is kept that does not say when it expires. The command may have had it in a cache of its own. */
const UNKNOWN_LIFE_MS = 300_000;

/** The tokens of one command, for one user of them. */
export interface Tokens {
  /** The token to send now, which is newer than `refused`, if that is given. Rejects with a `ModelFault`. */
  get(signal: AbortSignal, refused?: Token): Promise<Token>;
  close(): void;
}

export interface Token {
  value: string;
  renewAt: number;
}

interface Shared {
  users: number;
  ended: AbortController;
  latest?: Token;
  running?: Promise<Token>;
}

/** By command, so that the models of a job, and their requests, wait for one run of it. */
const inUse = new Map<string, Shared>();

/** Nothing runs before `get`. The token is forgotten, and the command ended, when its last user closes. */
export function openTokens(source: TokenCommand): Tokens {
  const { command } = source;
  const shared = inUse.get(command) ?? { users: 0, ended: new AbortController() };
  inUse.set(command, shared);
  shared.users++;
  return {
    async get(signal, refused) {
      signal.throwIfAborted();
      const { latest, running } = shared;
      if (!running && latest && latest !== refused && Date.now() < latest.renewAt) return latest;
      shared.running ??= printedBy(source, shared.ended.signal)
        .then((value) => (shared.latest = { value, renewAt: Date.now() + keepingTime(value) }))
        .finally(() => (shared.running = undefined));
      return untilAborted(shared.running, signal);
    },
    close() {
      if (--shared.users > 0) return;
      inUse.delete(command);
      shared.ended.abort();
    },
  };
}

/** No fault quotes the command's output or arguments, since either may hold a secret. */
function printedBy({ command, env, cwd }: TokenCommand, ended: AbortSignal): Promise<string> {
  const [program = '', ...args] = splitCommand(command);
  const fault = (what: string): ModelFault => new ModelFault('auth', `The token command ${code(program)} ${what}`);
  if (!program) return Promise.reject(fault('names no program.'));
  const child = spawn(program, args, { env, cwd, stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true });
  let timer: NodeJS.Timeout;
  let onEnded: () => void;
  return new Promise<string>((resolve, reject) => {
    const fail = (what: string): void => reject(fault(what));
    timer = setTimeout(
      fail,
      TIMEOUT_MS,
      `did not finish in ${TIMEOUT_MS / 1000} seconds. It cannot ask questions here, so sign in first, in a terminal.`,
    );
    ended.addEventListener('abort', (onEnded = () => fail('was stopped.')));
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > MAX_OUTPUT_BYTES) fail(`printed more than ${MAX_OUTPUT_BYTES / 1024} KB, which is no token.`);
    });
    child.on('error', (error: NodeJS.ErrnoException) =>
      fail(`cannot be started (${error.code ?? error.name}). It runs without a shell: check its name and PATH.`),
    );
    child.on('close', (status, signal) => {
      const token = output.trim();
      if (status !== 0)
        fail(`failed (${signal ?? `exit code ${status}`}). Run it in a terminal to see why: you may have to sign in.`);
      else if (/^[\w.~+/=:|!*$@-]+$/.test(token)) resolve(token);
      else
        fail(
          `printed ${token ? 'more than a token' : 'nothing'}. It must print the token alone, with no quotes or JSON.`,
        );
    });
  }).finally(() => {
    clearTimeout(timer);
    ended.removeEventListener('abort', onEnded);
    child.stdout.destroy();
    child.kill('SIGKILL');
  });
}

/** A JSON Web Token, such as Entra ID's, says when it expires. Google's tokens do not. */
function keepingTime(token: string): number {
  const claims = tryParseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  const expiry = member(claims, 'exp');
  const left = typeof expiry === 'number' ? expiry * 1000 - Date.now() : 0;
  return left > 0 ? Math.max(left - MARGIN_MS, left / 2) : UNKNOWN_LIFE_MS;
}

/** One request may give up while others still wait. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
