import type { Api, ChatMessage, ModelRequest } from './model';

/** A request as it will be sent, and the changes by which it differs from what the author wrote. */
export interface AdaptedRequest {
  request: ModelRequest;
  api: Api;
  made: Adaptation[];
}

/** A change that a provider forces. Never one to a tool definition: those are what is being measured. */
export interface Adaptation {
  /** Run files hold it, so it never changes. */
  id: string;
  /** What reports say of it. */
  sentence: string;
  /** The words of a refusal that it may cure. */
  askedBy?: RegExp;
  /** Undefined when the plan has nothing to change. */
  apply(plan: AdaptedRequest): Partial<AdaptedRequest> | undefined;
}

export function adapt(plan: AdaptedRequest, adaptation: Adaptation): AdaptedRequest {
  const change = adaptation.apply(plan);
  return change ? { ...plan, ...change, made: [...plan.made, adaptation] } : plan;
}

export const schemaInPrompt: Adaptation = {
  id: 'schema-in-prompt',
  sentence: 'The provider takes no schema for its reply, so the schema was put in the prompt.',
  askedBy: /response_format|(text|output_config)\.format|textFormat|response_json_schema|JSON mode is not/,
  apply({ request: { replySchema, ...request } }) {
    if (!replySchema) return undefined;
    const demand = `Reply with nothing but JSON that fits this schema:\n${JSON.stringify(replySchema)}`;
    return { request: { ...request, system: [request.system, demand].filter(Boolean).join('\n\n') } };
  },
};

/** `change` is given each of the assistant's turns, and returns nothing for one that may stay. */
export function changingTurns(change: (turn: ChatMessage) => ChatMessage | undefined): Adaptation['apply'] {
  return ({ request }) => {
    const messages = request.messages.map((turn) => (turn.role === 'assistant' ? (change(turn) ?? turn) : turn));
    const isChanged = messages.some((turn, index) => turn !== request.messages[index]);
    return isChanged ? { request: { ...request, messages } } : undefined;
  };
}
