import { createRequire } from 'node:module';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { unlessInputError } from '../../../base/errors';
import type { CodeLanguage, SourceFile, SourceReader } from '../../../base/syntax/source';
import type { CodeContext } from './extraction';

/** Many files of a toolset import the same few, so their trees are kept from one to the next. */
const KEPT_TREES = 50;

// The build copies the library and its grammars beside the bundle.
const require = createRequire(import.meta.url);
const LIBRARY = import.meta.url.endsWith('.ts') ? '@vscode/tree-sitter-wasm/wasm' : '../tree-sitter';

let library: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<CodeLanguage, TreeSitter.Parser>();
const trees = new Map<string, { text: string; tree: TreeSitter.Tree }>();

export async function loadParser(language: CodeLanguage): Promise<void> {
  const { Language, Parser } = await (library ??= (async () => {
    const loaded = require(`${LIBRARY}/tree-sitter.js`) as typeof TreeSitter;
    await loaded.Parser.init({ locateFile: (file) => require.resolve(`${LIBRARY}/${file}`) });
    return loaded;
  })());
  if (parsers.has(language)) return;
  parsers.set(
    language,
    new Parser().setLanguage(await Language.load(require.resolve(`${LIBRARY}/tree-sitter-${language}.wasm`))),
  );
}

/** Trees live outside the JavaScript heap, so they are freed here, once `work` can no longer hold one. */
export function withCode<T>(read: SourceReader, work: (context: CodeContext) => T): T {
  const outdated: TreeSitter.Tree[] = [];
  const loaded = new Map<string, SourceFile | undefined>();
  const context: CodeContext = {
    parse({ path, text, language }) {
      let known = trees.get(path);
      trees.delete(path);
      if (known?.text !== text) {
        if (known) outdated.push(known.tree);
        const tree = parsers.get(language as CodeLanguage)?.parse(text);
        if (!tree) throw new Error(`The parser for ${language} is not loaded.`);
        known = { text, tree };
      }
      trees.set(path, known);
      return known.tree.rootNode;
    },
    load(path) {
      if (!loaded.has(path))
        loaded.set(
          path,
          unlessInputError(() => read(path)),
        );
      return loaded.get(path);
    },
  };
  try {
    return work(context);
  } finally {
    for (const [path, { tree }] of [...trees].slice(0, -KEPT_TREES)) {
      trees.delete(path);
      outdated.push(tree);
    }
    for (const tree of outdated) tree.delete();
  }
}
