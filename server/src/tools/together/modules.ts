import { basename, dirname, join, sep } from 'node:path';
import { groupBy } from '../../base/collections';

const EXTENSION = /\.(?:[cm]?[jt]sx?|py)$/;

/** A file's path as an import gives it: no extension, and the folder for its index. */
export function modulePathOf(path: string): string {
  const stem = path.replace(EXTENSION, '');
  return /^(?:index|__init__)$/.test(basename(stem)) ? dirname(stem) : stem;
}

/** Where an import leads, by the paths of some files alone. It reads neither the disk nor a compiler's settings. */
export class Modules {
  private readonly byName: Map<string, string[]>;

  constructor(paths: Iterable<string>) {
    this.byName = groupBy(new Set(Array.from(paths, modulePathOf)), (path) => basename(path));
  }

  /** A relative import gives its module path, known or not. Any other gives the nearest known one that ends so. */
  find(specifier: string, importer: string): string | undefined {
    const isPython = importer.endsWith('.py');
    const written = isPython
      ? specifier.replace(
          /^(\.*)(.*)$/s,
          (_, dots: string, rest: string) =>
            `${dots && `./${'../'.repeat(dots.length - 1)}`}${rest.replaceAll('.', '/')}`,
        )
      : specifier;
    if (written.startsWith('.')) return modulePathOf(join(dirname(importer), written, '.'));
    // A bare word is a package in JavaScript, and `@/`, `~/` and `#` stand for some folder.
    if (!isPython && !/^#|\//.test(written)) return undefined;
    const tail = modulePathOf(join(sep, written.replace(/^(?:[@~$]\w*\/|#)/, '')));
    const found = (this.byName.get(basename(tail)) ?? []).filter((path) => path.endsWith(tail));
    const near = found.filter((path) => importer.startsWith(path.slice(0, -tail.length) + sep));
    return (
      near.sort((a, b) => b.length - a.length)[0] ??
      (found.length === 1 && tail.lastIndexOf(sep) > 0 ? found[0] : undefined)
    );
  }
}
