import { hash } from 'node:crypto';
import { appendFileSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ifPossible } from '../../base/errors';
import { getOrInsert, memoize } from '../../base/collections';
import { confined } from '../../base/confine';
import { isSpecial } from '../../base/files';
import type { ModelRequest, Reply } from '../../models/model';
import { SEAL_LENGTH, sealerFor } from './cache-seal';
import { makeStateFolder, stateFolder } from './state-folder';

/**
 * `refresh` asks the model afresh, and keeps its replies in place of the older ones. `since` does so only for those
 * from before that time, so that a fresh run which stopped early can be finished.
 */
type CacheMode = 'use' | 'refresh' | 'off' | { since: number };

export interface Timed {
  reply: Reply;
  latencyMs: number;
  cached?: true;
  /** An earlier command got this reply, so the model may have changed since. */
  reused?: boolean;
}

/** Changes with the shape of a reply, the way a request is written or what counts as a reply, so that no older entry is found. */
const CACHE_VERSION = 3;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_SHELF_BYTES = 200 * 1024 * 1024;
const DIGEST_LENGTH = 32;

const digest = (text: string): string => hash('sha256', text).slice(0, DIGEST_LENGTH);

/**
 * One model's replies, in a file (a shelf) for each list of tools. A line is the request's digest, a seal
 * and the reply. Lines are only appended, so runs can share a shelf, and a torn, altered or foreign line is a miss.
 * The cache only saves requests, so no trouble with its files may stop a run.
 */
export class ReplyCache {
  private readonly shelves = new Map<string, Map<string, string>>();
  private readonly shelfName = memoize((tools: ModelRequest['tools']) =>
    digest(JSON.stringify([CACHE_VERSION, this.fingerprint, tools])),
  );
  private readonly underWay = new Map<string, Promise<unknown>>();
  private readonly askedNow = new Set<string>();
  private readonly seal: (text: string) => string;
  private folder?: string;
  /** The file that each shelf's path led to when it was found to be in the cache. */
  private readonly checked = new Map<string, string>();

  constructor(
    private readonly root: string,
    private readonly fingerprint: string,
    private readonly mode: Exclude<CacheMode, 'off'>,
  ) {
    this.seal = sealerFor(root);
  }

  has(request: ModelRequest, repeat: number): boolean {
    return this.get(request, keyOf(request, repeat)) !== undefined;
  }

  /** The kept reply, or else what `send` gives. Equal requests that are under way together are sent once. */
  async answer<Fault extends Error>(
    request: ModelRequest,
    repeat: number,
    send: () => Promise<Timed | Fault>,
  ): Promise<Timed | Fault> {
    const key = keyOf(request, repeat);
    const id = this.shelfName(request.tools) + key;
    // Waiting a turn also keeps a run of hits from shutting out Ctrl+C and the editor's other requests.
    await nextTurn();
    await this.underWay.get(id);
    const kept = this.get(request, key);
    if (kept) return { ...kept, cached: true, reused: !this.askedNow.has(id) };

    this.askedNow.add(id);
    const sending = send().then((answer) => {
      if (!(answer instanceof Error)) this.set(request, key, answer);
      return answer;
    });
    this.underWay.set(id, sending);
    return sending.finally(() => this.underWay.delete(id));
  }

  private get(request: ModelRequest, key: string): Timed | undefined {
    const text = this.sealedText(request, key);
    if (text === undefined) return undefined;
    const { at = 0, ...timed } = JSON.parse(text) as Timed & { at?: number };
    return typeof this.mode === 'object' && at < this.mode.since ? undefined : timed;
  }

  private sealedText(request: ModelRequest, key: string): string | undefined {
    const entry = this.shelfOf(request).get(key);
    const text = entry?.slice(SEAL_LENGTH) ?? '';
    return entry?.startsWith(this.sealOf(request, key, text)) ? text : undefined;
  }

  /** It covers the request too, so that a true reply cannot be moved under another. */
  private sealOf({ tools }: ModelRequest, key: string, text: string): string {
    return this.seal(this.shelfName(tools) + key + text);
  }

  private set(request: ModelRequest, key: string, timed: Timed): void {
    const text = JSON.stringify({ ...timed, at: Date.now() });
    const entry = this.sealOf(request, key, text) + text;
    this.shelfOf(request).set(key, entry);
    ifPossible(() => {
      const path = this.pathOf(this.shelfName(request.tools));
      this.folder ??= sweep(makeStateFolder(this.root, 'cache'));
      if (path) appendFileSync(path, `\n${key}${entry}`);
    });
  }

  /** A link may not leave the cache: a reply appended to a script of the project could come to be run. */
  private pathOf(shelf: string): string | undefined {
    const folder = stateFolder(this.root, 'cache');
    const path = resolve(this.root, folder, shelf);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const file = stats?.isFile() && `${stats.dev} ${stats.ino} ${stats.birthtimeMs}`;
    if (file && this.checked.get(shelf) === file) return path;
    confined(confined(this.root, folder), shelf);
    if (file) this.checked.set(shelf, file);
    return isSpecial(statSync(path, { throwIfNoEntry: false })) ? undefined : path;
  }

  private shelfOf({ tools }: ModelRequest): Map<string, string> {
    const name = this.shelfName(tools);
    return getOrInsert(this.shelves, name, () => {
      const path = this.mode !== 'refresh' && ifPossible(() => this.pathOf(name));
      const text = path && ifPossible(() => !isStale(path) && readFileSync(path, 'utf8'));
      const lines = text ? text.split('\n') : [];
      return new Map(lines.map((line) => [line.slice(0, DIGEST_LENGTH), line.slice(DIGEST_LENGTH)]));
    });
  }
}

function keyOf({ tools, ...rest }: ModelRequest, repeat: number): string {
  return digest(JSON.stringify([repeat, rest]));
}

function isStale(shelf: string): boolean {
  const { mtimeMs, size } = statSync(shelf);
  return Date.now() - mtimeMs > KEPT_MS || size > MAX_SHELF_BYTES;
}

function sweep(folder: string): string {
  const shelves = readdirSync(folder).filter((name) => /^[\da-f]{32}$/.test(name));
  for (const shelf of shelves.map((name) => join(folder, name))) ifPossible(() => isStale(shelf) && rmSync(shelf));
  return folder;
}
