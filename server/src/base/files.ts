import { randomBytes } from 'node:crypto';
import {
  accessSync,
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
import { isAbsolute, relative, resolve, sep } from 'node:path';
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
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
};

/** Runs a file operation, and turns its failure into a message that names the file and the cause. */
export function withFile<T>(verb: 'read' | 'write', path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new InputError(`Cannot ${verb} ${displayPath(path)}: ${cause}.`);
  }
}

/** A pipe, socket or device, on which a read or a write may never end. */
export function isSpecial(stats: Stats | undefined): boolean {
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

function isOnCommandLine(path: string): boolean {
  return process.argv.slice(2).some((word) => resolve(word.replace(/^--[\w-]+=/, '')) === resolve(path));
}

export function readBytes(path: string, maxBytes: number): Buffer {
  return withFile('read', path, () => {
    const stats = statSync(path);
    if (isSpecial(stats) && !isOnCommandLine(path))
      throw new InputError(`Cannot read ${displayPath(path)}: it is a pipe or a device, not a file.`);
    if (stats.size > maxBytes) {
      throw new InputError(`Cannot read ${displayPath(path)}: it is over the limit of ${maxBytes / MEGABYTE} MB.`);
    }
    return readFileSync(path);
  });
}

export function readText(path: string, maxBytes = MAX_FILE_BYTES): string {
  return withFile('read', path, () => new TextDecoder('utf-8', { fatal: true }).decode(readBytes(path, maxBytes)));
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

/** Replaces a file in one step, so that a crash leaves the old text or the new. Its mode and byte order mark stay. */
export function replaceText(path: string, text: string): void {
  withFile('write', path, () => {
    const existing = existsSync(path) ? realpathSync(path) : undefined;
    if (existing) accessSync(existing, constants.W_OK);
    const mark = existing && readFileSync(existing, 'utf8').startsWith('\uFEFF') ? '\uFEFF' : '';
    const temporary = `${existing ?? path}.${randomBytes(6).toString('hex')}.tmp`;
    try {
      writeFileSync(temporary, mark + text, { flag: 'wx', mode: existing && statSync(existing).mode });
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
