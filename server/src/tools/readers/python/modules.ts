import { basename, dirname, join } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import { getOrInsert } from '../../../base/collections';
import { SourceFile } from '../../../base/syntax/source';
import type { CodeContext } from '../code/extraction';
import { parseApart } from './recovery';
import { PythonScope } from './scope';

/** Known by name, so they are not read even where they lie beside the user's code. */
const LIBRARIES =
  /^(?:typing|typing_extensions|pydantic|enum|dataclasses|datetime|textwrap|inspect|collections|os|json)$/;
const FRAMEWORKS = /^(?:mcp\.(?:server|types)|fastmcp|langchain\w*)(?:\.|$)/;
const MAX_PACKAGE_DEPTH = 12;

/** Finds and parses the modules that imports lead to. */
export class PythonModules {
  private readonly scopes = new Map<string, PythonScope>();

  constructor(private readonly context: CodeContext) {}

  of(source: SourceFile): PythonScope {
    return getOrInsert(this.scopes, source.path, () => new PythonScope('module', source, this.rootsOf(source)));
  }

  /** The module of a relative import, or of an absolute one within the importer's own package or folder. */
  find(name: string, importer: SourceFile): PythonScope | undefined {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const parts = name.slice(dots).split('.').filter(Boolean);
    let folder = dirname(importer.path);
    if (dots > 0) return this.at(join(folder, '../'.repeat(dots - 1), ...parts, '.'));
    if (LIBRARIES.test(parts[0] ?? '') || FRAMEWORKS.test(name) || name === 'mcp') return undefined;
    // A script's own folder is on the path, as is the folder that holds a package.
    let onPath = !this.context.load(join(folder, '__init__.py'));
    for (let depth = 0; depth < MAX_PACKAGE_DEPTH; depth++, folder = dirname(folder)) {
      const found =
        (basename(folder) === parts[0] ? this.at(join(dirname(folder), ...parts)) : undefined) ??
        (onPath && !/^(?:site|dist)-packages$/.test(basename(folder)) ? this.at(join(folder, ...parts)) : undefined);
      if (found && found.source.path !== importer.path) return found;
      onPath = depth === 0 || (!onPath && depth < 3);
    }
    return undefined;
  }

  /** The string of an annotation such as `"list[Item]"`, parsed at its own offset. */
  expressionAt(offset: number, text: string, source: SourceFile): Node | undefined {
    const root = this.parsePart(source, `${' '.repeat(Math.max(0, offset - 1))}(${text})`);
    return root.hasError ? undefined : (root.firstNamedChild?.firstNamedChild ?? undefined);
  }

  private at(path: string): PythonScope | undefined {
    const source = this.context.load(join(path, '__init__.py')) ?? this.context.load(`${path}.py`);
    return source && this.of(source);
  }

  private parsePart(source: SourceFile, text: string): Node {
    return this.context.parse(new SourceFile(`${source.path}#part`, text, 'python'));
  }

  private rootsOf(source: SourceFile): Node[] {
    const root = this.context.parse(source);
    return (root.hasError ? parseApart(source.text, (part) => this.parsePart(source, part)) : undefined) ?? [root];
  }
}
