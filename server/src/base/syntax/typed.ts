import type * as z from 'zod';
import type { Path } from '../json';
import { code, didYouMean, listOf } from '../text';
import { parseSource } from './parse';
import type { SourceFile } from './source';
import { findSpan, valueOf, type Lists, type Part, type SyntaxNode, type SyntaxProblem, type SyntaxTree } from './tree';

/** One of our own files, checked against its zod definition. `value` is set only when there is no problem. */
export interface TypedFile<T> {
  source: SourceFile;
  root: SyntaxNode | undefined;
  value: T | undefined;
  problems: SyntaxProblem[];
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

/** The long lists of our own files, which YAML reads entry by entry to spare memory. */
const LISTS: Lists = { keys: ['cases', 'scenarios'], isEntry: () => false, isOneDocument: true };

/** A case file is read to tell whose it is, and at once again for its cases. Held weakly, since a tree is large. */
let last: WeakRef<SyntaxTree & { source: SourceFile }> | undefined;

export function parseOwnFile(source: SourceFile): SyntaxTree {
  const known = last?.deref();
  if (known?.source.text === source.text && known.source.language === source.language) return known;
  const tree = { source, ...parseSource(source, source.language === 'yaml' ? LISTS : undefined) };
  last = new WeakRef(tree);
  return tree;
}

export function parseTyped<T>(source: SourceFile, schema: z.ZodType<T>): TypedFile<T> {
  const { root, problems } = parseOwnFile(source);
  const isEmpty = !root && !/^\s*[^\s/#]/m.test(source.text);
  if (problems.length > 0 && !isEmpty) return { source, root, value: undefined, problems };
  const result = schema.safeParse((root && valueOf(root)) ?? {}, { error: explain });
  const issues = result.error?.issues ?? [];
  return {
    source,
    root,
    value: result.data,
    problems: issues.map((issue) => {
      const path = issue.path as Path;
      return issue.code === 'unrecognized_keys'
        ? problemAt(root, [...path, ...issue.keys.slice(0, 1)], issue.message, 'key')
        : problemAt(root, path, issue.message);
    }),
  };
}

export function problemAt(
  root: SyntaxNode | undefined,
  path: Path,
  message: string,
  part: Part = 'value',
): SyntaxProblem {
  const { offset, length } = root ? findSpan(root, path, part).span : { offset: 0, length: 0 };
  return { offset, length, message };
}

/** The file's value, or an error at its first problem. */
export function valueOrThrow<T>({ source, value, problems: [problem] }: TypedFile<T>): T {
  if (problem) throw source.errorAt(problem, problem.message);
  return value as T;
}

/** Words a zod issue for the user. */
export function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const name = issue.path?.findLast((key) => typeof key === 'string');
  const isItem = typeof issue.path?.at(-1) === 'number';
  const unnamed = isItem ? 'Each item' : 'The file';
  const subject = name === undefined ? unnamed : `${isItem ? 'Each item of ' : ''}${code(name)}`;
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === null && issue.expected === 'string')
        return `${subject} must be text. Text that starts with \`#\` needs quotes.`;
      return issue.input === undefined
        ? `${subject} is missing.`
        : `${subject} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case 'invalid_value':
      return `${subject} must be ${listOf(
        issue.values.map((value) => code(String(value))),
        'or',
      )}.`;
    case 'too_small':
      return issue.origin === 'number'
        ? `${subject} must be at least ${issue.minimum}.`
        : `${subject} must not be empty.`;
    case 'too_big':
      return `${subject} must be at most ${issue.maximum}.`;
    case 'unrecognized_keys': {
      const [key = ''] = issue.keys;
      const known = Object.keys((issue.inst as Partial<z.ZodObject> | undefined)?.shape ?? {});
      return `${code(key)} is not a key here.${didYouMean(key, known) || ` The keys are ${listOf(known.map(code))}. A newer Toolgauge may know more.`}`;
    }
    default:
      return undefined;
  }
}
