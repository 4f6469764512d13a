import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '../../base/collections';
import { isInside } from '../../base/files';
import { isCode, isSource, languageOf } from '../../base/syntax/source';
import { memberOf, type SyntaxNode } from '../../base/syntax/tree';
import { MANIFESTS } from '../readers/code/allowed-imports';
import type { Tool, ToolFile, ToolList } from '../toolset';

/** Why a file with tools is not taken for the project's own. */
export type Reason = 'test data' | 'mock' | 'recording' | 'copy';

export interface LeftOut {
  path: string;
  reason: Reason;
}

// Among a server's tools, `test`, `build` and `snapshots` are subjects like any other.
const folder = (names: string): RegExp => new RegExp(`(?:^|/)(?<!(?:^|/)tools?/.*)(?:${names})/`, 'i');
const TEST_FILE =
  /(?:^|\/)(?<!(?:^|\/)tools?\/.*)(?:test_[^/]*|conftest\.py)$|\b__(?:tests|mocks)__\/|[._](?:test|spec)\.\w+$/;
const TEST_FOLDER = new RegExp(`(?:^|/)tests/|${folder('test').source}`, 'i');
const BUILT = /(?:^|\/)(?<!(?:^|\/)(?:src|tools?)\/.*)(?:dist|build|out)\//;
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

/** What each of these paths holds, as far as paths tell. They are relative to `root`, with forward slashes. */
export function kindsAmong(root: string, paths: readonly string[]): (path: string) => Kind {
  const testFolderOf = (path: string): string | undefined => {
    const match = TEST_FOLDER.exec(path);
    return match ? path.slice(0, match.index + match[0].length) : undefined;
  };
  const withTests = new Set(paths.filter((path) => TEST_FILE.test(path)).map(testFolderOf));
  /** A `test` deep in the source, with no test in it, is named for what its tools do. */
  const isSubject = (test: string): boolean =>
    /(?:^|\/)(?:src|lib|app)\/.+\/test\/$/.test(test) &&
    !withTests.has(test) &&
    !MANIFESTS.some((name) => existsSync(join(root, dirname(test), name)));
  return (path) => {
    const test = testFolderOf(path);
    const isTest = TEST_FILE.test(path) || (test !== undefined && !isSubject(test));
    // Outside a folder of tests, `test_runs.py` may be a module that the product imports.
    const isSure = test === undefined ? !path.endsWith('.py') : withTests.has(test);
    const testKind = isSure ? 'test' : 'beside tests';
    const isMock = MOCK.some((pattern) => pattern.test(path));
    if (isSource(languageOf(path))) return isTest ? testKind : BUILT.test(path) ? 'built' : isMock ? 'mock' : 'written';
    return RECORDING.some((pattern) => pattern.test(path)) ? 'recording' : isTest || isMock ? 'test data' : 'written';
  };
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
