import { type Json, member, valueAt } from '../../base/json';
import { code } from '../../base/text';
import { adapt, type Adaptation, type AdaptedRequest } from '../adaptation';
import { stringOf } from '../content';
import type { ModelFault } from '../fault';
import type { Model, ModelRequest, Reply } from '../model';
import { type Endpoint, parseSpec, showUrl } from '../endpoint';
import { indicates, isRefusal, readProviderError } from './provider-error';
import { finishedReply } from './ending';
import { answerFault } from './faults';
import { remedyFor, soundArguments } from './remedies';
import { digestOfExtras, scrubberFor } from './secrets';
import type { Client } from './client';
import { sourceIn } from './source';
import { assembled, onlyReadableStreams, streamOptions } from './stream/streaming';
import { bodyOf } from './wire';
import { wireFor } from './wires';

/** A request that came to nothing, and the provider's words on why. */
interface Failure {
  fault: ModelFault;
  clues: string;
}

/** `learned` are changes that the provider is already known to force. */
export function httpModel(
  spec: string,
  endpoint: Endpoint,
  open: (endpoint: Endpoint) => Promise<Pick<Client, 'create' | 'close'>> = connect,
  learned: Adaptation[] = [],
): Model {
  const { name } = parseSpec(spec);
  const { provider, onlyModel = name } = endpoint;
  const misnamed =
    onlyModel === name ? [] : [`The address is that of ${code(onlyModel)}, so it answered, and not ${code(name)}.`];
  const scrub = scrubberFor(endpoint);
  /** By id. Only those that have led to a reply are kept for later requests. */
  const adaptations = new Map(
    [soundArguments, onlyReadableStreams, ...(provider?.adaptations ?? []), ...learned].map((each) => [each.id, each]),
  );
  let client: ReturnType<typeof open> | undefined;
  let hasAnswered = false;

  async function attempt(plan: AdaptedRequest, signal: AbortSignal): Promise<Reply | Failure> {
    const { request, api, made } = plan;
    const wire = wireFor(api);
    const params = { ...wire.write(name, request, endpoint), ...streamOptions(plan) };
    const body = bodyOf(params);
    const path = wire.path(name, endpoint);
    const sent = await (await (client ??= open(endpoint))).create(wire, { path, params, body }, signal);
    const received = assembled(sent, api, endpoint);
    const clean = isRefusal(received) ? undefined : scrub.answer(received.body);
    const answer = clean === undefined ? undefined : wire.read(clean, callsIn(request), sourceIn(received.text, clean));
    const told = (reply: Reply): Reply => {
      const forced = [
        ...misnamed,
        ...made.map(({ sentence }) => sentence),
        ...(wire.drops?.(request, name, endpoint) ?? []),
        ...(provider?.drops?.(request, api) ?? []),
      ];
      return {
        ...reply,
        ...(forced.length > 0 && { forced }),
        ...(made.length > 0 && { adaptations: made.map(({ id }) => id) }),
      };
    };
    if (answer) {
      hasAnswered = true;
      if (answer.usage) provider?.checkUsage?.(body, answer.usage);
      return told(finishedReply(answer, scrub.raw(received.body), showUrl(endpoint.url)));
    }

    const raw = scrub.error(received.body);
    const { clues, quote } = readProviderError(raw, received.errorKind);
    if (isRefusal(received) && indicates(clues, 'unparsableCall'))
      return told({ text: stringOf(valueAt(raw, ['error', 'failed_generation'])), calls: [], unparsable: quote, raw });
    const asked = { model: name, tools: request.tools, api, hasAnswered };
    return { fault: answerFault({ ...received, body: raw }, endpoint, asked), clues: isRefusal(received) ? clues : '' };
  }

  return {
    id: spec.trim(),
    fingerprint: JSON.stringify([showUrl(endpoint.url), endpoint.api, name, digestOfExtras(endpoint)]),
    concurrency: endpoint.concurrency,
    async complete(request, signal) {
      let plan = [...adaptations.values()].reduce(adapt, { request, api: endpoint.api, made: [] });
      const tried: Adaptation[] = [];
      let refusal: ModelFault | undefined;
      for (;;) {
        const outcome = await attempt(plan, signal);
        if (!('fault' in outcome)) {
          for (const adaptation of tried) adaptations.set(adaptation.id, adaptation);
          return outcome;
        }
        const remedy = remedyFor(outcome.clues, plan, endpoint);
        // Where a gateway lacks the API that its model asked for, the model's own words say more.
        if (!remedy) throw outcome.fault.cause === 'unreachable' ? (refusal ?? outcome.fault) : outcome.fault;
        refusal = outcome.fault;
        tried.push(remedy);
        plan = adapt(plan, remedy);
      }
    },
    async close() {
      const opened = client;
      client = undefined;
      await (await opened)?.close();
    },
  };
}

export async function listHttpModels(endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  const { apiKey, headers, provider, onlyModel } = endpoint;
  if (onlyModel) return [onlyModel];
  const wire = wireFor(endpoint.api);
  const { listing } = wire;
  const path = listing?.path(endpoint);
  if (!path && !wire.create) return [];
  const own = apiKey && provider?.listingHeaders?.(apiKey);
  const client = await connect({ ...endpoint, headers: { ...own, ...headers } });
  const received = await client.listModels(signal, path).finally(() => client.close());
  const { body } = received;
  const names = listing ? listing.read(body) : idsIn(body);
  if (isRefusal(received) || !names) {
    throw answerFault({ ...received, body: scrubberFor(endpoint).error(body) }, endpoint);
  }
  return [...new Set(names)].filter(Boolean).sort();
}

function idsIn(body: Json): string[] | undefined {
  const listed = Array.isArray(body) ? body : member(body, 'data');
  // Ollama says null when it has no models.
  if (listed === null) return [];
  return Array.isArray(listed) ? listed.map((model) => stringOf(member(model, 'id'))) : undefined;
}

/** The SDK is loaded late: a run that the cache answers never needs it. */
async function connect(endpoint: Endpoint): Promise<Client> {
  return (await import('./client')).connect(endpoint);
}

function callsIn({ messages }: ModelRequest): number {
  return messages.reduce((count, message) => count + (message.tool_calls?.length ?? 0), 0);
}
