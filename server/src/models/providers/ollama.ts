import { memoize } from '../../base/collections';
import type { ToolDefinition } from '../../tools/definition';
import { type SchemaNode, walkSchema } from '../../base/schema/schema';
import { ModelFault } from '../fault';
import type { Provider } from './provider';

const DROPPED: [what: string, keyword: RegExp][] = [
  ['bounds, such as `minimum` and `maxLength`,', /^(m(in|ax)(imum|Length|Items)|exclusiveM(in|ax)imum|multipleOf)$/],
  ...['default', 'format', 'pattern', 'const'].map((name): [string, RegExp] => [`\`${name}\``, RegExp(`^${name}$`)]),
];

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
  drops({ tools, settings }) {
    const hasChoice = tools.length > 0 && (settings?.tool_choice ?? 'auto') !== 'auto';
    return [...droppedKeywords(tools), ...(hasChoice ? ['Ollama may ignore `tool_choice`.'] : [])];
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

/** Ollama reads properties and `anyOf` into a fixed structure, and passes `items` and `$defs` on whole. */
function isParsed({ parent, keyword }: SchemaNode): boolean {
  return !parent || ((keyword === 'properties' || keyword === 'anyOf') && isParsed(parent));
}
