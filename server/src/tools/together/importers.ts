import { join, sep } from 'node:path';
import { getOrInsert, memoize } from '../../base/collections';
import { unlessInputError } from '../../base/errors';
import { isCode, type SourceFile, type SourceReader } from '../../base/syntax/source';
import { wiringOf } from '../readers/code/read';
import type { ToolFile } from '../toolset';
import { modulePathOf, Modules } from './modules';
import type { Wiring } from './wiring';

/** How many imports away from a tool its server or list is looked for, and in how many files of what length. */
const MAX_DISTANCE = 4;
const MAX_FILES = 300;
const MAX_LENGTH = 500_000;

const SCRIPT_IMPORT = /(?:from|import|require) ?\(?["']([^"'\n]+)/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^()]*\)|.*)/gm;
/** A file that only hands on names need not speak of tools. */
const MAY_PASS_TOOLS = /tool|mcp|server|agent|regist|^export (?:\*|\{)/im;

/** Most packages have no tools, so their files are never asked. */
const specifiersIn = memoize(({ text, language }: SourceFile): string[] => {
  if (language !== 'python') return Array.from(text.matchAll(SCRIPT_IMPORT), ([, specifier = '']) => specifier);
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, written = '']) => {
    const names = written.match(/[\w.]+/g) ?? [];
    return from === undefined
      ? names
      : [from, ...names.map((name) => `${from}${from.endsWith('.') ? '' : '.'}${name}`)];
  });
});

/** The wiring of the files in a package that have no tools, and may pass those of `files` around. */
export type WiringAround = (files: readonly ToolFile[], home: string) => Wiring[];

interface Noted {
  source: SourceFile;
  wiring?: Wiring;
}

/** What the code of a search imports, so that the few files that put tools together are found without parsing the rest. */
export class Importers {
  private readonly noted = new Map<string, Noted>();
  private readonly found = new Map<string, string[]>();

  constructor(private readonly read: SourceReader) {}

  /** Call it with each version of each file that a search reads. */
  note(source: SourceFile): void {
    const { path, text, language } = source;
    const mayPass =
      isCode(language) && text.length <= MAX_LENGTH && (path.endsWith('__init__.py') || MAY_PASS_TOOLS.test(text));
    const before = this.found.size > 0 ? this.specifiersAt(path).join() : undefined;
    if (mayPass) this.noted.set(path, { source });
    else this.noted.delete(path);
    if (before !== undefined && before !== this.specifiersAt(path).join()) this.found.clear();
  }

  private specifiersAt(path: string): string[] {
    const noted = this.noted.get(path);
    return noted ? specifiersIn(noted.source) : [];
  }

  /** Those of `targets` that one of `paths` imports. */
  readonly importedBy = (paths: readonly string[], targets: readonly string[]): string[] => {
    const modules = new Modules(targets);
    const imported = new Set(
      paths.flatMap((path) => this.specifiersAt(path).map((specifier) => modules.find(specifier, path))),
    );
    return targets.filter((path) => imported.has(modulePathOf(path)));
  };

  /** Those of `paths` that import one of `targets`. */
  private of(targets: readonly string[], paths: readonly string[]): string[] {
    const [modules, wanted] = [new Modules(targets), new Set(targets.map(modulePathOf))];
    return paths.filter((path) =>
      this.specifiersAt(path).some((specifier) => wanted.has(modules.find(specifier, path) ?? '')),
    );
  }

  /** Looks among the files that one search has read. */
  among(paths: readonly string[]): WiringAround {
    return (files, home) => {
      const targets = files.map(({ source }) => source.path);
      const inside = join(home, sep);
      const key = JSON.stringify([home, targets, paths.length]);
      return getOrInsert(this.found, key, () =>
        this.leadingTo(
          targets,
          paths.filter((path) => path.startsWith(inside)),
        ),
      ).flatMap((path) => {
        const noted = this.noted.get(path);
        return (noted && (noted.wiring ??= unlessInputError(() => wiringOf(this.read(path))))) ?? [];
      });
    };
  }

  /** Those of `paths` whose imports lead to these files of one language. */
  private leadingTo(files: string[], paths: readonly string[]): string[] {
    const isPython = files[0]?.endsWith('.py');
    const rest = new Set(paths.filter((path) => this.noted.has(path) && path.endsWith('.py') === isPython));
    const found: string[] = [];
    for (let [targets, distance] = [files, 0]; distance < MAX_DISTANCE && targets.length > 0; distance++) {
      for (const path of targets) rest.delete(path);
      targets = this.of(targets, [...rest]).slice(0, MAX_FILES - found.length);
      found.push(...targets);
    }
    return found;
  }
}
