import { type Json, member, valueAt } from '../../base/json';
import { stringOf } from '../content';
import { ModelFault } from '../fault';
import type { Api, Model, Reply } from '../model';
import { type Endpoint, showUrl } from '../providers';
import { chat } from './chat';
import { errorIn, readComplaint } from './complaint';
import { junkFault, type Refusal, refusalFault } from './faults';
import { responses } from './responses';
import { scrubberFor } from './secrets';
import { connect, type Received } from './transport';
import type { Answer, Wire } from './wire';

const WIRES: Record<Api, Wire> = { chat, responses, prompt: chat };

/** How Groq, Gemini, Ollama, llama.cpp and Bedrock say that the model wrote a call which they could not read. */
const UNPARSABLE_OUTPUT =
  /tool_use_failed|output_parse_failed|malformed.function.call|error parsing tool call|failed to parse input at pos|model produced (invalid|output that)/i;

export function httpModel(id: string, name: string, endpoint: Endpoint): Model {
  const wire = WIRES[endpoint.api];
  const send = connect(endpoint);
  const scrub = scrubberFor(endpoint);
  return {
    id,
    fingerprint: JSON.stringify([showUrl(endpoint.url), endpoint.api, name]),
    concurrency: endpoint.concurrency,
    async complete(request, signal) {
      const received = await send(wire.path, wire.write(name, request), signal);
      const answer = isRefusal(received) ? undefined : wire.read(scrub.answer(received.body));
      if (answer) return replyOf(answer, scrub.raw(received.body), endpoint);

      const raw = scrub.error(received.body);
      const { clues, quote } = readComplaint(raw);
      if (!UNPARSABLE_OUTPUT.test(clues))
        throw faultOf({ ...received, body: raw }, endpoint, { model: name, tools: request.tools });
      return { text: stringOf(valueAt(raw, ['error', 'failed_generation'])), calls: [], unparsable: quote, raw };
    },
    close: () => Promise.resolve(),
  };
}

export async function listHttpModels(endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  const received = await connect(endpoint)('/models', undefined, signal);
  const { body } = received;
  const listed = Array.isArray(body) ? body : member(body, 'data');
  // Ollama says null when it has no models.
  if (isRefusal(received) || !(Array.isArray(listed) || listed === null)) {
    throw faultOf({ ...received, body: scrubberFor(endpoint).error(body) }, endpoint);
  }
  const names = (listed ?? []).map((model) => stringOf(member(model, 'id')));
  return [...new Set(names)].filter(Boolean).sort();
}

function isRefusal({ status, body }: Received): boolean {
  return status >= 300 || errorIn(body) !== undefined;
}

function faultOf(received: Received, endpoint: Endpoint, asked?: Refusal['asked']): ModelFault {
  const complaint = readComplaint(received.body);
  return isRefusal(received) || complaint.isWebPage
    ? refusalFault({ ...received, complaint, asked }, endpoint)
    : junkFault(complaint, endpoint);
}

function replyOf({ ending, ...reply }: Answer, raw: Json, endpoint: Endpoint): Reply {
  if (UNPARSABLE_OUTPUT.test(ending))
    return { ...reply, unparsable: `The provider could not read the call (${ending}).`, raw };
  if (/\b(length|max_(output_)?tokens)\b/.test(ending)) {
    throw new ModelFault(
      'cut-off',
      'The reply was cut off by the token limit. Raise max_completion_tokens under `request` in the case file, or the context size of the server.',
    );
  }
  if (/\bcontent_filter\b/.test(ending)) {
    throw new ModelFault('rejected-request', "The provider's content filter withheld the reply. Reword the case.");
  }
  if (/\b(error|failed|cancelled|abort|incomplete|in_progress|queued)\b/.test(ending)) {
    throw new ModelFault('server', `${showUrl(endpoint.url)} did not finish the reply (${ending}). Try again later.`);
  }
  return { ...reply, raw };
}
