import { setMaxListeners } from 'node:events';
import { ProtocolError, ProtocolErrorCode, type Client, type Tool } from '@modelcontextprotocol/client';
import { InputError } from '../../base/errors';
import type { Json, JsonObject } from '../../base/json';
import { code } from '../../base/text';
import { ServerFault, type Fail, type ServerConnection } from './connection';
import { describeFailure, isUnauthorized, type Failure } from './failure';
import { AS_SENT, connect, mayBeTooNew, readPages } from './handshake';
import { httpConnection } from './http-connection';
import { ProcessConnection } from './process-connection';
import type { McpServer } from './server';

const START_TIMEOUT_MS = 30_000;
const UNSUPPORTED_REVISION: number = ProtocolErrorCode.UnsupportedProtocolVersion;

export interface StartOptions {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** For the whole listing, the start of the server included. */
  timeoutMs?: number;
}

/** A result as it was sent, or the message of a JSON-RPC error. No secret is hidden yet. */
export type CallOutcome = ({ result: JsonObject } | { refusal: string }) & { latencyMs: number };

/** A server did not start, or did not answer a call. */
export class ServerFailure extends InputError {
  /** The rest of a sentence that starts with the server. */
  readonly what: string;
  readonly isUnauthorized: boolean;

  constructor(
    { what, message, isUnauthorized }: ReturnType<typeof describeFailure>,
    /** The server may have gone for another reason than this call. */
    readonly mayBeBystander = false,
  ) {
    super(message);
    this.what = what;
    this.isUnauthorized = isUnauthorized;
  }
}

/** A connection to a server that has listed its tools. */
export class ServerClient {
  /** Exactly as it sent them. */
  tools: Json[] = [];
  instructions?: string;
  private client?: Client;
  private connection: ServerConnection;
  private readonly stop = new AbortController();
  private readonly underWay = new Set<Promise<unknown>>();
  /** The calls that were under way when the connection was lost. */
  private lostCalls?: number;
  private ending?: Promise<void>;

  private constructor(
    private readonly server: McpServer,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    setMaxListeners(0, this.stop.signal);
    this.connection = this.newConnection();
  }

  /** If it rejects, nothing that it started is left running. */
  static async start(server: McpServer, options: StartOptions): Promise<ServerClient> {
    options.signal.throwIfAborted();
    return signedIn(server, options, async () => {
      const started = new ServerClient(server, options.env);
      await started.list(options);
      return started;
    });
  }

  /** Has the call carried out at most once. Rejects with the signal's reason, or with a `ServerFailure`, after which the client is to be ended. */
  call(tool: JsonObject, args: JsonObject, timeoutMs: number, signal: AbortSignal): Promise<CallOutcome> {
    return signedIn(this.server, { env: this.env, signal }, () => this.send(tool, args, timeoutMs, signal));
  }

  private async send(tool: JsonObject, args: JsonObject, timeoutMs: number, signal: AbortSignal): Promise<CallOutcome> {
    const { name, inputSchema } = tool as Tool;
    const { connection, client } = this;
    signal.throwIfAborted();
    if (!client?.transport || this.stop.signal.aborted) {
      const error: unknown = this.stop.signal.reason ?? new ServerFault(`ended before a call of ${code(name)}.`);
      throw new ServerFailure(this.describe({ connection, error, tool: name }), true);
    }
    const own = new AbortController();
    const silence = `did not answer a call of ${code(name)} within ${timeoutMs / 1000} s. If it needs longer, raise the time-out.`;
    const timer = setTimeout(() => own.abort(new ServerFault(silence)), timeoutMs);
    const unlink = [signal, this.stop.signal].map((each) => follow(each, own));
    connection.budget.renew();
    const started = performance.now();
    const latency = (): number => Math.round(performance.now() - started);
    // Without the `outputSchema`, the client keeps a result that breaks it. With a definition, it never sends twice.
    const options = { toolDefinition: { name, inputSchema }, signal: own.signal, timeout: 2 * timeoutMs };
    const sending = client.callTool({ name, arguments: args }, options);
    this.underWay.add(sending);
    try {
      return { result: AS_SENT.parse(await sending).sent, latencyMs: latency() };
    } catch (thrown) {
      signal.throwIfAborted();
      if (thrown instanceof ProtocolError) return { refusal: thrown.message, latencyMs: latency() };
      const error: unknown = own.signal.reason ?? thrown;
      if (isUnauthorized(error)) throw new ServerFailure(this.describe({ connection, error, tool: name }));
      const hasHung = own.signal.aborted && !this.stop.signal.aborted;
      if (!hasHung) this.lostCalls ??= this.underWay.size;
      throw new ServerFailure(this.describe({ connection, error, tool: name }), !hasHung && this.lostCalls !== 1);
    } finally {
      clearTimeout(timer);
      for (const each of unlink) each();
      this.underWay.delete(sending);
      connection.budget.renew();
    }
  }

  /** Lets the calls under way end first. Leaves nothing running or open, and never rejects. */
  end(): Promise<void> {
    return (this.ending ??= Promise.allSettled(this.underWay).then(() => this.connection.end()));
  }

  private newConnection(): ServerConnection {
    const { server, env } = this;
    const fail: Fail = (fault) => this.stop.abort(fault);
    return 'url' in server ? httpConnection(server, env, fail) : new ProcessConnection(server, env, fail);
  }

  private describe(failure: Failure): ReturnType<typeof describeFailure> {
    return describeFailure(this.server, this.env, failure);
  }

  private async list({ signal, timeoutMs = START_TIMEOUT_MS }: StartOptions): Promise<void> {
    const { stop } = this;
    const stopped = new Promise<never>(
      (_, reject) => (stop.signal.onabort = () => reject(stop.signal.reason as Error)),
    );
    /** Why the handshake was refused, which says more than a failure of the second try. */
    let refusal: Failure | undefined;

    const list = async (): Promise<void> => {
      // Our own timer is the one that ends a wait.
      const request = { timeout: 2 * timeoutMs };
      // The handshake comes first: some old servers hang or crash on the newer opening, while a new one refuses cleanly.
      this.client = await connect(this.connection.transport, 'legacy', request).catch(async (error: unknown) => {
        if (!mayBeTooNew(error)) throw error;
        const { connection } = this;
        if (error instanceof ProtocolError && error.code !== UNSUPPORTED_REVISION) refusal = { connection, error };
        await connection.end();
        stop.signal.throwIfAborted();
        this.connection = this.newConnection();
        return connect(this.connection.transport, 'auto', request);
      });
      refusal = undefined;
      this.instructions = this.client.getInstructions();
      this.tools = await readPages(this.client, request);
    };

    const unlink = follow(signal, stop);
    const timer = setTimeout(() => {
      const advice = this.connection.silenceAdvice;
      stop.abort(new ServerFault(`did not list its tools within ${timeoutMs / 1000} s. ${advice}`));
    }, timeoutMs);
    const [outcome] = await Promise.allSettled([Promise.race([list(), stopped])]);
    clearTimeout(timer);
    unlink();
    if (outcome.status === 'fulfilled') return;

    await this.end();
    signal.throwIfAborted();
    throw new ServerFailure(this.describe(refusal ?? { connection: this.connection, error: outcome.reason }));
  }
}

/** Tries again once the user has signed in, if the server asks for that. No time-out of `attempt` runs meanwhile. */
async function signedIn<T>(server: McpServer, { env, signal }: StartOptions, attempt: () => Promise<T>): Promise<T> {
  try {
    return await attempt();
  } catch (failure) {
    if (!(failure instanceof ServerFailure && failure.isUnauthorized && 'url' in server)) throw failure;
    const isSignedIn = await server.account?.signIn(signal).catch((error: unknown) => {
      signal.throwIfAborted();
      throw new ServerFailure(describeFailure(server, env, { error }));
    });
    signal.throwIfAborted();
    if (!isSignedIn) throw failure;
    return attempt();
  }
}

/** Aborts `follower` with the signal, until the function that it gives is called. */
function follow(signal: AbortSignal, follower: AbortController): () => void {
  const onAbort = (): void => follower.abort(signal.reason);
  signal.addEventListener('abort', onAbort);
  return () => signal.removeEventListener('abort', onAbort);
}
