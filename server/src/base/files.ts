import { randomBytes } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, messageOf } from './errors';

const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 32 * MEGABYTE;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'part of the path is a file, not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the folder is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file may grow no larger',
};

/** The nearest folder of a path that exists, if nothing can be made in it. */
function readOnlyFolderOf(path: string): string | undefined {
  let folder = dirname(resolve(path));
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
    return undefined;
  } catch {
    return folder;
  }
}

function causeOf(error: unknown, verb: 'read' | 'write', path: string): string {
  const { code = '' } = error as NodeJS.ErrnoException;
  // Node reports a folder that it could not make on a read-only disk as missing.
  const folder = verb === 'write' && ['ENOENT', 'EACCES', 'EROFS'].includes(code) && readOnlyFolderOf(path);
  return folder ? `the folder ${displayPath(folder)} is read-only` : plainCause(error);
}

/** Why a call of the system failed, in the user's words. */
export function plainCause(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

/** Runs a file operation, and turns its failure into a message that names the file and the cause. */
export function withFile<T>(verb: 'read' | 'write', path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot ${verb} ${displayPath(path)}: ${causeOf(error, verb, path)}.`);
  }
}

/** A pipe, socket or device, on which a read or a write may never end. */
export function isSpecial(stats: Stats | undefined): boolean {
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

function isOnCommandLine(path: string): boolean {
  return process.argv.slice(2).some((word) => resolve(word.replace(/^--[\w-]+=/, '')) === resolve(path));
}

/** Refuses a pipe or a device, unless the user named it. */
export function statToRead(path: string): Stats {
  const stats = statSync(path);
  if (isSpecial(stats) && !isOnCommandLine(path))
    throw new InputError(`Cannot read ${displayPath(path)}: it is a pipe or a device, not a file.`);
  return stats;
}

export function readBytes(path: string, maxBytes: number): Buffer {
  return withFile('read', path, () => {
    if (statToRead(path).size > maxBytes) {
      throw new InputError(`Cannot read ${displayPath(path)}: it is over the limit of ${maxBytes / MEGABYTE} MB.`);
    }
    return readFileSync(path);
  });
}

/** UTF-8, or UTF-16 with a byte order mark. What is not valid becomes U+FFFD. */
export function decodeLoosely(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The bytes of a text, in the encoding of `model` and with its byte order mark. */
function encodeLike(model: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(model);
  const bytes = Buffer.from(encoding ? `\uFEFF${text}` : text, encoding?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** Refuses a file whose text would not give its bytes back, since it would be misread, and damaged by a write. */
export function readText(path: string, maxBytes = MAX_FILE_BYTES): string {
  const bytes = readBytes(path, maxBytes);
  const text = withFile('read', path, () => decodeLoosely(bytes));
  const isLossy = text.includes('\uFFFD') && !encodeLike(bytes, text).equals(bytes);
  if (!isLossy && !text.slice(0, 2).includes('\0')) return text;
  const line = isLossy ? text.slice(0, text.indexOf('\uFFFD')).split('\n').length : 1;
  throw encodingError(path, line);
}

export function encodingError(path: string, line: number): InputError {
  return new InputError(
    `Cannot read ${displayPath(path)}: line ${line} is not UTF-8, or UTF-16 with a byte order mark. Save it as UTF-8.`,
  );
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export function portablePath(root: string, path: string): string {
  return isOnDisk(path) ? relative(root, path).replaceAll(sep, '/') : path;
}

/** The short form of a path below the working folder, and any other as it is. */
export function displayPath(path: string): string {
  return isAbsolute(path) && isInside(process.cwd(), path) ? portablePath(process.cwd(), path) || '.' : path;
}

/** Replaces a file in one step, so that a crash leaves the old text or the new. Its mode and encoding stay. */
export function replaceText(path: string, text: string): void {
  withFile('write', path, () => {
    const existing = existsSync(path) ? realpathSync(path) : undefined;
    if (existing) accessSync(existing, constants.W_OK);
    const mode = existing === undefined ? undefined : statSync(existing).mode;
    const temporary = `${existing ?? path}.${randomBytes(6).toString('hex')}.tmp`;
    try {
      writeFileSync(temporary, existing ? encodeLike(readFileSync(existing), text) : text, { flag: 'wx', mode });
      // The umask has taken bits from the mode. A disk that has no modes may refuse to set one.
      if (mode !== undefined && statSync(temporary).mode !== mode) chmodSync(temporary, mode);
      renameSync(temporary, existing ?? path);
    } finally {
      rmSync(temporary, { force: true });
    }
  });
}

/** False for a document that goes by its URI. */
export function isOnDisk(path: string): boolean {
  return !/^[a-z][a-z\d+.-]+:/i.test(path);
}
