import { InputError } from '../../base/errors';
import { readReplyLines, type JsonLine } from '../../base/lines';
import { ModelFault, type FaultCause } from '../../models/fault';
import type { SavedReply } from './suite';

export function unanswered(cause: FaultCause, message: string): Omit<SavedReply, 'question'> {
  return { reply: { text: '', calls: [], raw: null }, fault: new ModelFault(cause, message) };
}

/** Reads each line of each file. One that was cut before it said which question it answers is counted as `lost`. */
export function readReplyFiles<T>(
  files: readonly string[],
  read: (line: JsonLine, file: string) => T | undefined,
): { byFile: T[][]; cuts: string[]; lost: number } {
  const cuts: string[] = [];
  let lost = 0;
  const byFile = files.map((file) =>
    readReplyLines(file).flatMap((line) => {
      if (line.cut) cuts.push(line.cut);
      try {
        return read(line, file) ?? [];
      } catch (error) {
        if (!line.cut || !(error instanceof InputError)) throw error;
        lost++;
        return [];
      }
    }),
  );
  return { byFile, cuts, lost };
}
