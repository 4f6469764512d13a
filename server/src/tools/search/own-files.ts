import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '../../base/collections';
import { isInside, portablePath } from '../../base/files';
import { isCode, isSource, languageOf } from '../../base/syntax/source';
import { memberOf, type SyntaxNode } from '../../base/syntax/tree';
import { MANIFESTS } from '../readers/code/allowed-imports';
import type { Tool, ToolFile, ToolList } from '../toolset';

/** Why a file with tools is not taken for the project's own. */
export type Reason = 'test data' | 'mock' | 'evaluation' | 'recording' | 'copy';

export interface LeftOut {
  path: string;
  reason: Reason;
}

// Among a server's tools, `test`, `build` and `snapshots` are subjects like any other.
const folder = (names: string): RegExp => new RegExp(`(?:^|/)(?<!(?:^|/)tools?/.*)(?:${names})/`, 'i');
const TEST_FILE =
  /(?:^|\/)(?<!(?:^|\/)tools?\/.*)(?:test_[^/]*|conftest\.py)$|\b__(?:tests|mocks|snapshots)__\/|[._](?:test|spec)\.\w+$/;
const TEST_FOLDER = new RegExp(`(?:^|/)tests/|${folder('test').source}`, 'i');
const BUILT = /(?:^|\/)(?<!(?:^|\/)(?:src|tools?)\/.*)(?:dist|build|out)\//;
const EVALUATION = folder('evals?|benchmarks?');
// The habits of the languages that have no reader. In TypeScript and Python, these names are free.
const OTHER_TEST = /(?:[a-z\d](?:Tests?|IT)|(?:^|\/)tests?|_mock)\.\w+$|\.\w*Tests?\//;
const OTHER_BUILT = /(?:^|\/)(?<!(?:^|\/)(?:src|tools?)\/.*)(?:target|obj|vendor|third[_-]party)\//;
const MOCK = [
  folder(
    '_*(?:mocks?|fakes|stubs|fixtures)_*|e2e|test[-_]?(?:helpers?|utils?|support|data)|[\\w-]+[-_](?:tests|mocks|fixtures)',
  ),
  /(?:^|\/)(?<!(?:^|\/)tools?\/.*)(?:mocks?|fakes?|test[-_]?(?:[hH]elpers?|[uU]tils?))(?:[-_.A-Z][^/]*)?\.\w+$|\.(?:mocks?|fixtures?)\.\w+$/,
];
const RECORDING = [
  folder('_*\\w*[-_]?(?:cassettes?|snapshots?|recordings?)_*|goldens?|logs'),
  /\.(?:snap|snapshot|golden|cassette|har)\.\w+$/,
];
const GENERATED =
  /@generated|\bauto-?generated\b|\bgenerated\b.*\bdo not (?:edit|modify)\b|\bdo not (?:edit|modify)\b.*\bgenerated\b/i;

export type Kind = 'written' | 'built' | 'test' | 'beside tests' | Reason;

const isOther = (path: string): boolean => languageOf(path) === 'other';
const isTestFile = (path: string): boolean => TEST_FILE.test(path) || (OTHER_TEST.test(path) && isOther(path));
const isBuilt = (path: string): boolean => BUILT.test(path) || (OTHER_BUILT.test(path) && isOther(path));

/** What each of these paths holds, as far as paths tell. They are relative to `root`, with forward slashes. */
export function kindsAmong(root: string, paths: readonly string[]): (path: string) => Kind {
  const testFolderOf = (path: string): string | undefined => {
    const match = TEST_FOLDER.exec(path);
    return match ? path.slice(0, match.index + match[0].length) : undefined;
  };
  const withTests = new Set(paths.filter(isTestFile).map(testFolderOf));
  /** A `test` deep in the source, with no test in it, is named for what its tools do. */
  const isSubject = (test: string): boolean =>
    /(?:^|\/)(?:src|lib|app)\/.+(?<!\/src)\/test\/$/.test(test) &&
    !withTests.has(test) &&
    !MANIFESTS.some((name) => existsSync(join(root, dirname(test), name)));
  return (path) => {
    const test = testFolderOf(path);
    const isTest = isTestFile(path) || (test !== undefined && !isSubject(test));
    // Outside a folder of tests, `test_runs.py` may be a module that the product imports.
    const isSure = test === undefined ? !path.endsWith('.py') : withTests.has(test);
    const isMock = MOCK.some((pattern) => pattern.test(path));
    if (isSource(languageOf(path))) {
      if (isTest) return isSure ? 'test' : 'beside tests';
      // Only imports tell a product's `evals` from its fixtures, and those of other languages are not followed.
      const isEvaluation = EVALUATION.test(path) && !isOther(path);
      return isBuilt(path) ? 'built' : isMock ? 'mock' : isEvaluation ? 'evaluation' : 'written';
    }
    return RECORDING.some((pattern) => pattern.test(path)) ? 'recording' : isTest || isMock ? 'test data' : 'written';
  };
}

/** Whether a file in `folder` is the product's own source, as far as its path alone tells. */
export function isOwnSource(folder: string, path: string): boolean {
  return isSource(languageOf(path)) && kindsAmong(folder, [])(portablePath(folder, path)) === 'written';
}

/** Whether a list is part of an exchange, or of one request in a row of them. */
function isRecorded({ root, path }: ToolList): boolean {
  let node: SyntaxNode | undefined = root;
  return path.some((step, depth) => {
    const has = (key: string): boolean => memberOf(node, key) !== undefined;
    const isExchange = (step === 'request' || step === 'response') && has('request') && has('response');
    const isLogged = depth > 0 && typeof path[0] === 'number' && has('model') && (has('messages') || has('input'));
    node = memberOf(node, step)?.value;
    return isExchange || isLogged;
  });
}

export function isRecording({ tools }: ToolFile): boolean {
  return (
    tools.length > 0 && [...new Set(tools.map(({ list }) => list))].every((list) => !tools[0]?.code && isRecorded(list))
  );
}

const openingOf = ({ spec }: Tool): string => (spec.description ?? '').replace(/\s+/g, '').slice(0, 30);

function packageAround(path: string, root: string): string {
  const parent = dirname(path);
  return parent === root || parent === path || MANIFESTS.some((name) => existsSync(join(parent, name)))
    ? parent
    : packageAround(parent, root);
}

/** The data files and generated code, most of whose tools the written code of their package defines in the same words. */
export function copiesAmong(root: string, files: readonly ToolFile[]): ToolFile[] {
  const mayBeCopy = ({ source: { language, text, path } }: ToolFile): boolean =>
    !isCode(language) || GENERATED.test(text.slice(0, 500)) || /[\\/._]generated[\\/._]/.test(path.slice(root.length));
  const originals = groupBy(
    files.filter((file) => !mayBeCopy(file)).flatMap(({ tools }) => tools),
    ({ spec }) => spec.name,
  );
  return files.filter(mayBeCopy).filter(({ source, tools }) => {
    // An extension's manifest is what VS Code reads, whatever its code says.
    const known = tools.filter(({ spec }) => originals.has(spec.name) && spec.envelope.id !== 'vscode');
    if (known.length === 0) return false;
    const home = packageAround(source.path, root);
    const repeated = known.filter((tool) =>
      originals
        .get(tool.spec.name)
        ?.some(
          (original) =>
            isInside(home, original.list.source.path) &&
            openingOf(original) !== '' &&
            openingOf(original) === openingOf(tool),
        ),
    );
    return repeated.length * 2 > tools.length;
  });
}
