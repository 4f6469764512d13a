import type { Transport } from '@modelcontextprotocol/client';
import { MAX_FILE_BYTES } from '../../base/files';

/** What went wrong with a server, as the rest of a sentence that starts with its name, and what to do. */
export class ServerFault extends Error {}

export const SEND_TOKEN =
  'Send a valid token as `Authorization: Bearer <token>`, with --mcp-header or in the `headers` of its entry.';

/** One connection to a server. */
export interface ServerConnection {
  transport: Transport;
  budget: ByteBudget;
  /** What a failure means on this kind of connection, if it is particular to it. `tool` was being called. */
  explain(error: unknown, tool?: string): string | undefined;
  /** What to check when no answer comes. */
  silenceAdvice: string;
  /** What the server said outside the protocol, under a heading each. */
  output(): [heading: string, text: string][];
  /** Leaves nothing running or open, and never rejects. */
  end(): Promise<void>;
}

/** Ends the connection with a fault that no request would report. */
export type Fail = (fault: ServerFault) => void;

/** How much a server may send for its listing, and again for each call. */
export class ByteBudget {
  private total = 0;

  constructor(private readonly fail: Fail) {}

  /** Counts these bytes, and says whether all is still within the limit. */
  admits(bytes: number): boolean {
    this.total += bytes;
    if (this.total <= MAX_FILE_BYTES) return true;
    this.fail(
      new ServerFault(`sent more than ${MAX_FILE_BYTES / 1024 / 1024} MB, which is the limit. Check what it prints.`),
    );
    return false;
  }

  renew(): void {
    this.total = 0;
  }
}
