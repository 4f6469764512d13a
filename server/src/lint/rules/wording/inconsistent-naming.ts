import { memoize } from '../../../base/collections';
import { itemsOf } from '../../../base/json';
import type { SchemaNode } from '../../../base/schema/schema';
import { code } from '../../../base/text';
import type { Tool, ToolPath, ToolSpec } from '../../../tools/toolset';
import { at, type Rule, type ToolsetReport } from '../../rule';
import { departuresIn, usersOf, type Departure, type Use } from '../../text/custom';
import { isRequired, parametersOf, vocabularyOf } from '../../text/parameters';
import { textMeaning } from '../../../base/words/meaning';
import { foldName, remembered, splitName } from '../../../base/words/words';

/** Shorter descriptions fit many things, and longer ones are seldom repeated. */
const MIN_MEANING = 2;
const MAX_COMPARED = 200;

interface Spelling extends Use {
  node: SchemaNode;
  /** The parameter, where `written` is one of its values. */
  parameter: string | undefined;
}

const pathOf = ({ node, parameter }: Spelling): ToolPath => (parameter === undefined ? at(node) : at(node, 'enum'));

const SHORT_FORMS = new Map(
  Object.entries({
    identifier: 'id',
    number: 'num',
    no: 'num',
    repository: 'repo',
    directory: 'dir',
    message: 'msg',
    quantity: 'qty',
    description: 'desc',
    organization: 'org',
    organisation: 'org',
    language: 'lang',
    address: 'addr',
    longitude: 'lon',
    lng: 'lon',
    latitude: 'lat',
    colour: 'color',
    maximum: 'max',
    minimum: 'min',
  }),
);

const thingOf = remembered((name) =>
  /^\p{L}/u.test(name)
    ? splitName(name)
        .map((word) => SHORT_FORMS.get(word) ?? word)
        .join('')
    : name,
);

const spellingsOf = memoize((spec: ToolSpec): Spelling[] => {
  const spellings: Spelling[] = [];
  for (const { node, name } of parametersOf(spec)) {
    if (node.path.length !== 2) continue;
    const thing = thingOf(name);
    spellings.push({ thing, written: name, node, parameter: undefined });
    for (const value of itemsOf(node.schema.enum).slice(0, 3))
      if (typeof value === 'string')
        spellings.push({ thing: `${thing} ${foldName(value)}`, written: value, node, parameter: name });
  }
  return spellings;
});

/** A required parameter, as the thing that its description says it is. */
const synonymsOf = memoize((spec: ToolSpec): Spelling[] =>
  parametersOf(spec).flatMap((parameter) => {
    const { node, name, text, types } = parameter;
    if (node.path.length !== 2 || text.length > MAX_COMPARED || !isRequired(parameter)) return [];
    const meaning = [...textMeaning(text)].sort();
    if (meaning.length < MIN_MEANING) return [];
    return { thing: `${types.join()} ${meaning.join(' ')}`, written: name, node, parameter: undefined };
  }),
);

function* otherSpellings(tools: readonly Tool[]): Iterable<ToolsetReport> {
  let noted: SchemaNode | undefined;
  for (const departure of departuresIn(tools, spellingsOf)) {
    const { node, parameter } = departure.use;
    if (parameter !== undefined && node === noted) continue;
    if (parameter !== undefined) noted = node;
    yield reportOf(departure);
  }
}

function* otherNames(tools: readonly Tool[]): Iterable<ToolsetReport> {
  for (const departure of departuresIn(tools, synonymsOf)) {
    const { tool, use, usual, count } = departure;
    const [own, other] = [splitName(use.written), splitName(usual.use.written)];
    if (usual.count < 2 || thingOf(use.written) === thingOf(usual.use.written)) continue;
    if (vocabularyOf(tool.spec).has(usual.use.written) || vocabularyOf(usual.tool.spec).has(use.written)) continue;
    // `name` beside `table_name` is a custom, where the tool's own name says which.
    const isShortened = own.every((word) => other.includes(word)) || other.every((word) => own.includes(word));
    // Names that share no word are seldom taken for one another.
    const isAlike = own.some((word) => other.includes(word));
    yield { ...reportOf(departure), ...(count === 1 && isAlike && !isShortened && { severity: 'warning' }) };
  }
}

function reportOf({ tool, use, usual }: Departure<Spelling>): ToolsetReport {
  const { written, parameter } = use;
  return {
    tool,
    path: pathOf(use),
    part: 'key',
    message: `${parameter ? `The value ${code(written)} of ${code(parameter)}` : code(written)} is ${code(usual.use.written)} in ${usersOf(usual)}. Models carry a spelling from one tool to the next, so use one.`,
    related: { tool: usual.tool, path: pathOf(usual.use), message: `Written ${usual.use.written} here` },
  };
}

export const inconsistentNaming: Rule = {
  id: 'inconsistent-naming',
  severity: 'info',
  summary: 'Tools that name one parameter or value in different ways.',
  *checkToolset(tools) {
    yield* otherSpellings(tools);
    yield* otherNames(tools);
  },
};
