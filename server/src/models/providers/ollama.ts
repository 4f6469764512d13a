import { memoize } from '../../base/collections';
import { isObject } from '../../base/json';
import { code, listOf } from '../../base/text';
import type { ToolDefinition } from '../../tools/definition';
import { argumentName, type SchemaNode, walkSchema } from '../../base/schema/schema';
import type { Adaptation } from '../adaptation';
import { ModelFault } from '../fault';
import { type Api, isNative, type RequestSettings } from '../model';
import type { Provider } from './provider';

const DROPPED: [what: string, keyword: RegExp][] = [
  ['bounds, such as `minimum` and `maxLength`,', /^(m(in|ax)(imum|Length|Items)|exclusiveM(in|ax)imum|multipleOf)$/],
  ...['default', 'format', 'pattern', 'const', 'additionalProperties'].map((name): [string, RegExp] => [
    `\`${name}\``,
    RegExp(`^${name}$`),
  ]),
];

/** Without these, a parameter may be left with no type and no members. */
const SHAPING = ['$ref', 'oneOf', 'allOf', 'prefixItems', 'patternProperties'];

/** What its `/v1` reads of a request. `tool_choice` is told of apart, and `store` is only ever false. */
const READ_BY_BOTH = [
  ...['temperature', 'top_p', 'max_tokens', 'reasoning', 'reasoning_effort', 'response_format'],
  ...['stream', 'tool_choice', 'store'],
];
const READ_BY_CHAT = ['seed', 'stop', 'frequency_penalty', 'presence_penalty', 'logprobs', 'top_logprobs'];
const READ_BY_RESPONSES = ['max_completion_tokens', 'max_output_tokens', 'text', 'truncation'];
const INSTEAD: Record<string, string> = {
  options: 'Write `temperature`, `top_p`, `seed` and `stop` directly under `request`, and the rest in a Modelfile.',
  num_ctx: 'Set OLLAMA_CONTEXT_LENGTH on the server.',
  think: 'Write `reasoning_effort`, where `none` turns thinking off.',
  num_predict: 'Write `max_tokens`.',
};

const olderLimitName: Adaptation = {
  id: 'max-tokens',
  sentence: 'Ollama ignores `max_completion_tokens`, so it was sent as `max_tokens`.',
  apply({ request, api }) {
    const { max_completion_tokens: limit, ...settings } = request.settings ?? {};
    if (limit === undefined || api === 'responses') return undefined;
    return { request: { ...request, settings: { ...settings, max_tokens: limit } } };
  },
};

/** Text and JSON take about four characters a token. */
const IMPLAUSIBLE_CHARACTERS_PER_TOKEN = 7;
/** No context is so small that a prompt would be cut to fewer tokens. */
const SMALLEST_CUT_PROMPT = 1000;

export const ollama: Provider = {
  name: 'ollama',
  label: 'Ollama',
  urlVariable: 'OLLAMA_HOST',
  baseUrl: 'http://127.0.0.1:11434/v1',
  apiPath: '/v1',
  toAddress: (host) => (host.includes('://') ? host : `http://${host}${/:\d+(\/|$)/.test(host) ? '' : ':11434'}`),
  // Ollama queues what it cannot serve at once, and a queued request may time out.
  concurrency: 1,
  adaptations: [olderLimitName],
  drops({ tools, settings }, api) {
    const hasChoice = tools.length > 0 && (settings?.tool_choice ?? 'auto') !== 'auto';
    return [
      ...tools.flatMap(lostShapes),
      ...droppedKeywords(tools),
      ...(hasChoice ? ['Ollama may ignore `tool_choice`.'] : []),
      ...ignoredSettings(settings ?? {}, api),
    ];
  },
  // A model that saw only the end of the prompt may never have seen the tools, so its reply says nothing of them.
  checkUsage(body, { input }) {
    if (input < SMALLEST_CUT_PROMPT) return;
    // The tokens of a picture do not follow from its size.
    if (body.replace(/;base64,[^"]*/g, '').length / input <= IMPLAUSIBLE_CHARACTERS_PER_TOKEN) return;
    throw new ModelFault(
      'rejected-request',
      `Ollama cut the prompt to fit its context: it read only ${input} tokens. Raise OLLAMA_CONTEXT_LENGTH on the server.`,
    );
  },
  errors: { unparsableCall: /error parsing tool call/i },
  advice: {
    unreachable: 'Start Ollama with `ollama serve`, or set OLLAMA_HOST to its address.',
    unknownModel: (name) => `Check the name, or fetch it with \`ollama pull ${name}\`.`,
  },
};

const droppedKeywords = memoize((tools: readonly ToolDefinition[]): string[] => {
  const nodes = tools.flatMap((tool) => walkSchema(tool.parameters)).filter(isParsed);
  const used = [...new Set(nodes.flatMap((node) => Object.keys(node.schema)))];
  return DROPPED.filter(([, keyword]) => used.some((name) => keyword.test(name))).map(
    ([what]) => `Ollama drops ${what} from schemas before the model sees them.`,
  );
});

/** A sentence of its own for each tool, so that a run lists it once, whichever others were offered with it. */
const lostShapes = memoize(({ name, parameters }: ToolDefinition): string[] => {
  const losses = walkSchema(parameters)
    .filter(isParsed)
    .flatMap((node) => lostKeywords(node).map((keyword) => `the ${code(keyword)} of ${placeOf(node)}`));
  if (losses.length === 0) return [];
  return [
    `In ${code(name)}, Ollama drops ${listOf([...new Set(losses)])}, so the model is not told what belongs there. A wrong argument there may be no fault of the definition.`,
  ];
});

function lostKeywords({ schema, parent }: SchemaNode): string[] {
  return [
    ...[...SHAPING, ...(parent ? [] : ['anyOf', 'definitions'])].filter((keyword) => keyword in schema),
    ...(isObject(schema.additionalProperties) ? ['additionalProperties'] : []),
  ];
}

function placeOf(node: SchemaNode): string {
  const namesTo = ({ parent, name }: SchemaNode): string[] => (parent ? namesTo(parent).concat(name ?? []) : []);
  return node.parent ? code(argumentName(namesTo(node))) : 'the whole schema';
}

/** Ollama reads properties, and `anyOf` below them, into a fixed structure. It passes `items` and `$defs` on whole. */
function isParsed({ parent, keyword }: SchemaNode): boolean {
  if (!parent) return true;
  return (keyword === 'properties' || (keyword === 'anyOf' && parent.parent !== undefined)) && isParsed(parent);
}

function ignoredSettings(settings: RequestSettings, api: Api): string[] {
  if (isNative(api)) return [];
  const read = [...READ_BY_BOTH, ...(api === 'responses' ? READ_BY_RESPONSES : READ_BY_CHAT)];
  return Object.keys(settings)
    .filter((name) => settings[name] !== undefined && !read.includes(name))
    .map((name) => `Ollama's /v1 ignores ${code(name)}. ${Object.hasOwn(INSTEAD, name) ? INSTEAD[name] : ''}`.trim());
}
