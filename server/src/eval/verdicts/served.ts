import type { JsonObject } from '../../base/json';

/** What can be said of a server's answer, whatever the model made of it. */
export interface ServerFacts {
  /** Its message, if it refused the call. */
  error?: string;
  /** The message of an error that it sent as a success. */
  hiddenError?: string;
  /** How the result breaks the tool's `outputSchema`. */
  breach?: string;
  /** Of the whole result, before any cut. */
  tokens: number;
  latencyMs: number;
}

/** A call of the agent that went to the live server, under the server's own names. */
export interface ServedCall extends ServerFacts {
  /** The index of the agent's reply, and of the call in it. */
  reply: number;
  call: number;
  tool: string;
  args: JsonObject;
  /** What came back, where no later request holds it. */
  text?: string;
}

/** The server's error, whether or not it was sent as one. */
export const refusalIn = ({ error, hiddenError }: ServerFacts): string | undefined => error ?? hiddenError;
