import { MAX_REPLY_BYTES, type Usage } from './model';

/** What the runner does about each cause: end the run, try the request again, or give up on this trial. */
const RESPONSES = {
  auth: 'stop',
  unreachable: 'stop',
  'unknown-model': 'stop',
  /** The embedded model could not be downloaded or loaded. */
  unavailable: 'stop',
  'rejected-definition': 'stop',
  /** The model, or its server, takes no tools at all. */
  'no-tool-calling': 'stop',
  quota: 'stop',
  /** The user's own cap on requests or cost. */
  budget: 'stop',
  'rate-limit': 'retry',
  server: 'retry',
  network: 'retry',
  timeout: 'retry',
  'bad-reply': 'retry',
  'rejected-request': 'skip',
  'cut-off': 'skip',
  /** A batch's output holds no reply to the request. */
  unanswered: 'skip',
  /** The reply came, and checking it ran out of time or had no usable schema. */
  unjudged: 'skip',
  /** The live MCP server crashed, hung or broke the protocol. */
  'mcp-server': 'skip',
} as const;

export type FaultCause = keyof typeof RESPONSES;

/** No answer could be had. Never the model's failure. The message says what to do, and holds no key. */
export class ModelFault extends Error {
  override readonly name = 'ModelFault';
  /** Of a reply that came, was billed, and could not be used. */
  usage?: Usage;

  constructor(
    override readonly cause: FaultCause,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }

  get response(): 'stop' | 'retry' | 'skip' {
    return RESPONSES[this.cause];
  }
}

export function tooLargeFault(sender: string): ModelFault {
  return new ModelFault(
    'cut-off',
    `${sender} sent a reply of more than ${MAX_REPLY_BYTES / 1024 / 1024} MB, which is the limit. Check the server, or set max_completion_tokens under \`request\` in the case file.`,
  );
}

/** The error at the bottom of a failure. `fetch` itself says only "fetch failed". */
export function rootCause(error: unknown): NodeJS.ErrnoException {
  if (!(error instanceof Error)) return new Error(String(error));
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? rootCause(inner) : error;
}
