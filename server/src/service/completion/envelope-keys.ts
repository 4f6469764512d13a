import type { Json, JsonObject, Path } from '../../base/json';
import type { Envelope, EnvelopeId } from '../../tools/envelopes';

const text = (description: string): JsonObject => ({ type: 'string', description });
const flag = (description: string): JsonObject => ({ type: 'boolean', description });
const object = (description: string, properties?: JsonObject): JsonObject => ({
  type: 'object',
  description,
  properties,
});

const strict = flag('Hold calls to the schema. The schema must then meet stricter rules');

/** The fields that an envelope has beside a name, a description and a schema. */
const FIELDS: Record<EnvelopeId, JsonObject> = {
  'openai-chat': { strict },
  'openai-responses': { strict },
  'openai-function': {},
  anthropic: {
    strict,
    input_examples: { type: 'array', description: 'Sample arguments' },
    cache_control: object('Cache the prompt up to this tool', { type: { const: 'ephemeral' } }),
  },
  gemini: { response: object('The schema of the result') },
  bedrock: {},
  mcp: {
    title: text('A name to show to people'),
    outputSchema: object('The schema of the structured result'),
    annotations: object('Hints on what a call does', {
      title: text('A name to show to people'),
      readOnlyHint: flag('It changes nothing'),
      destructiveHint: flag('It may delete or overwrite'),
      idempotentHint: flag('A repeated call has no further effect'),
      openWorldHint: flag('It reaches outside systems'),
    }),
  },
  vscode: {
    displayName: text('A name to show to people'),
    userDescription: text('A description to show to people'),
    toolReferenceName: text('The name to type after # in a prompt'),
    canBeReferencedInPrompt: flag('Whether a prompt can name it'),
    tags: { type: 'array', description: 'Labels by which extensions find it' },
    icon: text('A file or a theme icon'),
    when: text('A when clause under which it is offered'),
  },
};

/** The value that every entry of an envelope has under `type`. */
export function typeTag({ id }: Envelope): JsonObject {
  return id === 'openai-chat' || id === 'openai-responses' ? { type: 'function' } : {};
}

export function nested(
  path: Path,
  members: JsonObject,
  wrap: (inner: JsonObject) => Json = (inner) => inner,
): JsonObject {
  return path.reduceRight<JsonObject>((inner, key) => ({ [key]: wrap(inner) }), members);
}

/** An entry of a list of tools, as a schema. */
export function entrySchema(envelope: Envelope, schemaPath: Path): JsonObject {
  const asObject = (properties: JsonObject): JsonObject => ({ type: 'object', properties });
  const fields = {
    name: text('What the model calls it by'),
    [envelope.descriptionKey]: text('What it does, when to use it, and what it returns'),
    ...nested(schemaPath.slice(0, -1), { [schemaPath.at(-1) ?? '']: object('The schema of its arguments') }, asObject),
    ...FIELDS[envelope.id],
  };
  const { type } = typeTag(envelope);
  return asObject({
    ...(type !== undefined && { type: { type: 'string', const: type } }),
    ...nested(envelope.body, fields, asObject),
  });
}
