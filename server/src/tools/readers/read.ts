import { isObject, isSameJson, type Json, type Path } from '../../base/json';
import { parseSource } from '../../base/syntax/parse';
import { isCode, readFromDisk, type SourceFile, type SourceReader, type Span } from '../../base/syntax/source';
import { memberOf, membersOf, valueOf, type Lists, type SyntaxNode } from '../../base/syntax/tree';
import { looksLikeToolFile, mayHoldTools, SERVER_SCHEME } from './candidate';
import { loadExtractor, readCode } from './code/read';
import { ENVELOPES, recognise, recogniseAmong, type Envelope } from '../envelopes';
import { instructionsBeside } from '../instructions';
import { mayGiveInstructions } from './code/servers';
import { misspeltKeys } from './misspelt-keys';
import { specOf, type Tool, type ToolFile, type ToolList, type ToolSpec } from '../toolset';

/** The keys that hold a list of tools, with the envelope that the key alone settles. */
const LIST_KEYS = new Map<string | number, Envelope | undefined>([
  ['tools', undefined],
  ['functions', undefined],
  ['functionDeclarations', ENVELOPES.gemini],
  ['function_declarations', ENVELOPES.gemini],
  ['languageModelTools', ENVELOPES.vscode],
]);
const GEMINI_KEYS = ['functionDeclarations', 'function_declarations'];

const LISTS: Lists = {
  keys: [...LIST_KEYS.keys()].map(String),
  isEntry(node) {
    const value = valueOf(node);
    return isObject(value) && recognise(value) !== undefined;
  },
};

/** How far below the root a list is looked for; `providers[0].config.tools` is at 4. */
const MAX_LIST_DEPTH = 5;

interface Entry {
  node: SyntaxNode;
  path: Path;
  envelope: Envelope | undefined;
  namespace?: ToolSpec['namespace'];
}

interface Reading {
  value: Json;
  spec?: ToolSpec;
}

/** Finds the tools of a file by their shape. One reader per document keeps the specs of unchanged tools. */
export class ToolReader {
  private previous = new Map<string, Reading>();
  private current = new Map<string, Reading>();

  /** Reads any file. The parser of a language loads with the first file in it that may hold tools. */
  async load(source: SourceFile, read: SourceReader = readFromDisk): Promise<ToolFile> {
    if (!isCandidate(source)) return { source, tools: [], problems: [] };
    if (isCode(source.language)) await loadExtractor(source.language);
    return this.parse(source, read);
  }

  /** For JSON and YAML, and for another version of code that has been loaded. Code gets its imports from `read`. */
  read(source: SourceFile, read: SourceReader = readFromDisk): ToolFile {
    return isCandidate(source) ? this.parse(source, read) : { source, tools: [], problems: [] };
  }

  private parse(source: SourceFile, read: SourceReader): ToolFile {
    if (isCode(source.language)) return readCode(source, source.language, read);
    const { root, problems } = parseSource(source, LISTS);
    const withoutTools = (): ToolFile => ({
      source,
      tools: [],
      problems: problems.length > 0 && (isListing(source) || looksLikeToolFile(source.text)) ? problems : [],
    });
    if (!root) return withoutTools();
    [this.previous, this.current] = [this.current, new Map<string, Reading>()];
    const atRoot = this.toolsIn({ source, root, path: [] }, root, undefined);
    const tools = atRoot.length > 0 ? atRoot : this.search(source, root, root, []);
    this.previous.clear();
    for (const tool of problems.length > 0 ? tools : []) {
      const { node } = tool;
      const holds = ({ offset }: Span): boolean => offset >= node.offset && offset < node.offset + node.length - 1;
      if (node.broken || node === root || problems.some(holds)) tool.broken = true;
    }
    const instructions = instructionsBeside(tools);
    if (tools.length > 0) return { source, tools, problems, ...(instructions.length > 0 && { instructions }) };
    return problems.length > 0 ? withoutTools() : { source, tools, problems: misspeltKeys(root, MAX_LIST_DEPTH + 2) };
  }

  private search(source: SourceFile, root: SyntaxNode, node: SyntaxNode, path: Path): Tool[] {
    if (path.length >= MAX_LIST_DEPTH) return [];
    return membersOf(node).flatMap(({ name, value }) => {
      if (!value.children) return [];
      const list = { source, root, path: [...path, name] };
      const isList = LIST_KEYS.has(name) && (value.type === 'array' || isGeminiGroup(value));
      if (isList) return this.toolsIn(list, value, isListing(source) ? ENVELOPES.mcp : LIST_KEYS.get(name));
      // Each document of a YAML stream may be a list.
      const own = node === root && node.type === 'array' ? this.toolsIn(list, value, undefined) : [];
      return own.length > 0 ? own : this.search(source, root, value, list.path);
    });
  }

  private toolsIn(list: ToolList, node: SyntaxNode, settled: Envelope | undefined): Tool[] {
    const entries = entriesIn(node, list.path, settled).map((entry) => {
      const reading = this.readingOf(list.source, entry.node);
      const envelope = isObject(reading.value) ? (entry.envelope ?? recognise(reading.value)) : undefined;
      return { ...entry, reading, envelope };
    });
    const usual = entries.find((entry) => entry.envelope)?.envelope;
    if (!usual) return [];
    return entries.flatMap(({ node, path, reading, envelope: own, namespace }) => {
      if (!isObject(reading.value)) return [];
      const envelope = own ?? recogniseAmong(reading.value, usual);
      if (!envelope) return [];
      if (reading.spec?.envelope !== envelope || !isSameJson(reading.spec.namespace ?? null, namespace ?? null))
        reading.spec = { ...specOf(reading.value, envelope), ...(namespace && { namespace }) };
      return [{ spec: reading.spec, list, node, path }];
    });
  }

  private readingOf(source: SourceFile, node: SyntaxNode): Reading {
    const text = source.text.slice(node.offset, node.offset + node.length);
    const isJson = source.language === 'json';
    // In YAML, an alias can change a tool whose own text is the same.
    const key = isJson ? text : `${text}\n${JSON.stringify(valueOf(node))}`;
    const reading = this.current.get(key) ?? this.previous.get(key) ?? { value: node.parsed ?? valueOf(node) };
    this.current.set(key, reading);
    return reading;
  }
}

/** All that a server lists are its tools, however faulty. */
function isListing({ path }: SourceFile): boolean {
  return path.startsWith(`${SERVER_SCHEME}:`);
}

function isCandidate(source: SourceFile): boolean {
  const { text, language } = source;
  return isListing(source) || mayHoldTools(text, language) || (isCode(language) && mayGiveInstructions(text));
}

function isGeminiGroup(node: SyntaxNode): boolean {
  return GEMINI_KEYS.some((key) => memberOf(node, key));
}

/** The objects that may be tools. Gemini's groups of declarations and Responses' namespaces are opened. */
function entriesIn(node: SyntaxNode, path: Path, envelope: Envelope | undefined): Entry[] {
  if (node.type === 'array') {
    return membersOf(node).flatMap(({ name, value }) =>
      value.type === 'object' ? entriesIn(value, [...path, name], envelope) : [],
    );
  }
  const fields = node.parsed;
  // Most entries are plain tools, whose members need not be read.
  const mayBeGroup = !isObject(fields) || fields.type === 'namespace' || GEMINI_KEYS.some((key) => key in fields);
  const members = mayBeGroup ? membersOf(node) : [];
  const isNamespace = members.some(({ name, value }) => name === 'type' && value.value === 'namespace');
  const group = members.find(({ name }) => GEMINI_KEYS.includes(name as string) || (isNamespace && name === 'tools'));
  if (group?.value.type !== 'array') return node.type === 'object' ? [{ node, path, envelope }] : [];
  const entries = entriesIn(group.value, [...path, group.name], LIST_KEYS.get(group.name));
  const [name, description] = ['name', 'description'].map(
    (key) => members.find((each) => each.name === key)?.value.value,
  );
  if (!isNamespace || typeof name !== 'string') return entries;
  const namespace = { name, ...(typeof description === 'string' && { description }) };
  return entries.map((entry) => ({ ...entry, namespace }));
}
