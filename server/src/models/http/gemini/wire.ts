import { memoize } from '../../../base/collections';
import { isObject, itemsOf, type Json, member, valueAt } from '../../../base/json';
import { walkSchema } from '../../../base/schema/schema';
import type { ToolDefinition } from '../../../tools/definition';
import { stringOf, toolCall } from '../../content';
import { hasVersion } from '../../endpoint';
import type { Usage } from '../../model';
import { unsentFields } from '../../unsent';
import { instructionsOf, movedInstructions, unsentSettings } from '../turns';
import type { Wire } from '../wire';
import { geminiConfig } from './config';
import { GEMINI, geminiContents } from './contents';
import { geminiTools, isSubset } from './declarations';

const NOT_STRICT = 'Gemini has no `strict`, so arguments were not held to the schema.';
const NOT_CLOSED = "Gemini's `parameters` has no `additionalProperties`, so it was left out, as Google's SDK does.";
const PARTS = ['candidates', 0, 'content', 'parts'];

const isVertex = ({ hostname, pathname }: URL): boolean =>
  /\/projects\/[^/]+\/locations\//.test(pathname) || /(^|-)aiplatform\.([\w.]+\.)?googleapis\.com$/.test(hostname);

const versionFor = (url: URL): string => (hasVersion(url) ? '' : isVertex(url) ? '/v1beta1' : '/v1beta');

const droppedOfTools = memoize((tools: readonly ToolDefinition[]): string[] => {
  const subsets = tools.filter(isSubset).flatMap(({ parameters }) => walkSchema(parameters));
  return [
    ...(tools.some(({ strict }) => strict) ? [NOT_STRICT] : []),
    ...(subsets.some(({ schema }) => 'additionalProperties' in schema) ? [NOT_CLOSED] : []),
    ...unsentFields(tools, GEMINI, ['output_schema']),
  ];
});

/** Google's generateContent, at the Gemini API or on Vertex. */
export const generateContent: Wire = {
  keyHeader: 'x-goog-api-key',

  path(model, { url }) {
    const named = /^(models|tunedModels|publishers|endpoints)\//.test(model) ? model : `models/${model}`;
    const resource = isVertex(url) && named.startsWith('models/') ? `publishers/google/${named}` : named;
    // The name may come from a project's file, so it must not lead to another path.
    const [collection = '', ...rest] = resource.split('/');
    const safe = rest.includes('..') ? [rest.join('/')] : rest;
    return `${versionFor(url)}/${[collection, ...safe.map(encodeURIComponent)].join('/')}:generateContent`;
  },

  write(model, request) {
    const instructions = instructionsOf(request).map((text) => ({ text }));
    return {
      contents: geminiContents(request.messages),
      ...(instructions.length > 0 && { systemInstruction: { role: 'user', parts: instructions } }),
      ...geminiConfig(model, request).fields,
      tools: request.tools.length > 0 ? geminiTools(request.tools) : undefined,
    };
  },

  drops: (request, model) => [
    ...droppedOfTools(request.tools),
    ...unsentSettings(geminiConfig(model, request).unsent, GEMINI),
    ...movedInstructions(request, GEMINI),
  ],

  read(body, earlierCalls, sourceAt) {
    const blocked = stringOf(valueAt(body, ['promptFeedback', 'blockReason']));
    const candidate = valueAt(body, ['candidates', 0]);
    if (!blocked && !isObject(candidate)) return undefined;
    const parts = itemsOf(valueAt(body, PARTS));
    const called = parts.flatMap((part, at) => (isObject(member(part, 'functionCall')) ? [at] : []));
    return {
      text: parts.map((part) => (member(part, 'thought') ? '' : stringOf(member(part, 'text')))).join(''),
      calls: called.map((at, index) => {
        const call = member(parts[at], 'functionCall');
        const args = member(call, 'args') === null ? undefined : sourceAt([...PARTS, at, 'functionCall', 'args']);
        return toolCall(earlierCalls + index, member(call, 'id'), member(call, 'name'), args);
      }),
      usage: usageIn(member(body, 'usageMetadata')),
      ...(parts.length > 0 && { echo: { gemini_parts: parts } }),
      endings: [blocked && `filtered: ${blocked}`, stringOf(member(candidate, 'finishReason'))].filter(Boolean),
    };
  },

  listing: {
    path: ({ url }) => (isVertex(url) ? undefined : `${versionFor(url)}/models?pageSize=1000`),
    read(body) {
      const models = member(body, 'models');
      if (!Array.isArray(models)) return undefined;
      return models
        .filter((model) => itemsOf(member(model, 'supportedGenerationMethods')).includes('generateContent'))
        .map((model) => stringOf(member(model, 'name')).replace(/^models\//, ''));
    },
  },
};

/** A count of zero is left out. */
function usageIn(usage: Json | undefined): Usage | undefined {
  const count = (name: string): number => Number(member(usage, `${name}TokenCount`)) || 0;
  if (count('prompt') === 0) return undefined;
  return {
    input: count('prompt'),
    output: count('candidates') + count('thoughts'),
    ...(count('cachedContent') > 0 && { cachedInput: count('cachedContent') }),
  };
}
