import { memoize } from '../../base/collections';
import type { ToolDefinition } from '../../tools/definition';
import { type SchemaNode, walkSchema } from '../../base/schema/schema';
import { ModelFault } from '../fault';
import type { ModelRequest, Usage } from '../model';
import type { Endpoint } from '../providers';

const OLLAMA_DROPS: [what: string, keyword: RegExp][] = [
  ['bounds, such as `minimum` and `maxLength`,', /^(m(in|ax)(imum|Length|Items)|exclusiveM(in|ax)imum|multipleOf)$/],
  ...['default', 'format', 'pattern', 'const'].map((name): [string, RegExp] => [`\`${name}\``, RegExp(`^${name}$`)]),
];

/** Text and JSON take about four characters a token. */
const IMPLAUSIBLE_CHARACTERS_PER_TOKEN = 7;
/** No context is so small that a prompt would be cut to fewer tokens. */
const SMALLEST_CUT_PROMPT = 1000;

/** What a provider is known to discard without a word, as far as this request holds it. */
export function silentLosses({ label, ignores = [] }: Endpoint, { tools, settings }: ModelRequest): string[] {
  const losses = ignores.includes('keywords') ? [...droppedByOllama(tools)] : [];
  if (ignores.includes('strict') && tools.some((tool) => tool.strict))
    losses.push(`${label}'s compatible API ignores \`strict\`, so arguments were not held to the schema.`);
  if (ignores.includes('toolChoice') && tools.length > 0 && (settings?.tool_choice ?? 'auto') !== 'auto')
    losses.push(`${label} may ignore \`tool_choice\`.`);
  return losses;
}

/** A model that saw only the end of the prompt may never have seen the tools, so its reply says nothing of them. */
export function checkPromptIsWhole({ ignores = [] }: Endpoint, body: string, usage: Usage | undefined): void {
  if (!ignores.includes('longPrompt') || !usage || usage.input < SMALLEST_CUT_PROMPT) return;
  // The tokens of a picture do not follow from its size.
  if (body.replace(/;base64,[^"]*/g, '').length / usage.input <= IMPLAUSIBLE_CHARACTERS_PER_TOKEN) return;
  throw new ModelFault(
    'rejected-request',
    `Ollama cut the prompt to fit its context: it read only ${usage.input} tokens. Raise OLLAMA_CONTEXT_LENGTH on the server.`,
  );
}

const droppedByOllama = memoize((tools: readonly ToolDefinition[]): string[] => {
  const nodes = tools.flatMap((tool) => walkSchema(tool.parameters)).filter(isParsedByOllama);
  const used = [...new Set(nodes.flatMap((node) => Object.keys(node.schema)))];
  return OLLAMA_DROPS.filter(([, keyword]) => used.some((name) => keyword.test(name))).map(
    ([what]) => `Ollama drops ${what} from schemas before the model sees them.`,
  );
});

/** Ollama reads properties and `anyOf` into a fixed structure, and passes `items` and `$defs` on whole. */
function isParsedByOllama({ parent, keyword }: SchemaNode): boolean {
  return !parent || ((keyword === 'properties' || keyword === 'anyOf') && isParsedByOllama(parent));
}
