import { fromPointer, type JsonObject, type Path } from '../../../base/json';
import { readFromDisk, type CodeLanguage, type SourceFile, type SourceReader } from '../../../base/syntax/source';
import type { SyntaxNode } from '../../../base/syntax/tree';
import { ENVELOPES } from '../../envelopes';
import { NATIVE_KEYS } from '../../native';
import type { Instructions } from '../../instructions';
import type { Wiring } from '../../together/wiring';
import { specOf, type Tool, type ToolFile } from '../../toolset';
import { mayHoldTools } from '../candidate';
import { builtInTools } from './built-in';
import type { ExtractedTool } from './extraction';
import { importReader } from './allowed-imports';
import { mayMakeServer } from './servers';

/** Far above any source that is written by hand, and a few seconds of parsing. */
const MAX_CODE_MEGABYTES = 8;

interface Extracted {
  found: ExtractedTool[];
  builtIn: string[];
  wiring?: Wiring;
  instructions: Instructions[];
}

const extractors = new Map<CodeLanguage, (source: SourceFile, read: SourceReader) => Extracted>();
let wire: ((source: SourceFile) => Wiring) | undefined;

/** For a file without tools, in a language whose parser is loaded. */
export const wiringOf = (source: SourceFile): Wiring | undefined => wire?.(source);

export async function loadExtractor(language: CodeLanguage): Promise<void> {
  if (extractors.has(language)) return;
  const { loadParser, withCode } = await import('./parser');
  const { readWiring } = await import('../../together/read-wiring');
  wire = (source) => withCode(readFromDisk, (context) => readWiring(context.parse(source), source, []));
  const extract =
    language === 'python'
      ? (await import('../python/extract')).extractPythonTools
      : (await import('../typescript/extract')).extractScriptTools;
  const readInstructions =
    language === 'python'
      ? (await import('../python/instructions')).readPythonInstructions
      : (await import('../typescript/instructions')).readScriptInstructions;
  const { readHandlers } = await import('../handlers/read');
  const Adapter =
    language === 'python'
      ? (await import('../handlers/python')).Python
      : (await import('../handlers/typescript')).TypeScript;
  // A TypeScript file may import a JavaScript one, and the other way round.
  for (const each of language === 'python' ? [language] : (['typescript', 'tsx'] as const)) await loadParser(each);
  extractors.set(language, (source, read) =>
    withCode(read, (context) => {
      const isServer = mayMakeServer(source.text);
      const instructions = isServer ? readInstructions(source, context) : [];
      const found = isServer && !mayHoldTools(source.text, language) ? [] : extract(source, context);
      readHandlers(source, found, new Adapter(context));
      const wholes = found.map(({ whole }) => whole);
      if (found.length === 0) return { found, instructions, builtIn: [] };
      const root = context.parse(source);
      return {
        found,
        instructions,
        builtIn: builtInTools(root, source.text, wholes),
        wiring: readWiring(root, source, found),
      };
    }),
  );
}

export function readCode(source: SourceFile, language: CodeLanguage, read: SourceReader): ToolFile {
  if (source.text.length > MAX_CODE_MEGABYTES * 1024 * 1024) {
    return {
      source,
      tools: [],
      problems: [{ offset: 0, length: 1, message: `This source file is over the limit of ${MAX_CODE_MEGABYTES} MB.` }],
    };
  }
  const extract = extractors.get(language);
  if (!extract) throw new Error(`The parser for ${language} is not loaded.`);
  const { found, builtIn, wiring, instructions } = extract(source, importReader(source.path, read));
  const extracted = found.filter(({ unknown }) => !unknown.includes('/name'));
  const [first] = extracted;
  const list = first && { source, root: nodeOf(first), path: [] };
  return {
    source,
    tools: list ? extracted.map((each, index) => toolOf(each, list, index)) : [],
    problems: [],
    wiring,
    ...(builtIn.length > 0 && { builtIn }),
    ...(instructions.length > 0 && { instructions }),
    unnamed: found.filter(({ unknown }) => unknown.includes('/name')).map(({ whole }) => whole),
  };
}

function nodeOf({ whole: { offset, length } }: ExtractedTool): SyntaxNode {
  return { type: 'object', offset, length };
}

function nested(path: Path, value: JsonObject): JsonObject {
  return path.reduceRight<JsonObject>((inner, key) => ({ [key]: inner }), value);
}

/** Gemini has several keys for a schema, and holds only one of them to its subset. */
function schemaPathOf({ envelope, origins }: ExtractedTool): Path {
  const { schemaPaths } = ENVELOPES[envelope];
  const key = origins.get('/parameters')?.key;
  const written = key?.source.text.slice(key.offset, key.offset + key.length).replace(/["']/g, '');
  return schemaPaths.find(([first]) => first === written) ?? schemaPaths[0];
}

function toolOf(extracted: ExtractedTool, list: Tool['list'], index: number): Tool {
  const envelope = ENVELOPES[extracted.envelope];
  const { name, description, parameters = { type: 'object', properties: {} }, ...others } = extracted.fields;
  const unknown = [...new Set(extracted.unknown)].map(fromPointer);
  // Part of an example or of an output schema would say what the author did not.
  const isHalfRead = (key: string): boolean => NATIVE_KEYS.includes(key) && unknown.some(([first]) => first === key);
  const body = {
    name,
    ...(description !== undefined && { [envelope.descriptionKey]: description }),
    ...nested(schemaPathOf(extracted), parameters as JsonObject),
    ...Object.fromEntries(Object.entries(others).filter(([key]) => !isHalfRead(key))),
  };
  const isTyped = envelope.id === 'openai-chat' || envelope.id === 'openai-responses';
  const spec = specOf({ ...(isTyped && { type: 'function' }), ...nested(envelope.body, body) }, envelope);
  return {
    spec: unknown.length > 0 ? { ...spec, unknown } : spec,
    list,
    node: nodeOf(extracted),
    path: [index],
    code: { origins: extracted.origins, whole: extracted.whole, handler: extracted.handler },
  };
}
