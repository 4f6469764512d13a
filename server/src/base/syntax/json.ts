import { ListReader, type ListReading } from './json-entries';
import { outlineJson } from './json-outline';
import { readJson } from './json-value';
import { membersOf, unlessRefused, type Lists, type SyntaxNode, type SyntaxTree } from './tree';

const MAX_BROKEN_LISTS = 10;

export function parseJson(text: string, lists?: Lists): SyntaxTree {
  return unlessRefused(() => {
    const outline = lists && outlineJson(text);
    if (outline) return { root: outline, problems: [] };
    if (lists) return parseWithLists(text, lists);
    const { root, problem } = readJson(text, 'go-on');
    return { root, problems: problem ? [problem] : [] };
  });
}

/** A list with a syntax error is read on its own, and blanked out so that the text around it can be read too. */
function parseWithLists(text: string, lists: Lists): SyntaxTree {
  const readings = new Map<number, ListReading>();
  let outline = text;
  let { root, problem } = readJson(outline, 'stop');
  while (problem && readings.size < MAX_BROKEN_LISTS) {
    const bracket = listsIn(root, lists).at(-1)?.offset;
    if (bracket === undefined || readings.has(bracket)) break;
    const reading = new ListReader(text, bracket, lists).read();
    readings.set(bracket, reading);
    outline = outline.slice(0, bracket + 1).padEnd(reading.end) + outline.slice(reading.end);
    ({ root, problem } = readJson(outline, 'stop'));
  }
  if (problem) ({ root } = readJson(outline, 'go-on'));
  if (readings.size > 0)
    for (const list of listsIn(root, lists)) list.children = readings.get(list.offset)?.entries ?? list.children;
  const problems = [...readings.values()].flatMap((reading) => reading.problems);
  // A broken entry that runs to the end of the text leaves all that encloses it open.
  if (problem && (problems.length === 0 || problem.offset < text.length)) problems.push(problem);
  return { root, problems };
}

/** In the order of the text. One under a `properties` key is part of a schema. */
function listsIn(node: SyntaxNode | undefined, lists: Lists, isList = true): SyntaxNode[] {
  if (!node?.children) return [];
  const inner = membersOf(node).flatMap(({ name, value }) =>
    name === 'properties' ? [] : listsIn(value, lists, lists.keys.includes(name as string)),
  );
  return isList && node.type === 'array' ? [node, ...inner] : inner;
}
