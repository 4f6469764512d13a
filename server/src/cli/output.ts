import { inertInCi, painter, printable, type OutputKind } from '../report/terminal';

/** Where several apply, `usage` wins over `incomplete`, and that over `failed`. */
export const EXIT = { ok: 0, failed: 1, usage: 2, incomplete: 3 } as const;

export const paint = painter(process.stdout.isTTY && process.stdout.hasColors());

const CLEAR_LINE = '\r\x1b[K';

/** A result. */
export function print(text: string, kind?: OutputKind): void {
  process.stdout.write(inertInCi(text, kind));
  // A write that fills the disk is cut short without an error. Only the next one fails.
  process.stdout.write('\n');
}

/** A message. It replaces the progress line, if there is one. */
export function tell(message: string): void {
  // Further lines may quote another program, and must not pass for messages or CI commands of our own.
  const text = message.split('\n').map(printable).join('\n| ');
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${inertInCi(text)}\n`);
}

/** A line that the next one replaces. Only for a terminal. */
export function showStatus(message: string): void {
  process.stderr.write(`${CLEAR_LINE}${printable(message).slice(0, (process.stderr.columns || 80) - 1)}`);
}
