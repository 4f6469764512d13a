import { dirname, isAbsolute, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { getOrInsert } from '../../../base/collections';
import { entriesOf, member, valueAt, type Json } from '../../../base/json';
import type { SourceFile } from '../../../base/syntax/source';
import type { CodeContext } from '../code/extraction';
import { workspacePackages } from './workspace';

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];
const MAX_EXTENDED_CONFIGS = 8;
/** Where a package is built to. Its source is read instead, which is there in a fresh clone and can be edited. */
const BUILT = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm?|cjs|types|src)\/)?/;

interface Settings {
  folder: string;
  json: Json | undefined;
}

/** Every text in a value, such as the targets under the conditions of `exports`. */
function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return (Array.isArray(value) ? value : entriesOf(value).map(([, inner]) => inner)).flatMap(textsIn);
}

/** The targets for a name in `paths`, `exports` or `imports`. An exact key wins, and then the longest before a `*`. */
function targetsOf(map: Json | undefined, name: string): string[] {
  const exact = member(map, name);
  if (exact !== undefined) return textsIn(exact);
  const patterns = entriesOf(map).sort(([a], [b]) => b.indexOf('*') - a.indexOf('*'));
  for (const [pattern, targets] of patterns) {
    const [before = '', after] = pattern.split('*');
    if (after === undefined || !name.startsWith(before) || !name.slice(before.length).endsWith(after)) continue;
    const matched = name.slice(before.length, name.length - after.length);
    return textsIn(targets).map((target) => target.split('*').join(matched));
  }
  return [];
}

function sourcesOf(folder: string, targets: string[]): string[] {
  return targets.flatMap((target) => {
    const stem = target.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '');
    const sources = BUILT.test(target) ? [stem.replace(BUILT, 'src/'), stem.replace(BUILT, '')] : [];
    return [...sources, /\.d\.[cm]?ts$/.test(target) ? stem : target].map((path) => join(folder, path));
  });
}

/** Finds the file of the project that an import leads to. Installed packages are not looked into. */
export class Resolver {
  private readonly resolved = new Map<string, SourceFile | undefined>();
  private readonly parsed = new Map<string, Settings | undefined>();

  constructor(private readonly context: CodeContext) {}

  resolve(specifier: string, importer: string): SourceFile | undefined {
    if (!isAbsolute(importer) || specifier.startsWith('node:')) return undefined;
    const key = `${specifier} ${importer}`;
    if (!this.resolved.has(key)) this.resolved.set(key, this.search(specifier, importer));
    return this.resolved.get(key);
  }

  /** The versions of a package that the manifests around a file ask for, the nearest first. */
  rangesOf(name: string, path: string): string[] {
    return this.around(path, 'package.json').flatMap(({ json }) =>
      ['dependencies', 'devDependencies'].flatMap((key) => textsIn(valueAt(json, [key, name]))),
    );
  }

  private search(specifier: string, importer: string): SourceFile | undefined {
    if (specifier.startsWith('.'))
      return this.firstFile([join(dirname(importer), specifier)], /\.[cm]?tsx?$/.test(importer));
    return (
      this.firstFile(this.byConfig(specifier, importer), true) ??
      this.firstFile(this.byManifest(specifier, importer), true)
    );
  }

  private firstFile(bases: string[], prefersTypeScript: boolean): SourceFile | undefined {
    const paths = bases.flatMap((base) =>
      /\.(?:[cm]?[jt]sx?|json)$/.test(base)
        ? [...(prefersTypeScript ? ['ts$1', 'tsx'].map((ending) => base.replace(/js(x?)$/, ending)) : []), base]
        : [base, join(base, 'index')].flatMap((stem) => EXTENSIONS.map((extension) => stem + extension)),
    );
    for (const path of paths) {
      const source = path.endsWith('.json') ? undefined : this.context.load(path);
      if (source) return source;
    }
    return undefined;
  }

  /** By `paths` and `baseUrl` in the nearest tsconfig.json, and in those that it extends. */
  private byConfig(specifier: string, importer: string): string[] {
    const chain = [this.around(importer, 'tsconfig.json')[0] ?? this.around(importer, 'jsconfig.json')[0] ?? []].flat();
    for (const { folder, json } of chain) {
      if (chain.length > MAX_EXTENDED_CONFIGS) break;
      const bases = textsIn(member(json, 'extends')).filter((base) => base.startsWith('.'));
      chain.push(
        ...bases.reverse().flatMap((base) => this.settings(join(folder, base.replace(/(?:\.json)?$/, '.json'))) ?? []),
      );
    }
    const option = (name: string): Settings | undefined =>
      chain
        .map(({ folder, json }) => ({ folder, json: valueAt(json, ['compilerOptions', name]) }))
        .find(({ json }) => json !== undefined);
    const [paths, baseUrl] = [option('paths'), option('baseUrl')];
    const root = typeof baseUrl?.json === 'string' ? join(baseUrl.folder, baseUrl.json) : undefined;
    const mapped = paths ? targetsOf(paths.json, specifier).map((target) => join(root ?? paths.folder, target)) : [];
    return root ? [...mapped, join(root, specifier)] : mapped;
  }

  private byManifest(specifier: string, importer: string): string[] {
    const manifests = this.around(importer, 'package.json');
    const [own] = manifests;
    if (!own) return [];
    if (specifier.startsWith('#')) return sourcesOf(own.folder, targetsOf(member(own.json, 'imports'), specifier));
    // By convention, `@/` and `~/` stand for the package's folder or its src.
    if (/^[@~]\//.test(specifier)) return ['src', ''].map((folder) => join(own.folder, folder, specifier.slice(2)));

    const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const folder = this.folderOf(name, own, importer);
    const json = folder && this.settings(join(folder, 'package.json'))?.json;
    if (!folder || !json) return [];
    const exports = member(json, 'exports');
    const hasSubpaths = entriesOf(exports).some(([key]) => key.startsWith('.'));
    const exported = targetsOf(hasSubpaths ? exports : { '.': exports ?? null }, `.${subpath}`);
    const main = ['source', 'module', 'main'].flatMap((key) => textsIn(member(json, key)));
    return sourcesOf(folder, [
      ...exported,
      ...(subpath ? [`.${subpath}`, `src${subpath}`] : [...main, 'index', 'src/index']),
    ]);
  }

  /** The folder of a package of the project: the file's own, one that is linked, or one of its workspace. */
  private folderOf(name: string, own: Settings, importer: string): string | undefined {
    if (member(own.json, 'name') === name) return own.folder;
    const linked = /^(?:file|link):(.+)/.exec(textsIn(valueAt(own.json, ['dependencies', name]))[0] ?? '')?.[1];
    if (linked) return join(own.folder, linked);
    return this.around(importer, 'package.json')
      .map(({ folder, json }) => workspacePackages(folder, json, this.context).get(name))
      .find(Boolean);
  }

  /** The files of one name in the folders around a path, the nearest first. */
  private around(path: string, name: string): Settings[] {
    const folder = dirname(path);
    if (!isAbsolute(folder) || folder === dirname(folder)) return [];
    return [this.settings(join(folder, name)) ?? [], this.around(folder, name)].flat();
  }

  private settings(path: string): Settings | undefined {
    return getOrInsert(this.parsed, path, () => {
      const source = this.context.load(path);
      return source && { folder: dirname(path), json: parse(source.text) as Json | undefined };
    });
  }
}
