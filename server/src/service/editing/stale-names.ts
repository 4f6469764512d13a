import { likelyMeant } from '../../base/text';
import { parseJson } from '../../base/syntax/json';
import { parseSource } from '../../base/syntax/parse';
import type { SourceFile, Span } from '../../base/syntax/source';
import { memberOf, type SyntaxNode } from '../../base/syntax/tree';
import { admitsName, propertyNames } from '../../base/schema/schema';
import type { Tool } from '../../tools/toolset';
import type { Stray } from '../../tools/editing/write';
import { callsIn, parameterTokens, type ArgumentKey, type CallSite } from './calls';
import { itemsAt } from './nodes';
import { schemaOf } from './reference';
import { Respelling } from './respelling';

const MAX_GUESSES = 3;

/** The ways to replace, throughout a case file, the unknown tool or parameter that a problem marks. */
export function replacementsAt(
  source: SourceFile,
  tools: readonly Tool[],
  { offset }: Span,
): { respelling: Respelling; stray?: Stray }[] {
  const { root } = parseSource(source);
  return respellingsAt(source, callsIn(root), tools, offset).map((respelling) => ({
    respelling,
    stray: respelling.strayIn(source, root),
  }));
}

function respellingsAt(
  source: SourceFile,
  calls: readonly CallSite[],
  tools: readonly Tool[],
  offset: number,
): Respelling[] {
  const isMarked = (node: SyntaxNode | undefined): boolean => node?.offset === offset;
  for (const { name, ...call } of calls) {
    if (typeof name?.value !== 'string') continue;
    const tool = tools.find(({ spec }) => spec.name === name.value);
    if (!tool && isMarked(name)) return forTool(source, calls, tools, name.value);
    const marked = tool && unknownKeys(tool, call).find(({ key }) => isMarked(key));
    if (tool && marked) return forParameter(source, calls, tool, marked);
  }
  return [];
}

/** A rename may look nothing like the old name. Then it is among those that the file does not use yet. */
function guesses(from: string, known: readonly string[], isUsed: (name: string) => boolean): string[] {
  const meant = likelyMeant(from, known);
  const unused = [...new Set(known)].filter((name) => !isUsed(name));
  return [...new Set([...(meant === undefined ? [] : [meant]), ...(unused.length <= MAX_GUESSES ? unused : [])])];
}

function forTool(source: SourceFile, calls: readonly CallSite[], tools: readonly Tool[], from: string): Respelling[] {
  const known = tools.map(({ spec }) => spec.name);
  return guesses(from, known, (tool) => calls.some(({ name }) => name?.value === tool)).map((to) => {
    const respelling = new Respelling(from, to);
    for (const { name } of calls) respelling.token(source, name);
    return respelling;
  });
}

function unknownKeys(tool: Tool, call: Omit<CallSite, 'name'>): ArgumentKey[] {
  return parameterTokens(schemaOf(tool), call).filter(({ key, owner }) => !admitsName(owner, key.value as string));
}

function forParameter(source: SourceFile, calls: readonly CallSite[], tool: Tool, marked: ArgumentKey): Respelling[] {
  const from = marked.key.value as string;
  const known = marked.owner.flatMap(({ schema }) => propertyNames(schema));
  const has = ({ object }: ArgumentKey, name: string): boolean =>
    memberOf(object, name) !== undefined || itemsAt(object).some(({ value }) => value === name);
  const isSameOwner = ({ owner }: ArgumentKey): boolean => owner[0]?.path.join() === marked.owner[0]?.path.join();
  return guesses(from, known, (name) => has(marked, name))
    .filter((to) => !has(marked, to))
    .map((to) => {
      const respelling = new Respelling(from, to);
      const keysIn = (call: Omit<CallSite, 'name'>): SyntaxNode[] =>
        unknownKeys(tool, call)
          .filter((each) => each.key.value === from && isSameOwner(each) && !has(each, to))
          .map(({ key }) => key);
      for (const { args, free } of calls.filter(({ name }) => name?.value === tool.spec.name)) {
        if (typeof args?.value === 'string') {
          const offsets = keysIn({ args: parseJson(args.value).root }).map((key) => key.offset + 1);
          respelling.inside(source, args, offsets);
        } else for (const key of keysIn({ args, free })) respelling.token(source, key);
      }
      return respelling;
    });
}
