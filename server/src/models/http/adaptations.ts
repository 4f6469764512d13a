import { isObject, tryParseJson } from '../../base/json';
import type { Api, ChatMessage, ModelRequest, RequestSettings } from '../model';
import type { Endpoint } from '../providers';
import { WANTS_RESPONSES } from './faults';

/** A request as it will be sent, and how it has come to differ from what the author wrote. */
export interface AdaptedRequest {
  request: ModelRequest;
  api: Api;
  forced: string[];
}

/** A change that a provider forces. Never one to a tool definition: those are what is being measured. */
export interface Adaptation {
  /** What reports say of it. It also tells one adaptation from another. */
  sentence: string;
  /** Undefined when the plan has nothing to change. */
  apply(plan: AdaptedRequest): Partial<AdaptedRequest> | undefined;
}

const UNSUPPORTED =
  /unsupported|not support|support the provided|deprecated|(unknown|unrecognized) (parameter|name|field|request arg)|extra inputs are not permitted|extra_forbidden/i;
const TOKEN_LIMITS = ['max_tokens', 'max_completion_tokens'];

const toResponses: Adaptation = {
  sentence: 'The model refused Chat Completions, so it was asked by the Responses API.',
  apply: ({ api }) => (api === 'chat' ? { api: 'responses' } : undefined),
};

const schemaInPrompt: Adaptation = {
  sentence: 'The provider takes no schema for its reply, so the schema was put in the prompt.',
  apply({ request: { replySchema, ...request } }) {
    if (!replySchema) return undefined;
    const demand = `Reply with nothing but JSON that fits this schema:\n${JSON.stringify(replySchema)}`;
    return { request: { ...request, system: [request.system, demand].filter(Boolean).join('\n\n') } };
  },
};

/** llama.cpp and vLLM parse the arguments of earlier calls, and fail on any that are not an object. */
const soundArguments = changingTurns(
  'Arguments of earlier calls that were not a JSON object were sent as {}.',
  (turn) => {
    const isSound = (call: { function: { arguments: string } }): boolean =>
      isObject(tryParseJson(call.function.arguments));
    if (!turn.tool_calls || turn.tool_calls.every(isSound)) return undefined;
    const tool_calls = turn.tool_calls.map((call) =>
      isSound(call) ? call : { ...call, function: { ...call.function, arguments: '{}' } },
    );
    return { ...turn, tool_calls };
  },
);

const placeholderSignatures = changingTurns(
  "The model demands thought signatures, so earlier calls that it did not make were given Google's placeholder.",
  (turn) => {
    const [first, ...others] = turn.tool_calls ?? [];
    if (!first || 'extra_content' in first) return undefined;
    const signed = { ...first, extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };
    return { ...turn, tool_calls: [signed, ...others] };
  },
);

const emptyReasoning = changingTurns(
  'The model demands `reasoning_content`, so earlier turns that had none were given an empty one.',
  (turn) => (turn.reasoning_content === undefined ? { ...turn, reasoning_content: '' } : undefined),
);

/** What is needed before any refusal, because the provider would fail obscurely or say nothing. */
export function standingAdaptations({ ignores }: Endpoint): Adaptation[] {
  return [soundArguments, ...(ignores?.includes('replySchema') ? [schemaInPrompt] : [])];
}

export function adapt(plan: AdaptedRequest, adaptation: Adaptation): AdaptedRequest {
  const change = adaptation.apply(plan);
  return change ? { ...plan, ...change, forced: [...plan.forced, adaptation.sentence] } : plan;
}

/** The change that a refusal asks for, if this plan has not had it yet. */
export function remedyFor(clues: string, plan: AdaptedRequest, endpoint: Endpoint): Adaptation | undefined {
  const settings = Object.keys(plan.request.settings ?? {});
  const refused = UNSUPPORTED.test(clues) ? settings.filter((name) => mentions(clues, name)) : [];
  const remedies = [
    !endpoint.isApiChosen && WANTS_RESPONSES.test(clues) && toResponses,
    /thought.?signature/i.test(clues) && placeholderSignatures,
    /reasoning_content.*(passed back|missing)|missing.*reasoning_content/i.test(clues) && emptyReasoning,
    /response_format|text\.format/.test(clues) && schemaInPrompt,
    ...refused.map(withoutSetting),
  ];
  return remedies
    .filter((remedy) => remedy !== false)
    .find((remedy) => !plan.forced.includes(remedy.sentence) && remedy.apply(plan));
}

/** The changes that a reply reports as `forced`, in the order in which they were made. */
export function adaptationsBehind(forced: readonly string[], { settings = {} }: ModelRequest): Adaptation[] {
  const ofSettings = [...new Set([...Object.keys(settings), ...TOKEN_LIMITS])].map(withoutSetting);
  const known = [toResponses, placeholderSignatures, emptyReasoning, schemaInPrompt, ...ofSettings];
  return forced.flatMap((sentence) => known.filter((each) => each.sentence === sentence));
}

function withoutSetting(name: string): Adaptation {
  return TOKEN_LIMITS.includes(name) ? renaming(name) : dropping(name);
}

function mentions(clues: string, setting: string): boolean {
  const words: string[] = clues.replace('reasoning.effort', 'reasoning_effort').match(/\w+/g) ?? [];
  return words.includes(setting);
}

function dropping(name: string): Adaptation {
  return changingSetting(name, `The model refused \`${name}\`, so it was left out.`, (others) => others);
}

/** A token limit guards the bill, so it is never dropped. */
function renaming(name: string): Adaptation {
  const other = name === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  return changingSetting(name, `The model refused \`${name}\`, so it was sent as \`${other}\`.`, (others, limit) => ({
    [other]: limit,
    ...others,
  }));
}

function changingSetting(
  name: string,
  sentence: string,
  change: (others: RequestSettings, value: RequestSettings[string]) => RequestSettings,
): Adaptation {
  return {
    sentence,
    apply({ request }) {
      const { [name]: value, ...others } = request.settings ?? {};
      return value === undefined ? undefined : { request: { ...request, settings: change(others, value) } };
    },
  };
}

/** `change` is given each of the assistant's turns, and returns nothing for one that may stay. */
function changingTurns(sentence: string, change: (turn: ChatMessage) => ChatMessage | undefined): Adaptation {
  return {
    sentence,
    apply({ request }) {
      const messages = request.messages.map((turn) => (turn.role === 'assistant' ? (change(turn) ?? turn) : turn));
      const isChanged = messages.some((turn, index) => turn !== request.messages[index]);
      return isChanged ? { request: { ...request, messages } } : undefined;
    },
  };
}
