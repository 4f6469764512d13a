import { dirname, join, sep } from 'node:path';
import { library } from '../../base/libraries';
import { groupBy } from '../../base/collections';
import { unlessInputError } from '../../base/errors';
import { entriesOf, isObject, itemsOf, member, type Json } from '../../base/json';
import { FILE_EXTENSIONS, isCode, languageOf, readFromDisk, type SourceFile } from '../../base/syntax/source';
import { valueOf } from '../../base/syntax/tree';
import { parseOwnFile } from '../../base/syntax/typed';
import { mayHoldTools } from '../../tools/readers/candidate';
import type { Toolset } from '../../tools/toolset';

const INSTALLED = ['**/{node_modules,site-packages,venv}/**'];

/** Where a source may give a tool's name: as a whole string, after `name:`, `def` or `const`, or as the key of a call. */
const NAME_IN_SOURCE =
  /(?<=["'`])[\p{L}\p{N}_.-]+(?=["'`](?!\s*:))|(?<=\b(?:name:|def|const) )[\p{L}\p{N}_.-]+|\b\w+(?=["']?: \w+\()/gu;

/** The editor asks after each edit, and few edits change the answer. */
const lastAnswers = new Map<string, { text: string; names: string; isOfNamesake: boolean }>();

/** Files of one family in one folder make one toolset. */
export function familyOf(path: string): string {
  const language = languageOf(path);
  if (!isCode(language)) return language;
  return language === 'python' ? 'py' : 'ts';
}

/** Whoever opens the file for its content reports why it cannot be read. */
function readable(path: string): SourceFile[] {
  return unlessInputError(() => [readFromDisk(path)]) ?? [];
}

function calledIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(calledIn);
  if (!isObject(value)) return [];
  if (typeof value.tool === 'string') return [value.tool];
  // A result is data, which may have a field `tool`.
  return entriesOf(value).flatMap(([key, inner]) => (key === 'results' ? [] : calledIn(inner)));
}

function toolsNamedIn(source: SourceFile): string[] {
  const { root } = parseOwnFile(source);
  const content = root ? valueOf(root) : null;
  const calls = ['cases', 'scenarios'].flatMap((key) => calledIn(member(content, key)));
  const cases = itemsOf(member(content, 'cases'));
  const steps = cases.flatMap((each) => itemsOf(member(each, 'before'))).filter((name) => typeof name === 'string');
  const byTool = [member(content, 'behaviour'), ...cases.map((each) => member(each, 'results'))];
  return [...new Set([...calls, ...steps, ...byTool.flatMap(entriesOf).map(([name]) => name)])];
}

/** The names in the source of each other toolset that would look for the file at `path`. */
function namesInNamesakes(path: string, name: string, { files }: Toolset): Set<string>[] {
  const options = { cwd: dirname(path), ignore: INSTALLED, absolute: true, followSymbolicLinks: false };
  const [stem, ending] = [library('tinyglobby').escapePath(name), `.{${FILE_EXTENSIONS.join()}}`];
  const found = library('tinyglobby')
    .globSync([stem + ending, `**/${stem}/**/*${ending}`], options)
    .map((each) => join(each));
  const homeOf = (file: string): string => {
    const at = file.lastIndexOf(sep + name + sep);
    return at < dirname(path).length ? file : file.slice(0, at) + sep + familyOf(file);
  };
  const own = new Set(files.map(({ source }) => homeOf(source.path)));
  return [...groupBy(found, homeOf)]
    .filter(([home]) => !own.has(home))
    .map(([, paths]) => paths.flatMap(readable).filter(({ text, language }) => mayHoldTools(text, language)))
    .map((sources) => new Set(sources.flatMap(({ text }) => text.match(NAME_IN_SOURCE) ?? [])));
}

/**
 * Whether a case file or scenario file is that of another toolset which comes to the same `name`: one whose source has
 * more of the tools that the file names. A file that is merely out of date stays this toolset's, and is refused there.
 */
export function isOfNamesake(path: string, name: string, toolset: Toolset): boolean {
  const [source] = readable(path);
  const own = new Set(toolset.tools.map(({ spec }) => spec.name));
  // A server that has not been listed has no tools to tell by.
  if (!source || own.size === 0) return false;
  const [key, names] = [JSON.stringify([path, toolset.files[0]?.source.path]), [...own].join()];
  const known = lastAnswers.get(key);
  if (known?.text === source.text && known.names === names) return known.isOfNamesake;

  const named = toolsNamedIn(source);
  const countIn = (words: ReadonlySet<string>): number => named.filter((tool) => words.has(tool)).length;
  const answer =
    countIn(own) < named.length && namesInNamesakes(path, name, toolset).some((words) => countIn(words) > countIn(own));
  lastAnswers.set(key, { text: source.text, names, isOfNamesake: answer });
  return answer;
}
