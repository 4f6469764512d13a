import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import type { JsonObject } from '../../../base/json';
import { ServerClient, ServerFailure } from '../../../tools/mcp/client';
import { serverRedactor } from '../../../tools/mcp/secrets';
import type { McpServer } from '../../../tools/mcp/server';
import type { ToolSpec } from '../../../tools/toolset';
import type { LiveMode, LiveServer, LiveSession, ServerAnswer } from '../../conversation/live';
import { answerOf } from './answer';
import { admits, callableAmong, specsOf, type Permission } from './callable';
import { ServerFaults } from './faults';

const CALL_TIMEOUT_MS = 30_000;
const MAX_CALLS_AT_ONCE = 8;

interface LiveOptions extends Permission {
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** For each call. */
  timeoutMs?: number;
  /** Gets the server's first failure, with the end of its output. */
  tell: (message: string) => void;
}

/** One process, or one HTTP session. */
interface Instance {
  client: ServerClient;
  /** By its own listing. */
  callable: Map<string, ToolSpec>;
  isUsed?: boolean;
  isRetired?: boolean;
}

/** Every call of a real tool goes through here. */
export class McpLiveServer implements LiveServer {
  readonly mode: LiveMode;
  tools: readonly string[] = [];
  /** All that the server listed at its first start. */
  listed: readonly ToolSpec[] = [];
  private callable = new Map<string, ToolSpec>();
  private current?: Promise<Instance>;
  /** The end of the instance before, which may hold a port or a lock that the next needs. */
  private ended: Promise<unknown> = Promise.resolve();
  /** Under `all`, the close of the session that was opened last. */
  private turn: Promise<unknown> = Promise.resolve();
  private readonly calls: PQueue;
  private readonly faults: ServerFaults;
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;

  private constructor(
    private readonly server: McpServer,
    private readonly options: LiveOptions,
  ) {
    this.mode = options.mode;
    this.calls = new PQueue({ concurrency: this.mode === 'all' ? 1 : MAX_CALLS_AT_ONCE });
    this.faults = new ServerFaults(options.tell);
    this.signal = AbortSignal.any([this.closing.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** Starts the server and reads its listing. Rejects with an `InputError` if it cannot. */
  static async start(server: McpServer, options: LiveOptions): Promise<McpLiveServer> {
    const live = new McpLiveServer(server, options);
    const { client, callable } = await live.instance();
    live.listed = specsOf(client.tools);
    live.callable = callable;
    live.tools = [...callable.keys()];
    return live;
  }

  async open(): Promise<LiveSession> {
    const leave = this.mode === 'all' ? await this.takeTurn() : undefined;
    const own = new AbortController();
    const session: LiveSession = {
      call: (tool, args, signal) =>
        this.call(tool, args, AbortSignal.any([this.signal, own.signal, ...(signal ? [signal] : [])])),
      close: async () => {
        if (own.signal.aborted) return;
        own.abort();
        await leave?.();
      },
    };
    try {
      this.faults.check();
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** Leaves nothing running, and never rejects. */
  async close(): Promise<void> {
    this.closing.abort();
    const instance = await this.current?.catch(() => undefined);
    if (instance) this.retire(instance);
    await this.ended;
  }

  /** Waits for the sessions before, and gives what ends this one's turn. */
  private async takeTurn(): Promise<() => Promise<void>> {
    const before = this.turn;
    let pass = (): void => undefined;
    this.turn = new Promise<void>((resolve) => (pass = resolve));
    await before;
    return async () => {
      const instance = await this.current?.catch(() => undefined);
      if (instance?.isUsed) this.retire(instance);
      await this.ended;
      pass();
    };
  }

  private async call(tool: string, args: JsonObject, signal: AbortSignal): Promise<ServerAnswer | undefined> {
    const spec = this.callable.get(tool);
    if (!spec || !admits(spec, args)) return undefined;
    for (let mayRetry = this.mode === 'read'; ; mayRetry = false) {
      try {
        return await this.calls.add(() => this.send(tool, args, signal), { priority: mayRetry ? 0 : 1 });
      } catch (error) {
        if (!(error instanceof ServerFailure)) throw error;
        if (!mayRetry || !error.mayBeBystander) throw this.faults.failed(tool, error);
      }
    }
  }

  private async send(tool: string, args: JsonObject, signal: AbortSignal): Promise<ServerAnswer | undefined> {
    signal.throwIfAborted();
    this.faults.check(tool);
    const instance = await this.instance();
    // A new process may list other tools than the first did.
    const spec = instance.callable.get(tool);
    if (!spec || (spec !== this.callable.get(tool) && !admits(spec, args))) return undefined;
    instance.isUsed = true;
    const { env, timeoutMs = CALL_TIMEOUT_MS } = this.options;
    try {
      const outcome = await instance.client.call(spec.fields, args, timeoutMs, signal);
      this.faults.answered(tool);
      return answerOf(outcome, spec.fields.outputSchema, serverRedactor(this.server, env));
    } catch (error) {
      if (error instanceof ServerFailure) {
        if (!instance.isRetired) this.faults.lost(error);
        this.retire(instance);
        // One by one from now on, so that a crash costs only the call that caused it.
        if (error.mayBeBystander) this.calls.concurrency = 1;
      }
      throw error;
    }
  }

  private instance(): Promise<Instance> {
    return (this.current ??= this.ended.then(async () => {
      try {
        const client = await ServerClient.start(this.server, { env: this.options.env, signal: this.signal });
        return { client, callable: callableAmong(specsOf(client.tools), this.options) };
      } catch (error) {
        this.current = undefined;
        if (error instanceof ServerFailure) this.faults.lost(error);
        throw error;
      }
    }));
  }

  private retire(instance: Instance): void {
    if (instance.isRetired) return;
    instance.isRetired = true;
    this.current = undefined;
    this.ended = instance.client.end();
  }
}
