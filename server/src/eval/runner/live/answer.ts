import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { ifPossible } from '../../../base/errors';
import {
  asText,
  entriesOf,
  isObject,
  itemsOf,
  member,
  nestsDeeper,
  tryParseJson,
  type Json,
  type JsonObject,
} from '../../../base/json';
import { demandOf } from '../../../base/schema/breach-words';
import { validatorFor } from '../../../base/schema/validator';
import { HIDDEN, SECRET_MEMBER, SECRET_SHAPES } from '../../../base/secrets';
import { MAX_NESTING } from '../../../base/syntax/tree';
import { code, figure, truncate } from '../../../base/text';
import type { CallOutcome } from '../../../tools/mcp/client';
import { estimateTokens } from '../../../tools/tokens';
import type { ServerAnswer } from '../../conversation/live';
import { hiddenErrorIn } from './hidden-error';

const MAX_ANSWER_CHARACTERS = 100_000;
const MAX_MESSAGE_CHARACTERS = 2000;
const INPUT_DECLINED = 'The server asked for sampling, elicitation or roots, which Toolgauge declines.';

type Redact = (text: string) => string;

/** What a call came to, fit for a model and for a file. `redact` takes out the secrets that are known by their value. */
export function answerOf(outcome: CallOutcome, outputSchema: Json | undefined, redact: Redact): ServerAnswer {
  const hide: Redact = (text) => SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, HIDDEN), redact(text));
  const result = 'result' in outcome ? outcome.result : {};
  const refusal =
    'refusal' in outcome ? outcome.refusal : result.resultType === 'input_required' ? INPUT_DECLINED : undefined;
  const sent = result.structuredContent ?? undefined;
  const structured = sent === undefined || isTooDeep(sent) ? undefined : hiddenIn(sent, hide);
  const said = hide(refusal ?? textOf(result.content));
  const { text, plain } = readText(said === '' && structured !== undefined ? JSON.stringify(structured) : said, hide);
  const message = (whole: string | undefined): string | undefined => whole && truncate(whole, MAX_MESSAGE_CHARACTERS);

  const isRefused = refusal !== undefined || result.isError === true;
  const hiddenError = isRefused ? undefined : message(hiddenErrorIn(structured) ?? hiddenErrorIn(plain));
  const breach = isRefused ? undefined : breachOf(sent, outputSchema);
  const facts = {
    ...(isRefused && { error: message(text.trim()) || 'The call failed, with no message.' }),
    ...(hiddenError !== undefined && { hiddenError }),
    ...(breach !== undefined && { breach: message(hide(breach)) }),
    digest: hash('sha256', JSON.stringify([sent, result.content].find((part) => part && !isTooDeep(part)) ?? text)),
    tokens: estimateTokens(text),
    latencyMs: outcome.latencyMs,
  };
  if (text.length > MAX_ANSWER_CHARACTERS) {
    const cut = `${truncate(text, MAX_ANSWER_CHARACTERS)}\n[Cut: the result has ${figure(text.length)} characters.]`;
    return { ...facts, text: cut, value: cut, isCut: true };
  }
  const fits = structured !== undefined && JSON.stringify(structured).length <= 2 * MAX_ANSWER_CHARACTERS;
  return { ...facts, text, value: fits ? structured : plain };
}

const isTooDeep = (value: Json): boolean => nestsDeeper(value, MAX_NESTING);

/** JSON may spell a secret with escapes. Its text is then written anew. */
function readText(text: string, hide: Redact): { text: string; plain: Json } {
  const parsed = tryParseJson(text);
  if (parsed === undefined || isTooDeep(parsed)) return { text, plain: text };
  const plain = hiddenIn(parsed, hide);
  return { text: isDeepStrictEqual(plain, parsed) ? text : JSON.stringify(plain), plain };
}

function hiddenIn(value: Json, hide: Redact, key = ''): Json {
  if (typeof value === 'string') return value !== '' && SECRET_MEMBER.test(key) ? HIDDEN : hide(value);
  if (typeof value === 'number') return hide(String(value)) === String(value) ? value : HIDDEN;
  if (Array.isArray(value)) return value.map((item) => hiddenIn(item, hide, key));
  if (!isObject(value)) return value;
  return Object.fromEntries(entriesOf(value).map(([name, item]) => [hide(name), hiddenIn(item, hide, name)]));
}

function textOf(content: Json | undefined): string {
  return typeof content === 'string' ? content : itemsOf(content).map(blockText).join('\n');
}

/** What is not text is described. */
function blockText(block: Json): string {
  if (!isObject(block)) return typeof block === 'string' ? block : '[unreadable content]';
  const { text, uri, mimeType, data, blob }: JsonObject = isObject(block.resource) ? block.resource : block;
  if (typeof text === 'string') return text;
  const encoded = data ?? blob;
  const size = typeof encoded === 'string' ? `${figure(Buffer.byteLength(encoded, 'base64'))} bytes` : undefined;
  const parts = [block.type ?? 'content', uri, mimeType, size].filter((part) => typeof part === 'string');
  // A `data:` URI holds all of the content.
  return `[${parts.map((part) => part.replace(/^(data:[^,]*),.*/s, '$1')).join(', ')}]`;
}

function breachOf(structured: Json | undefined, schema: Json | undefined): string | undefined {
  if (structured !== undefined && isTooDeep(structured))
    return `\`structuredContent\` nests over ${MAX_NESTING} levels deep, and was not read.`;
  if (!isObject(schema)) return undefined;
  if (structured === undefined) return 'The tool has an `outputSchema`, and its result has no `structuredContent`.';
  // A schema that cannot be used is a finding of lint's.
  const [first] = ifPossible(() => validatorFor(schema).breaches(structured)) ?? [];
  if (!first) return undefined;
  // Without indexes, the same fault has the same words in each result.
  const steps = first.path.reduce<{ path: string; at?: Json }>(
    ({ path, at }, step) => ({
      path: Array.isArray(at) ? `${path}[]` : `${path}.${asText(step)}`,
      at: member(at, step),
    }),
    { path: '', at: structured },
  );
  return `${steps.path ? code(steps.path.replace(/^\./, '')) : 'The result'} must ${demandOf(first)}.`;
}
