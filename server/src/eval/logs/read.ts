import { basename, extname } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../base/errors';
import { displayPath, MAX_FILE_BYTES, readText } from '../../base/files';
import { isObject, member, toPointer, tryParseJson, type Json, type Path } from '../../base/json';
import { code } from '../../base/text';
import { SourceFile } from '../../base/syntax/source';
import { parseTyped } from '../../base/syntax/typed';
import { bareConversationSchema, conversationSchema, exchangeSchema, recordingOf } from './conversation';
import { gapIn } from './gaps';
import type { Recording } from './recording';
import { logEntrySchema, isItem } from './responses';
import { tau2FileSchema, tauRunSchema } from './tau';
import { toolCalledInText } from './text-calls';
import { listKeys, UNREAD } from './unread';

const MAX_TRANSCRIPT_BYTES = 256 * 1024 * 1024;

export interface Transcript {
  path: string;
  recordings: (Recording & { id: string })[];
}

/** A JSON value in a file: the whole of it, or one line. */
interface Piece {
  offset: number;
  text: string;
  value: Json | undefined;
}

/** `tools` are the names of the agent's tools, by which a call that was left in its text is known. */
export function readTranscript(path: string, tools: readonly string[] = []): Transcript {
  const text = readText(path, MAX_TRANSCRIPT_BYTES);
  const source = new SourceFile(path, text, 'json');
  const pieces = piecesOf(text);
  const recordings = isEntry(pieces[0]?.value)
    ? checkTexts(source, { offset: 0, text }, [conversationOfLines(source, pieces)], tools)
    : pieces.flatMap((piece) => {
        const schema = schemaOf(piece.value);
        const found = [parse(source, piece, schema)].flat();
        // τ² runs no text as a call: it hands all of it to the user.
        return schema === tau2FileSchema ? found : checkTexts(source, piece, found, tools);
      });
  if (recordings.length === 0) throw new InputError(`${displayPath(path)} holds no conversation.`);
  const stem = basename(path, extname(path));
  return {
    path,
    recordings: recordings.map((recording, index) => ({
      ...recording,
      id: recording.scenario ?? recording.id ?? (recordings.length > 1 ? `${stem}-${index + 1}` : stem),
    })),
  };
}

function checkTexts(
  source: SourceFile,
  piece: Omit<Piece, 'value'>,
  recordings: Recording[],
  tools: readonly string[],
): Recording[] {
  for (const message of recordings.flatMap(({ messages }) => messages)) {
    const tool = toolCalledInText(message, tools);
    if (tool === undefined) continue;
    const offset = piece.offset + offsetOfText(piece.text, message.text ?? '', tool);
    throw source.errorAt({ offset, length: 0 }, `Text in which ${code(tool)} stands as in a call ${UNREAD}`);
  }
  return recordings;
}

/** Of the longest string that names the tool and is part of the text, which may have been joined from blocks. */
function offsetOfText(json: string, text: string, tool: string): number {
  let found = { offset: 0, length: 0 };
  for (const { 0: written, index } of json.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"/g)) {
    const value = tryParseJson(written);
    if (typeof value === 'string' && value.length > found.length && value.includes(tool) && text.includes(value.trim()))
      found = { offset: index, length: value.length };
  }
  return found.offset;
}

function conversationOfLines(source: SourceFile, lines: readonly Piece[]): Recording {
  const entries = lines.map((line) => parse(source, line, logEntrySchema));
  const gap = gapIn(entries);
  if (gap) throw source.errorAt({ offset: lines[gap.index]?.offset ?? 0, length: 0 }, gap.message);
  return recordingOf(entries);
}

function piecesOf(text: string): Piece[] {
  const whole = { offset: 0, text, value: tryParseJson(text) };
  if (whole.value !== undefined) return [whole];
  const lines = Array.from(text.matchAll(/\S[^\n]*/g), ({ 0: line, index }) => ({
    offset: index,
    text: line,
    value: tryParseJson(line),
  }));
  return lines[0] && lines[0].value === undefined ? [whole] : lines;
}

const has = (value: Json | undefined, key: string): boolean => member(value, key) !== undefined;
const isEntry = (value: Json | undefined): boolean => has(value, 'role') || isItem(value);
const isExchange = (value: Json | undefined): boolean =>
  !isEntry(value) && !has(value, 'messages') && (has(value, 'input') || has(value, 'output'));

/** Chosen by a look at the value, since a union could not say which of its formats was meant. */
function schemaOf(value: Json | undefined): z.ZodType<Recording | Recording[]> {
  if (has(value, 'simulations')) return tau2FileSchema;
  const first = member(value, 0);
  const isList = Array.isArray(first) || has(first, 'messages') || has(first, 'traj') || isExchange(first);
  return Array.isArray(value) && isList ? z.array(schemaOfOne(first)) : schemaOfOne(value);
}

function schemaOfOne(value: Json | undefined): z.ZodType<Recording> {
  if (Array.isArray(value)) return bareConversationSchema;
  if (has(value, 'traj')) return tauRunSchema;
  if (isExchange(value)) return exchangeSchema;
  if (!isObject(value) || has(value, 'messages')) return conversationSchema;
  return z.never(`\`messages\` is missing. An object with ${listKeys(value)} ${UNREAD}`);
}

/** Logs are large, so a piece gets a syntax tree only to place its fault. */
function parse<T>(source: SourceFile, { offset, text, value }: Piece, schema: z.ZodType<T>): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue && value !== undefined && text.length > MAX_FILE_BYTES)
    throw source.errorAt({ offset, length: 0 }, `At ${toPointer(issue.path as Path)}: ${issue.message}`);
  const [problem = { offset: 0, message: 'This is not valid JSON.' }] = parseTyped(
    new SourceFile(source.path, text, 'json'),
    value === undefined ? z.unknown() : schema,
  ).problems;
  throw source.errorAt({ offset: offset + problem.offset, length: 0 }, problem.message);
}
