import { CompletionItemKind, type CompletionItem } from 'vscode-languageserver-types';
import { isObject, jsonType, member, type Json, type JsonObject } from '../../base/json';
import { parseSource } from '../../base/syntax/parse';
import type { SourceFile } from '../../base/syntax/source';
import { valueOf, type SyntaxNode } from '../../base/syntax/tree';
import { argumentFacets, memberFacets } from '../../base/schema/schema';
import type { Tool } from '../../tools/toolset';
import { covers, nodeAt } from '../editing/nodes';
import { schemaOf } from '../editing/reference';
import { formulasIn, type Formula } from '../editing/scenario-nodes';
import { keysOf, labelOf } from './suggestion';

/** A table of records has far more keys than anyone would pick from. */
const MAX_FIELDS = 200;
const STEP = String.raw`(?:[\p{L}\p{N}_]+|\*|\x60[^\x60]*\x60)`;
const FILTERS = String.raw`(?:\[[^\][]*\])*`;
const TYPED_PATH = new RegExp(
  String.raw`(?<![\p{L}\p{N}_$.])(?:\$\$\.)?(?<steps>(?:${STEP}${FILTERS}\.)*)(?<word>[\p{L}\p{N}_]*)$`,
  'u',
);
const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

interface Field {
  name: string;
  detail?: string;
}

const INPUTS: Field[] = [
  { name: 'args', detail: 'The arguments of the call' },
  { name: 'state', detail: 'The state' },
];
const RULE_INPUTS: Field[] = [
  { name: 'calls', detail: 'The earlier calls' },
  { name: 'turn', detail: 'The current turn' },
];

/** The next step of a path. Undefined outside an expression. */
export function completeExpression(
  source: SourceFile,
  offset: number,
  tools: readonly Tool[],
  stateOf: (root: SyntaxNode | undefined) => Json | undefined,
): CompletionItem[] | undefined {
  const { root } = parseSource(source);
  const formula = formulasIn(root).find(({ node }) => covers(node, offset));
  if (!formula) return undefined;
  const line = source.text.slice(Math.max(formula.node.offset, source.text.lastIndexOf('\n', offset - 1) + 1), offset);
  const { steps, word } = TYPED_PATH.exec(line)?.groups ?? {};
  if (steps === undefined || word === undefined) return [];

  const [input, ...path] = Array.from(steps.matchAll(new RegExp(`(${STEP})${FILTERS}\\.`, 'gu')), ([, step = '']) =>
    step.replaceAll('`', ''),
  );
  const fields =
    input === undefined
      ? [...INPUTS, ...(formula.isRule ? RULE_INPUTS : [])]
      : input === 'args'
        ? schemasOf(formula, tools, root).flatMap((schema) => parametersAt(schema, path))
        : input === 'state'
          ? fieldsAt(stateOf(root), path)
          : [];
  const range = source.rangeOf({ offset: offset - word.length, length: word.length });
  const fitting = fields.length > MAX_FIELDS ? fields.filter(({ name }) => name.startsWith(word)) : fields;
  return [...new Map(fitting.map((field) => [field.name, field])).values()]
    .slice(0, MAX_FIELDS)
    .map(({ name, detail }) => ({
      label: name,
      kind: CompletionItemKind.Field,
      detail,
      textEdit: { range, newText: PLAIN_NAME.test(name) ? name : `\`${name}\`` },
    }));
}

/** A tool of the user's has its parameters in the scenario file. */
export function parametersOfTool(name: string, tools: readonly Tool[], root: SyntaxNode | undefined): JsonObject {
  const tool = tools.find(({ spec }) => spec.name === name);
  const own = nodeAt(root, 'behaviour', name, 'parameters');
  const schema = tool ? schemaOf(tool) : own && valueOf(own);
  return isObject(schema) ? schema : {};
}

function schemasOf(formula: Formula, tools: readonly Tool[], root: SyntaxNode | undefined): JsonObject[] {
  return formula.tools.length > 0
    ? formula.tools.map((name) => parametersOfTool(name, tools, root))
    : tools.map(schemaOf);
}

/** A step of JSONata passes through a list to its items. */
function parametersAt(schema: JsonObject, path: readonly string[]): Field[] {
  const facets = path.reduce(
    (outer, step) => {
      const inner = memberFacets(schema, outer, step);
      return [...inner, ...memberFacets(schema, inner, 0)];
    },
    argumentFacets(schema, []),
  );
  return keysOf(facets.map((facet) => facet.schema)).map((key) => ({ name: labelOf(key), detail: key.detail }));
}

function fieldsAt(state: Json | undefined, path: readonly string[]): Field[] {
  const objectsIn = (values: (Json | undefined)[]): JsonObject[] =>
    values
      .flatMap((value) => (Array.isArray(value) ? value : [value]))
      .filter(isObject)
      .slice(0, MAX_FIELDS);
  return path
    .reduce(
      (outer, step) => objectsIn(outer.flatMap((each) => (step === '*' ? Object.values(each) : [member(each, step)]))),
      objectsIn([state]),
    )
    .flatMap((each) => Object.entries(each).map(([name, value = null]) => ({ name, detail: jsonType(value) })));
}
