import type { Transport } from '@modelcontextprotocol/client';
import { MAX_FILE_BYTES } from '../../base/files';

/** What went wrong with a server, as the rest of a sentence that starts with its name, and what to do. */
export class ServerFault extends Error {}

/** One connection to a server. */
export interface ServerConnection {
  transport: Transport;
  /** What a failure means on this kind of connection, if it is particular to it. */
  explain(error: unknown): string | undefined;
  /** What to check when no answer comes. */
  silenceAdvice: string;
  /** What the server said outside the protocol, under a heading each. */
  output(): [heading: string, text: string][];
  /** Leaves nothing running or open, and never rejects. */
  end(): Promise<void>;
}

/** Ends the whole listing with a fault that no request would report. */
export type Fail = (fault: ServerFault) => void;

/** Gives a function that counts what a server sends, and says whether that is still within the limit. */
export function byteBudget(fail: Fail): (bytes: number) => boolean {
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (total <= MAX_FILE_BYTES) return true;
    fail(
      new ServerFault(`sent more than ${MAX_FILE_BYTES / 1024 / 1024} MB, which is the limit. Check what it prints.`),
    );
    return false;
  };
}
