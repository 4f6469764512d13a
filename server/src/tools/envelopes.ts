import { isObject, valueAt, type Json, type JsonObject, type Path } from '../base/json';

export type EnvelopeId =
  'openai-chat' | 'openai-responses' | 'openai-function' | 'anthropic' | 'gemini' | 'bedrock' | 'mcp' | 'vscode';

/** How one provider wraps a tool. */
export interface Envelope {
  id: EnvelopeId;
  label: string;
  /** From the list's entry to the object that holds the name. */
  body: Path;
  descriptionKey: string;
  /** From the body to the schema. The first is the usual one. */
  schemaPaths: readonly [Path, ...Path[]];
  /** Whether an entry is a tool of this kind on its own evidence, wherever it stands. */
  recognises(entry: JsonObject): boolean;
}

const isNamed = (body: Json | undefined): body is JsonObject => isObject(body) && typeof body.name === 'string';
const rootType = (entry: JsonObject): Json | undefined => valueAt(entry, ['parameters', 'type']);

/** Calls, contract ABIs and API docs also say `type: "function"`; their other keys give them away. */
function isFunctionBody(body: Json | undefined): boolean {
  if (!isNamed(body) || 'arguments' in body) return false;
  const { parameters } = body;
  if (isObject(parameters) && (typeof parameters.type === 'string' || isObject(parameters.properties))) return true;
  const keys = Object.keys(body).filter((key) => key !== 'type' && key !== 'name');
  return (
    !Array.isArray(parameters) &&
    keys.length > 0 &&
    keys.every((key) => ['description', 'parameters', 'strict'].includes(key))
  );
}

const isDescribed = (body: Json | undefined): boolean =>
  isNamed(body) && typeof body.description === 'string' && !('arguments' in body);

const flat = { body: [], descriptionKey: 'description' };

/** The most specific come first. */
export const ENVELOPES: Record<EnvelopeId, Envelope> = {
  'openai-chat': {
    ...flat,
    id: 'openai-chat',
    label: 'OpenAI Chat Completions',
    body: ['function'],
    schemaPaths: [['parameters']],
    recognises: (entry) =>
      (entry.type ?? 'function') === 'function' && (isFunctionBody(entry.function) || isDescribed(entry.function)),
  },
  bedrock: {
    ...flat,
    id: 'bedrock',
    label: 'Bedrock Converse',
    body: ['toolSpec'],
    schemaPaths: [['inputSchema', 'json']],
    recognises: (entry) => isNamed(entry.toolSpec),
  },
  vscode: {
    ...flat,
    id: 'vscode',
    label: 'VS Code',
    descriptionKey: 'modelDescription',
    schemaPaths: [['inputSchema']],
    recognises: (entry) =>
      isNamed(entry) &&
      typeof entry.modelDescription === 'string' &&
      ('displayName' in entry || 'inputSchema' in entry),
  },
  anthropic: {
    ...flat,
    id: 'anthropic',
    label: 'Anthropic',
    schemaPaths: [['input_schema']],
    recognises: (entry) => isNamed(entry) && isObject(entry.input_schema),
  },
  mcp: {
    ...flat,
    id: 'mcp',
    label: 'MCP',
    schemaPaths: [['inputSchema']],
    recognises: (entry) => isNamed(entry) && isObject(entry.inputSchema),
  },
  'openai-responses': {
    ...flat,
    id: 'openai-responses',
    label: 'OpenAI Responses',
    schemaPaths: [['parameters']],
    recognises: (entry) => entry.type === 'function' && isFunctionBody(entry),
  },
  gemini: {
    ...flat,
    id: 'gemini',
    label: 'Gemini',
    schemaPaths: [['parameters'], ['parametersJsonSchema'], ['parameters_json_schema']],
    recognises: (entry) =>
      isNamed(entry) &&
      (isObject(entry.parametersJsonSchema ?? entry.parameters_json_schema) || rootType(entry) === 'OBJECT'),
  },
  'openai-function': {
    ...flat,
    id: 'openai-function',
    label: 'OpenAI function',
    schemaPaths: [['parameters']],
    recognises: (entry) =>
      isNamed(entry) &&
      !('type' in entry) &&
      /^(object|dict)$/i.test(typeof rootType(entry) === 'string' ? (rootType(entry) as string) : ''),
  },
};

export function recognise(entry: JsonObject): Envelope | undefined {
  return Object.values(ENVELOPES).find((envelope) => envelope.recognises(entry));
}

/**
 * The envelope of an entry that is too bare to tell, among tools in `usual`. Undefined for a provider's built-in
 * tool, such as `{googleSearch: {}}` or `{type: "web_search"}`.
 */
export function recogniseAmong(entry: JsonObject, usual: Envelope): Envelope | undefined {
  if (isObject(entry.function)) return ENVELOPES['openai-chat'];
  if (isObject(entry.toolSpec)) return ENVELOPES.bedrock;
  if (entry.type !== undefined && entry.type !== 'function') return undefined;
  const hasToolKey = ['name', usual.descriptionKey, usual.schemaPaths[0][0] ?? ''].some((key) => key in entry);
  if (!hasToolKey) return undefined;
  if (usual.body.length === 0) return usual;
  return entry.type === 'function' ? ENVELOPES['openai-responses'] : ENVELOPES['openai-function'];
}
