import { createParser } from 'eventsource-parser';
import { isObject, type Json, type JsonObject, tryParseJson } from '../../../base/json';
import type { Adaptation, AdaptedRequest } from '../../adaptation';
import { type Endpoint, showUrl } from '../../endpoint';
import { ModelFault } from '../../fault';
import type { Api } from '../../model';
import type { Received } from '../client';
import { isRefusal } from '../provider-error';
import { completionOf } from './chat';
import { responseOf } from './responses';

/** The APIs whose streams can be read. */
const ASSEMBLERS: Partial<Record<Api, (events: JsonObject[], isDone: boolean) => Json | undefined>> = {
  chat: completionOf,
  prompt: completionOf,
  responses: responseOf,
};

/** Told by the text, since gateways label streams wrongly. */
const EVENT_STREAM = /^\s*(data|event|id|retry)?:/;

const isStreamed = ({ request }: AdaptedRequest): boolean => request.settings?.stream === true;

export const streamed: Adaptation = {
  id: 'stream',
  sentence: 'The model answers only as a stream, so it was asked for one.',
  askedBy:
    /only (supports?|available (in|with|for)) stream|\bstream(ing)?\W+(mode )?(must be (set to )?\W?(true|enabled)|is required)|streaming_required|(must (have|set|use)|requires?|enable the) \W?stream|non-?stream(ing)? .{0,30}not (\w+ )?(supported|allowed)|(not support|false for) non-?stream/i,
  apply: (plan) =>
    isStreamed(plan) || !ASSEMBLERS[plan.api]
      ? undefined
      : { request: { ...plan.request, settings: { ...plan.request.settings, stream: true } } },
};

export const uncountedStream: Adaptation = {
  id: 'no-stream-options',
  sentence: 'The provider refused `stream_options`, so it was left out, and tokens may go uncounted.',
  askedBy: /stream_options|include_usage/,
  apply: (plan) => (streamOptions(plan) ? {} : undefined),
};

/** For a batch, which takes no `stream`. */
export const unstreamed: Adaptation = {
  id: 'whole-reply',
  sentence: 'The reply was asked for whole, so `stream` was left out.',
  apply({ request }) {
    const { stream, ...settings } = request.settings ?? {};
    return stream === undefined ? undefined : { request: { ...request, settings } };
  },
};

export const onlyReadableStreams: Adaptation = {
  ...unstreamed,
  apply: (plan) => (ASSEMBLERS[plan.api] ? undefined : unstreamed.apply(plan)),
};

/** Chat Completions counts the tokens of a stream only when asked to. */
export function streamOptions(plan: AdaptedRequest): JsonObject | undefined {
  const isWanted = isStreamed(plan) && ASSEMBLERS[plan.api] === completionOf && !plan.made.includes(uncountedStream);
  return isWanted ? { stream_options: { include_usage: true } } : undefined;
}

/**
 * For an event stream, what the server would have sent without streaming: the reply, or the error that broke it off.
 * Anything else stays as it is. Throws a `ModelFault` if a part of the reply is missing.
 */
export function assembled(received: Received, api: Api, { url }: Endpoint): Received {
  const { body, status } = received;
  const assemble = ASSEMBLERS[api];
  if (!assemble || typeof body !== 'string' || !EVENT_STREAM.test(body)) return received;
  const as = (whole: Json): Received => ({ ...received, body: whole, text: undefined });
  const server = showUrl(url);
  const { events, isDone, isGarbled } = eventsIn(body);
  const failure = events.find((event) => event.type === 'error' || isRefusal({ ...as(event), status: 200 }));
  if (failure) return as(failure.type === 'error' && !failure.error ? { error: failure } : failure);
  if (status >= 300) return received;
  const whole = assemble(events, isDone);
  if (whole === undefined)
    throw new ModelFault(
      'network',
      `The stream from ${server} ended before the reply did. Check the network and the server, then try again.`,
    );
  if (isGarbled)
    throw new ModelFault('bad-reply', `${server} streamed an event that is not a JSON object. Look at its log.`);
  return as(whole);
}

function eventsIn(text: string): { events: JsonObject[]; isDone: boolean; isGarbled: boolean } {
  const read = { events: [] as JsonObject[], isDone: false, isGarbled: false };
  const parser = createParser({
    onEvent({ event, data }) {
      const value = tryParseJson(data);
      if (data.trim() === '[DONE]') read.isDone = true;
      else if (event === 'error') read.events.push({ type: 'error', ...(isObject(value) ? value : { message: data }) });
      else if (isObject(value)) read.events.push({ ...(event && { type: event }), ...value });
      else if (data.trim() !== '' && event !== 'ping') read.isGarbled = true;
    },
    // A server that fails in mid-stream may write its error as bare JSON.
    onError({ line = '' }) {
      const value = tryParseJson(line);
      if (isObject(value)) read.events.push(value);
    },
  });
  // The last event may lack its blank line.
  parser.feed(`${text}\n\n`);
  return read;
}
