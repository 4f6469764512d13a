import { member, valueAt } from '../../base/json';
import { stringOf } from '../content';
import type { ModelFault } from '../fault';
import type { Api, Model, ModelRequest, Reply } from '../model';
import { type Endpoint, showUrl } from '../providers';
import { adapt, type Adaptation, type AdaptedRequest, remedyFor, standingAdaptations } from './adaptations';
import { chat } from './chat';
import { errorIn, readComplaint } from './complaint';
import { finishedReply, UNPARSABLE_OUTPUT } from './ending';
import { junkFault, type HttpRefusal, refusalFault } from './faults';
import { checkPromptIsWhole, silentLosses } from './losses';
import { responses } from './responses';
import { digestOfExtras, scrubberFor } from './secrets';
import type { Received, Transport } from './transport';
import type { Wire } from './wire';

const WIRES: Record<Api, Wire> = { chat, responses, prompt: chat };

/** A request that came to nothing, and the provider's words on why. */
interface Failure {
  fault: ModelFault;
  clues: string;
}

/** `learned` are changes that the provider is already known to force. */
export function httpModel(
  id: string,
  name: string,
  endpoint: Endpoint,
  open = connect,
  learned: Adaptation[] = [],
): Model {
  const scrub = scrubberFor(endpoint);
  /** By sentence. Only those that have led to a reply are kept for later requests. */
  const adaptations = new Map([...standingAdaptations(endpoint), ...learned].map((each) => [each.sentence, each]));
  let transport: Promise<Transport> | undefined;
  let hasAnswered = false;

  async function attempt({ request, api, forced }: AdaptedRequest, signal: AbortSignal): Promise<Reply | Failure> {
    const wire = WIRES[api];
    const body = wire.write(name, request);
    const received = await (await (transport ??= open(endpoint))).send(wire.path, body, signal);
    const answer = isRefusal(received) ? undefined : wire.read(scrub.answer(received.body), callsIn(request));
    const told = (reply: Reply): Reply => {
      const losses = silentLosses(endpoint, request);
      return forced.length + losses.length > 0 ? { ...reply, forced: [...forced, ...losses] } : reply;
    };
    if (answer) {
      hasAnswered = true;
      checkPromptIsWhole(endpoint, body, answer.usage);
      return told(finishedReply(answer, scrub.raw(received.body), showUrl(endpoint.url)));
    }

    const raw = scrub.error(received.body);
    const { clues, quote } = readComplaint(raw);
    if (isRefusal(received) && UNPARSABLE_OUTPUT.test(clues))
      return told({ text: stringOf(valueAt(raw, ['error', 'failed_generation'])), calls: [], unparsable: quote, raw });
    const asked = { model: name, tools: request.tools, api, hasAnswered };
    return { fault: faultOf({ ...received, body: raw }, endpoint, asked), clues: isRefusal(received) ? clues : '' };
  }

  return {
    id,
    fingerprint: JSON.stringify([showUrl(endpoint.url), endpoint.api, name, digestOfExtras(endpoint)]),
    concurrency: endpoint.concurrency,
    async complete(request, signal) {
      let plan = [...adaptations.values()].reduce(adapt, { request, api: endpoint.api, forced: [] });
      const tried: Adaptation[] = [];
      let refusal: ModelFault | undefined;
      for (;;) {
        const outcome = await attempt(plan, signal);
        if (!('fault' in outcome)) {
          for (const adaptation of tried) adaptations.set(adaptation.sentence, adaptation);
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
      const opened = transport;
      transport = undefined;
      await (await opened)?.close();
    },
  };
}

export async function listHttpModels(endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  const { apiKey, headers, listingHeaders } = endpoint;
  const own = apiKey && listingHeaders?.(apiKey);
  const transport = await connect({ ...endpoint, headers: { ...own, ...headers } });
  const received = await transport.send('/models', undefined, signal).finally(() => transport.close());
  const { body } = received;
  const listed = Array.isArray(body) ? body : member(body, 'data');
  // Ollama says null when it has no models.
  if (isRefusal(received) || !(Array.isArray(listed) || listed === null)) {
    throw faultOf({ ...received, body: scrubberFor(endpoint).error(body) }, endpoint);
  }
  const names = (listed ?? []).map((model) => stringOf(member(model, 'id')));
  return [...new Set(names)].filter(Boolean).sort();
}

/** The client is loaded late: a run that the cache answers never needs it. */
async function connect(endpoint: Endpoint): Promise<Transport> {
  return (await import('./transport')).connect(endpoint);
}

function callsIn({ messages }: ModelRequest): number {
  return messages.reduce((count, message) => count + (message.tool_calls?.length ?? 0), 0);
}

function isRefusal({ status, body }: Received): boolean {
  return status >= 300 || errorIn(body) !== undefined;
}

function faultOf(received: Received, endpoint: Endpoint, asked?: HttpRefusal['asked']): ModelFault {
  const complaint = readComplaint(received.body);
  return isRefusal(received) || complaint.isWebPage
    ? refusalFault({ ...received, complaint, asked }, endpoint)
    : junkFault(complaint, endpoint);
}
