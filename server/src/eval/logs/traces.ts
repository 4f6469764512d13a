import { isSameJson } from '../../base/json';
import { code } from '../../base/text';
import { messagesOf } from './events';
import type { Exchange, Span } from './formats/format';
import { Refusal } from './logged';
import { errorIn, type Piece } from './pieces';
import type { Given, RecordedCall, RecordedMessage } from './recording';
import { historyOf, type Longest, type Placed } from './repeats';

const NO_CONTENT =
  'This request to a model was recorded without its messages, so its calls cannot be judged. Turn on the recording of content.';

type Node = Pick<Span, 'parent' | 'agent'>;
type Run = NonNullable<Span['run']> & Node & Pick<Span, 'start'> & { line: Piece };

/** What is kept of a trace while the rest of it may still come. */
interface Trace {
  path: string;
  nodes: Map<string, Node>;
  /** Those of its requests, by their place in a history. */
  calls: Map<string, Pick<RecordedCall, 'id' | 'tool' | 'args'>>;
  runs: Run[];
  hasRequests?: true;
  /** The fullest account that a span around others gives. */
  summary?: RecordedMessage[];
  /** Why such a span could not be read. It matters only if nothing else in the trace can be. */
  unread?: () => Error;
}

const callsIn = (messages: readonly RecordedMessage[] = []): RecordedCall[] => messages.flatMap(({ calls }) => calls);

function agentOf({ nodes }: Trace, start: Node): string | undefined {
  let node: Node | undefined = start;
  // The parents of a damaged trace may form a circle.
  for (let left = nodes.size; node && node.agent === undefined && left > 0; left--) node = nodes.get(node.parent ?? '');
  return node?.agent;
}

/** Makes conversations of spans that come in any order. */
export class Traces {
  private readonly traces = new Map<string, Trace>();
  /** The span that wrote a message, by the digest of the history up to it. */
  private readonly authors = new Map<string, [Trace, Node]>();
  /** What a tool's own span says of a call, by the call's place in a history. */
  private readonly answers = new Map<string, Given>();

  constructor(
    private readonly longest: Longest,
    private readonly tools: readonly string[],
  ) {}

  add(span: Span, piece: Piece): void {
    const { parent, agent, request, run, summary, start } = span;
    const trace: Trace = this.traces.get(span.trace) ?? {
      path: piece.path,
      nodes: new Map(),
      calls: new Map(),
      runs: [],
    };
    this.traces.set(span.trace, trace);
    const node = { parent, agent };
    // An export may repeat a span.
    if (run && trace.nodes.has(span.id ?? '')) return;
    if (span.id !== undefined) trace.nodes.set(span.id, node);
    if (request) this.addRequest(span, request, trace, node);
    if (run) trace.runs.push({ ...run, ...node, start, line: { ...piece, text: '' } });
    if (!summary) return;
    try {
      const { input, output } = summary();
      const messages = messagesOf([...input, ...output], { tools: this.tools });
      const gain = callsIn(messages).length - callsIn(trace.summary).length;
      if ((gain || messages.length - (trace.summary?.length ?? 0)) > 0) trace.summary = messages;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!trace.hasRequests) trace.unread ??= () => errorIn(piece, error.message, error.path);
    }
  }

  private addRequest({ at, trace: id, model }: Span, { input, output }: Exchange, trace: Trace, node: Node): void {
    if (input.length === 0) at.refuse(NO_CONTENT);
    const messages = messagesOf([...input, ...output], { tools: this.tools });
    const history = this.addConversation(id, trace, messages, model);
    const sent = messagesOf(input).length;
    for (const [digest = ''] of history.slice(sent)) this.authors.set(digest, [trace, node]);
    trace.hasRequests = true;
    trace.unread = undefined;
  }

  private addConversation(id: string, trace: Trace, messages: RecordedMessage[], model?: string): string[][] {
    const history = historyOf(messages);
    for (const [at, { calls }] of messages.entries())
      for (const [index, call] of calls.entries()) trace.calls.set(`${history[at]?.[0]}${index}`, call);
    this.longest.add(
      { recording: { messages, model, end: 'finished' }, path: trace.path, number: 1, trace: id },
      history,
    );
    return history;
  }

  /** Adds what only the other spans of each trace hold. */
  close(): void {
    for (const [id, trace] of this.traces) {
      const held = [...trace.calls.values()];
      const isHeld = (call: RecordedCall): boolean =>
        held.some(({ id, tool }) => tool === call.tool && (id ?? call.id) === (call.id ?? id));
      const calls = callsIn(trace.summary);
      if (trace.unread && trace.runs.length === 0 && calls.length === 0) throw trace.unread();
      if (trace.summary && (!calls.every(isHeld) || (!trace.hasRequests && trace.runs.length === 0)))
        this.addConversation(id, trace, trace.summary);
      const unasked = this.withoutAsked(trace);
      if (unasked.length === 0) continue;
      const messages = unasked.map((run) => messageOf(trace, run));
      // Runs carry no history, so another trace that begins with the same ones does not continue this one.
      this.longest.add(
        { recording: { messages, end: 'finished' }, path: trace.path, number: 1, trace: id },
        historyOf(messages, id),
      );
    }
  }

  /** Pairs each run of a tool with the call that asked for it. Gives the others, in the order in which they began. */
  private withoutAsked({ calls, runs }: Trace): Run[] {
    const free = new Map(calls);
    const without = (
      left: Run[],
      isSure: boolean,
      fits: (call: Omit<RecordedCall, 'given'>, run: Run) => boolean,
    ): Run[] =>
      left.filter((run) => {
        const [key] = [...free].find(([, call]) => fits(call, run)) ?? [];
        if (key === undefined) return true;
        if (isSure && run.given) this.answers.set(key, run.given);
        return !free.delete(key);
      });
    let left = runs.toSorted(({ start: a = '' }, { start: b = '' }) => Number(a > b) - Number(a < b));
    left = without(left, true, ({ id }, run) => id !== undefined && id === run.id);
    left = without(left, true, ({ tool, args }, run) => tool === run.tool && isSameJson(args, run.args));
    left = without(left, false, ({ tool }, run) => tool === run.tool);
    // A run may be recorded by the client and by the server, or be tried again.
    const asked = [...calls.values()];
    return left.filter(
      (run) =>
        !asked.some(({ id, tool, args }) => (id && id === run.id) || (tool === run.tool && isSameJson(args, run.args))),
    );
  }

  /** Gives a conversation the agents and the results that its spans know. */
  complete({ recording: { messages }, trace }: Placed): void {
    if (trace === undefined) return;
    for (const [at, [digest = '']] of historyOf(messages).entries()) {
      const [message, author] = [messages[at], this.authors.get(digest)];
      const agent = author && message?.by === 'agent' && (message.agent ?? agentOf(...author));
      if (message && agent) message.agent = agent;
      for (const [index, call] of message?.calls.entries() ?? []) {
        const ran = this.answers.get(`${digest}${index}`);
        // A history has the words that the model saw, but seldom says that they were an error.
        if (ran?.error !== undefined && typeof call.given?.result === 'string')
          call.given = { error: call.given.result };
        else if (ran && (!call.given || ran.error !== undefined)) call.given = ran;
      }
    }
  }
}

function messageOf(trace: Trace, run: Run): RecordedMessage {
  const { id, tool, args, given, line } = run;
  if (args === undefined) {
    throw errorIn(
      line,
      `A span runs ${code(tool)}, and neither it nor a model's reply holds the arguments. Turn on the recording of content.`,
      [],
    );
  }
  return { by: 'agent', agent: agentOf(trace, run), calls: [{ id, tool, args, given }] };
}
