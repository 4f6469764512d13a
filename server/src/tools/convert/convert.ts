import { entriesOf, isObject, toPointer, type Json, type JsonObject } from '../../base/json';
import { displayPath } from '../../base/files';
import { isCode } from '../../base/syntax/source';
import { code } from '../../base/text';
import { besideTools, builtInsOf } from './other-entries';
import { geminiParameters } from './gemini';
import { CONVERSIONS, type Conversion } from './names';
import { Notes, type Note } from './notes';
import { forOpenAi, inCurrentDialect, withPlainRoot } from './schemas';
import { forOpenAiStrict } from './strict';
import { ENVELOPES, type Envelope } from '../envelopes';
import { instructionsText } from '../instructions';
import { definitionOf } from '../portable';
import type { Toolset, ToolSpec } from '../toolset';

export { CONVERSIONS, type Conversion };

export interface Converted {
  value: Json;
  notes: string[];
}

interface Writer {
  envelope: Envelope;
  /** The entry for a tool. `fields` are all of its keys but the schema. */
  entry(fields: JsonObject, schema: JsonObject, note: Note): JsonObject;
  list?(entries: Json[]): Json;
  /** Keys of other envelopes that this one has, by their name there. */
  takes?: Record<string, string>;
}

function openAiBody({ strict, ...fields }: JsonObject, schema: JsonObject, note: Note): JsonObject {
  const parameters = (strict === true ? forOpenAiStrict : forOpenAi)(inCurrentDialect(schema), note);
  return { ...fields, parameters, ...(typeof strict === 'boolean' && { strict }) };
}

const WRITERS: Record<Conversion, Writer> = {
  mcp: {
    envelope: ENVELOPES.mcp,
    takes: { displayName: 'title', responseJsonSchema: 'outputSchema' },
    entry: (fields, schema) => ({ ...fields, inputSchema: { type: 'object', ...schema } }),
    list: (tools) => ({ tools }),
  },
  openai: {
    envelope: ENVELOPES['openai-chat'],
    entry: (...parts) => ({ type: 'function', function: openAiBody(...parts) }),
  },
  'openai-strict': {
    envelope: ENVELOPES['openai-chat'],
    entry: (fields, ...rest) => ({ type: 'function', function: openAiBody({ ...fields, strict: true }, ...rest) }),
  },
  responses: {
    envelope: ENVELOPES['openai-responses'],
    entry: (fields, ...rest) => ({
      type: 'function',
      ...openAiBody({ ...fields, strict: fields.strict === true }, ...rest),
    }),
  },
  anthropic: {
    envelope: ENVELOPES.anthropic,
    entry: (fields, schema, note) => ({ ...fields, input_schema: withPlainRoot(inCurrentDialect(schema), note) }),
  },
  gemini: {
    envelope: ENVELOPES.gemini,
    takes: { outputSchema: 'responseJsonSchema' },
    entry: (fields, schema, note) => ({ ...fields, ...geminiParameters(inCurrentDialect(schema), note) }),
    list: (functionDeclarations) => [{ functionDeclarations }],
  },
  bedrock: {
    envelope: ENVELOPES.bedrock,
    entry({ description, ...fields }, schema, note) {
      const json = withPlainRoot(inCurrentDialect(schema), note);
      return { toolSpec: { ...fields, ...(description ? { description } : {}), inputSchema: { json } } };
    },
  },
};

const isOpenAi = ({ id }: Envelope): boolean => id.startsWith('openai');

/** The tool's keys, apart from its schema, that the writer's envelope has a place for. */
function fieldsFor({ envelope, takes = {} }: Writer, spec: ToolSpec, note: Note): JsonObject {
  const { name, description, schemaPath } = spec;
  const isAmongOpenAi = isOpenAi(envelope) && isOpenAi(spec.envelope);
  const renamed = new Map(Object.entries(takes));
  const kept = entriesOf(spec.fields).flatMap(([key, value]): [string, Json][] => {
    if (['name', 'type', spec.envelope.descriptionKey, schemaPath[0]].includes(key)) return [];
    if (envelope === spec.envelope || (key === 'strict' && isAmongOpenAi)) return [[key, value]];
    const newKey = renamed.get(key);
    if (newKey) return [[newKey, value]];
    if (key !== 'strict') note(`Left out ${code(key)}, which ${envelope.label} has no place for`);
    else if (value === true) note("Left out `strict`, since each provider's strict mode has its own rules");
    return [];
  });
  return { name, ...(description !== undefined && { description }), ...Object.fromEntries(kept) };
}

/** The tools in another envelope, and what was lost or changed on the way. Names stay: the author's code uses them. */
export function convertTools(specs: readonly ToolSpec[], as: Conversion): Converted {
  const writer = WRITERS[as];
  const notes = new Notes();
  const entries = specs.map((spec) => {
    const note = notes.about(spec.name);
    const { parameters, strictByDefault } = definitionOf(spec);
    if (strictByDefault && as === 'responses')
      note('Set `strict` to false; without it, Responses makes every parameter required where it can');
    const fields = fieldsFor(writer, spec, note);
    if (spec.unknown) note('Partial, since some of the definition is known only when the code runs');
    if (spec.unknown && as === 'mcp')
      fields._meta = { ...(isObject(fields._meta) && fields._meta), 'toolgauge/unknown': spec.unknown.map(toPointer) };
    return writer.entry(fields, parameters, note);
  });
  return { value: writer.list?.(entries) ?? entries, notes: notes.lines() };
}

/** All the tools of all its files. A built-in tool is kept for its own provider, and named for any other. */
export function convertToolset(toolset: Toolset, as: Conversion): Converted {
  const { files, tools, unnamed = [], otherFiles = [] } = toolset;
  for (const { source, problems } of files) if (problems[0]) throw source.errorAt(problems[0], problems[0].message);
  const { value, notes } = convertTools(
    tools.map(({ spec }) => spec),
    as,
  );
  const target = WRITERS[as].envelope;
  const others = new Notes();
  const elsewhere = otherFiles
    .filter(({ language }) => !isCode(language))
    .flatMap((source) => {
      const found = builtInsOf(source, tools);
      if (found.length === 0) others.about(displayPath(source.path))('Left out a file that has no function tool');
      return found;
    });
  for (const { name, envelope, entry } of besideTools(tools, elsewhere)) {
    const note = others.about(name);
    if (!entry) note('Left out the namespace, and kept its tools');
    else if (envelope === target && Array.isArray(value)) value.push(entry);
    else
      note(
        `Left out what is no function tool, such as a built-in tool, since it does not carry over to ${target.label}`,
      );
  }
  for (const name of new Set(files.flatMap(({ builtIn = [] }) => builtIn)))
    others.about(name)('Left out a built-in tool that is declared in code');
  const nameless = unnamed.map((at) => at.source.errorAt(at, 'Left out a tool with a computed name.').message);
  const instructions = instructionsText(toolset.instructions);
  const isKept = instructions !== undefined && as === 'mcp' && isObject(value);
  if (instructions !== undefined && !isKept)
    notes.push(
      `Left out the server's instructions, which ${target.label} has no place for. Add them to the system prompt.`,
    );
  return { value: isKept ? { instructions, ...value } : value, notes: [...nameless, ...others.lines(), ...notes] };
}
