import { isObject, type Json, type Path } from '../base/json';
import { parseSource } from '../syntax/parse';
import type { SourceFile } from '../syntax/source';
import { memberOf, membersOf, valueOf, type SyntaxNode } from '../syntax/tree';
import { mayHoldTools } from './candidate';
import { ENVELOPES, recognise, recogniseAmong, type Envelope } from './envelopes';
import { specOf, type Tool, type ToolFile, type ToolList, type ToolSpec } from './toolset';

/** The keys that hold a list of tools, with the envelope that the key alone settles. */
const LIST_KEYS = new Map<string | number, Envelope | undefined>([
  ['tools', undefined],
  ['functions', undefined],
  ['functionDeclarations', ENVELOPES.gemini],
  ['function_declarations', ENVELOPES.gemini],
  ['languageModelTools', ENVELOPES.vscode],
]);
const GEMINI_KEYS = ['functionDeclarations', 'function_declarations'];

/** How far below the root a list is looked for; `providers[0].config.tools` is at 4. */
const MAX_LIST_DEPTH = 5;

interface Entry {
  node: SyntaxNode;
  path: Path;
  envelope: Envelope | undefined;
}

interface Reading {
  value: Json;
  spec?: ToolSpec;
}

/** Finds the tools of a file by their shape. One reader per document keeps the specs of unchanged tools. */
export class ToolReader {
  private previous = new Map<string, Reading>();
  private current = new Map<string, Reading>();

  read(source: SourceFile): ToolFile {
    if (!mayHoldTools(source.text)) return { source, tools: [], problems: [] };
    const { root, problems } = parseSource(source);
    if (!root) return { source, tools: [], problems };
    [this.previous, this.current] = [this.current, new Map<string, Reading>()];
    const atRoot = this.toolsIn({ source, root, path: [] }, root, undefined);
    const tools = atRoot.length > 0 ? atRoot : this.search(source, root, root, []);
    this.previous.clear();
    return { source, tools, problems: tools.length > 0 ? problems : [] };
  }

  private search(source: SourceFile, root: SyntaxNode, node: SyntaxNode, path: Path): Tool[] {
    if (path.length >= MAX_LIST_DEPTH) return [];
    return membersOf(node).flatMap(({ name, value }) => {
      if (!value.children) return [];
      const list = { source, root, path: [...path, name] };
      const isList = LIST_KEYS.has(name) && (value.type === 'array' || isGeminiGroup(value));
      return isList ? this.toolsIn(list, value, LIST_KEYS.get(name)) : this.search(source, root, value, list.path);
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
    return entries.flatMap(({ node, path, reading, envelope: own }) => {
      if (!isObject(reading.value)) return [];
      const envelope = own ?? recogniseAmong(reading.value, usual);
      if (!envelope) return [];
      if (reading.spec?.envelope !== envelope) reading.spec = specOf(reading.value, envelope);
      return [{ spec: reading.spec, list, node, path }];
    });
  }

  private readingOf(source: SourceFile, node: SyntaxNode): Reading {
    // In YAML, an alias can change a tool whose own text is the same.
    const text =
      source.language === 'json'
        ? source.text.slice(node.offset, node.offset + node.length)
        : JSON.stringify(valueOf(node));
    const reading = this.current.get(text) ?? this.previous.get(text) ?? { value: valueOf(node) };
    this.current.set(text, reading);
    return reading;
  }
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
  const members = membersOf(node);
  const isNamespace = members.some(({ name, value }) => name === 'type' && value.value === 'namespace');
  const group = members.find(({ name }) => GEMINI_KEYS.includes(name as string) || (isNamespace && name === 'tools'));
  if (group?.value.type === 'array') return entriesIn(group.value, [...path, group.name], LIST_KEYS.get(group.name));
  return node.type === 'object' ? [{ node, path, envelope }] : [];
}
