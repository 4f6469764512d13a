import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../base/errors';
import { decodeLoosely, displayPath, encodingError, MAX_FILE_BYTES, statToRead, withFile } from '../../base/files';
import { toPointer, type Json, type Path } from '../../base/json';
import { tryParsePythonJson } from '../../base/lines';
import { SourceFile } from '../../base/syntax/source';
import { parseOwnFile, problemAt } from '../../base/syntax/typed';

const MAX_PIECE_MB = 256;
const CHUNK_BYTES = 64 * 1024;

/** A JSON value in a file: one line, or the whole of it. */
export interface Piece {
  path: string;
  /** Of its start, counted from 1. */
  line: number;
  text: string;
}

/** Logs are large, so a piece gets a syntax tree only to place its fault. Without `at`, that is its first syntax error. */
export function errorIn({ path, line, text }: Piece, message: string, at?: Path): InputError {
  const placed = (lines: number, character: number, words: string): InputError =>
    new InputError(`${displayPath(path)}:${line + lines}:${character + 1}: ${words}`);
  if (text.length > MAX_FILE_BYTES) return placed(0, 0, at ? `At ${toPointer(at)}: ${message}` : message);
  const source = new SourceFile(path, text, 'json');
  const { root, problems } = parseOwnFile(source);
  const problem = (at ? undefined : problems[0]) ?? problemAt(root, at ?? [], message);
  const { start } = source.rangeOf(problem);
  return placed(start.line, start.character, problem.message);
}

function checkSize(path: string, length: number): void {
  if (length <= MAX_PIECE_MB * 1024 * 1024) return;
  throw new InputError(
    `Cannot read ${displayPath(path)}: one JSON value in it is over the limit of ${MAX_PIECE_MB} MB. JSON Lines may be of any length.`,
  );
}

function* linesOf(path: string): Generator<Piece> {
  const descriptor = withFile('read', path, () => (statToRead(path), openSync(path, 'r')));
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let [line, begun] = [1, ''];
    let decoder;
    for (let size = -1; size !== 0;) {
      size = withFile('read', path, () => readSync(descriptor, buffer));
      const bytes = buffer.subarray(0, size);
      if (!decoder && !getBOMEncoding(bytes) && bytes.subarray(0, 2).includes(0)) throw encodingError(path, 1);
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true });
      let parts;
      try {
        parts = decoder.decode(bytes, { stream: size > 0 }).split('\n');
      } catch {
        // The first bytes may end a character of the chunk before.
        const loose = decodeLoosely(bytes).replace(/^\uFFFD{1,3}/, '');
        throw encodingError(path, line + loose.slice(0, Math.max(0, loose.indexOf('\uFFFD'))).split('\n').length - 1);
      }
      for (const [index, part] of parts.entries()) {
        checkSize(path, (begun += part).length);
        if (index === parts.length - 1 && size > 0) break;
        yield { path, line: line++, text: begun };
        begun = '';
      }
    }
  } finally {
    closeSync(descriptor);
  }
}

/** The values of a file. JSON Lines are read a line at a time, and are known by a first line that is JSON. */
export function* piecesOf(path: string): Generator<[Piece, Json]> {
  let whole: Piece | undefined;
  let isFirst = true;
  for (const piece of linesOf(path)) {
    if (whole) checkSize(path, (whole.text += `\n${piece.text}`).length);
    if (whole || piece.text.trim() === '') continue;
    const value = tryParsePythonJson(piece.text);
    if (value !== undefined) yield [piece, value];
    else if (isFirst) whole = piece;
    else throw errorIn(piece, 'This is not valid JSON.');
    isFirst = false;
  }
  if (!whole) return;
  const value = tryParsePythonJson(whole.text);
  if (value === undefined) throw errorIn(whole, 'This is not valid JSON.');
  yield [whole, value];
}
