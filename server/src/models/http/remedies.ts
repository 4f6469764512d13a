import { isObject, tryParseJson } from '../../base/json';
import { type Adaptation, type AdaptedRequest, changingTurns, schemaInPrompt } from '../adaptation';
import type { Endpoint } from '../endpoint';
import { KNOWN_PROVIDERS } from '../providers/registry';
import { WANTS_RESPONSES } from './faults';
import { streamed, uncountedStream } from './stream/streaming';

const UNSUPPORTED =
  /unsupported|n[o'’]t support|not enabled|support the provided|deprecated|(unknown|unrecognized) (parameter|name|field|request arg)|extra inputs are not permitted|extra_forbidden|extraneous key/i;
/** A token limit guards the bill, so it is never dropped. */
const OTHER_NAME = new Map([
  ['max_tokens', 'max_completion_tokens'],
  ['max_completion_tokens', 'max_tokens'],
]);
/** What other APIs call a setting. */
const SPELLINGS = new Map([
  ['reasoning_effort', /reasoning\.effort|\beffort\b|reasoningConfig|thinking.?(level|budget)/i],
  ['tool_choice', /toolChoice/],
  ['top_p', /topP/],
  ['stop', /stopSequences/],
  ['presence_penalty', /\bPenalty\b/],
  ['frequency_penalty', /\bPenalty\b/],
]);
const REFUSED = 'refused:';

/** llama.cpp and vLLM parse the arguments of earlier calls, and fail obscurely on any that are not an object. */
export const soundArguments: Adaptation = {
  id: 'object-arguments',
  sentence: 'Arguments of earlier calls that were not a JSON object were sent as {}.',
  apply: changingTurns((turn) => {
    const calls = turn.tool_calls?.map((call) =>
      isObject(tryParseJson(call.function.arguments))
        ? call
        : { ...call, function: { ...call.function, arguments: '{}' } },
    );
    return calls?.some((call, index) => call !== turn.tool_calls?.[index]) ? { ...turn, tool_calls: calls } : undefined;
  }),
};

const toResponses: Adaptation = {
  id: 'responses-api',
  sentence: 'The model refused Chat Completions, so it was asked by the Responses API.',
  askedBy: WANTS_RESPONSES,
  apply: ({ api }) => (api === 'chat' ? { api: 'responses' } : undefined),
};

const emptyReasoning: Adaptation = {
  id: 'empty-reasoning',
  sentence: 'The model demands `reasoning_content`, so earlier turns that had none were given an empty one.',
  askedBy: /reasoning_content.*(passed back|missing)|missing.*reasoning_content/i,
  apply: changingTurns((turn) =>
    turn.reasoning_content === undefined ? { ...turn, reasoning_content: '' } : undefined,
  ),
};

const REMEDIES = [
  toResponses,
  ...KNOWN_PROVIDERS.flatMap(({ remedies = [] }) => remedies),
  emptyReasoning,
  schemaInPrompt,
  uncountedStream,
  streamed,
];

/** The change that a refusal asks for, if this plan has not had it yet. */
export function remedyFor(clues: string, plan: AdaptedRequest, { isApiChosen }: Endpoint): Adaptation | undefined {
  const words: string[] = clues.match(/\w+/g) ?? [];
  const settings = UNSUPPORTED.test(clues) ? Object.keys(plan.request.settings ?? {}) : [];
  return [
    ...REMEDIES.filter((remedy) => remedy.askedBy?.test(clues) && !(isApiChosen && remedy === toResponses)),
    ...settings.filter((name) => words.includes(name) || SPELLINGS.get(name)?.test(clues)).map(withoutSetting),
  ].find((remedy) => !plan.made.some(({ id }) => id === remedy.id) && remedy.apply(plan));
}

export function remediesById(ids: readonly string[]): Adaptation[] {
  return ids.flatMap((id) =>
    id.startsWith(REFUSED) ? withoutSetting(id.slice(REFUSED.length)) : REMEDIES.filter((remedy) => remedy.id === id),
  );
}

function withoutSetting(name: string): Adaptation {
  const otherName = OTHER_NAME.get(name);
  return {
    id: REFUSED + name,
    sentence: `The model refused \`${name}\`, so it was ${otherName ? `sent as \`${otherName}\`` : 'left out'}.`,
    apply({ request }) {
      const { [name]: value, ...others } = request.settings ?? {};
      if (value === undefined) return undefined;
      return { request: { ...request, settings: otherName ? { [otherName]: value, ...others } : others } };
    },
  };
}
