import { TooSlow } from '../../base/time-limit';
import { ModelFault } from '../../models/fault';
import type { ModelRequest, Reply } from '../../models/model';
import type { LiveServer } from '../conversation/live';
import type { Ask, Trial } from '../conversation/trial';
import type { Conversation } from '../verdicts/conversation';
import { UnusableSchema } from '../../base/schema/validator';
import type { Timed } from './cache';
import { priced, type Price } from './cost';
import type { TrialRecord } from '../results/record';
import { totalUsage } from '../results/usage';

/** A dispatcher, or replies that were saved, perhaps without their latency. */
export interface ReplySource {
  readonly price?: Price;
  /** A trial that errors keeps its replies, for a later round to go on from. */
  readonly comesInRounds?: boolean;
  /** Ends the conversations under way. */
  readonly signal?: AbortSignal;
  ask(request: ModelRequest, repeat: number): Promise<(Partial<Timed> & { reply: Reply }) | ModelFault>;
}

const ADDRESS = /https?:\/\/[^\s"]*[^\s".,:)]/g;

/** A reply that could not be checked is neither a pass nor the model's failure. */
function unjudgedFault(error: unknown): ModelFault | undefined {
  if (error instanceof TooSlow) return new ModelFault('unjudged', error.message);
  return error instanceof UnusableSchema
    ? new ModelFault('unjudged', `A call cannot be checked against the schema of its tool: ${error.message}.`)
    : undefined;
}

/**
 * Plays one trial to its end. A provider's fault gives an errored record, never a failed one. The record's usage and
 * latency are those of the model under test alone.
 */
export async function runTrial(
  trial: Trial,
  offer: number,
  agent: ReplySource,
  simulator = agent,
  server?: LiveServer,
): Promise<TrialRecord> {
  const { key, entry, expected } = trial;
  const seen: Pick<TrialRecord, 'messages' | 'reply' | 'usage' | 'simulatorUsage' | 'latencyMs' | 'cached' | 'reused'> =
    { messages: [] };
  /** What the dispatchers threw, and so stops all work rather than this trial. */
  const stops: unknown[] = [];
  const replies: Reply[] = [];
  const ask: Ask = async (who, request) => {
    if (who === 'agent') seen.messages = [...request.messages];
    const answer =
      (who === 'agent' ? trial.given?.[replies.length] : undefined) ??
      (await (who === 'agent' ? agent : simulator).ask(request, key.repeat).catch((error: unknown) => {
        stops.push(error);
        throw error;
      }));
    if (answer instanceof ModelFault) throw answer;
    const { reply, latencyMs, cached, reused } = answer;
    if (who === 'simulator') {
      seen.simulatorUsage = totalUsage([seen.simulatorUsage, priced(reply.usage, simulator.price)]);
      return reply;
    }
    seen.cached = seen.reply && !seen.cached ? undefined : cached;
    seen.reused = seen.reused === true ? true : reused;
    seen.reply = reply;
    replies.push(reply);
    seen.usage = totalUsage([seen.usage, priced(reply.usage, agent.price)]);
    if (latencyMs !== undefined) seen.latencyMs = (seen.latencyMs ?? 0) + latencyMs;
    return reply;
  };

  /** A conversation that had a lapse before a fault cut it short. */
  const kept: Pick<TrialRecord, 'conversation'> = {};
  const keep = (conversation: Conversation): void => {
    if (conversation.policy ?? conversation.safety) kept.conversation = conversation;
  };

  const live = await server?.open();
  try {
    const verdict = await trial.play(ask, { signal: agent.signal, keep, live });
    if (stops.length > 0) throw stops[0];
    return { ...key, entry, ...seen, ...verdict, offer };
  } catch (thrown) {
    if (thrown === agent.signal?.reason) stops.push(thrown);
    // A lapse is recorded even so. The fault then stops the run at its next request.
    if (stops.length > 0 && !kept.conversation) throw stops[0];
    const fault = unjudgedFault(thrown) ?? thrown;
    if (!(fault instanceof ModelFault)) throw fault;
    // Run files get committed, and a gateway's address may hold a token.
    const message = fault.message.replace(ADDRESS, (_, at) => (at === 0 ? 'The endpoint' : '[address]'));
    const unjudged = { kind: null, parameter: null, problems: [], expected, error: { cause: fault.cause, message } };
    return {
      ...key,
      entry,
      status: 'errored',
      ...unjudged,
      ...kept,
      offer,
      messages: seen.messages,
      usage: seen.usage,
      simulatorUsage: seen.simulatorUsage,
      ...(agent.comesInRounds && replies.length > 0 && { repliesSoFar: replies }),
    };
  } finally {
    await live?.close();
  }
}
