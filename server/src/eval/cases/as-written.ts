import { itemsOf, jsonType, valueAt, type Json, type JsonObject, type JsonType, type Path } from '../../base/json';
import { PROSE, SEARCHED, type ValueExpectation, type ValueExpectations } from '../../base/syntax/bare-values';
import type { ToolDefinition } from '../../tools/definition';
import { argumentFacets, COMBINATORS, typesOf, UNION_KEYWORDS } from '../../base/schema/schema';
import { COMBINING } from './matchers';

const FREE_TEXT =
  /^(system|cases\/\d+\/(user|answers\/\d+|messages\/\d+\/content(\/\d+\/text)?)|paraphrases\/.*\/\d+)$/s;
const RESULT = /^cases\/\d+\/results\//;
const CALL = /^cases\/\d+\/(expect|also\/\d+)\/\d+(?=\/args\/)/;

/** What each place of a case file takes. */
export function casePlaces(content: unknown, tools: readonly ToolDefinition[]): ValueExpectations {
  const schemas = new Map(tools.map(({ name, parameters }) => [name, parameters]));
  return (path) => {
    const keys = path.join('/');
    if (FREE_TEXT.test(keys)) return PROSE;
    if (RESULT.test(keys)) return { types: [], isShown: true };
    const call = CALL.exec(keys)?.[0].split('/');
    if (!call) return undefined;
    const schema = schemas.get(valueAt(content as Json, [...call, 'tool']) as string) ?? {};
    return expectedPlace(path.slice(call.length + 1), (argument) => argumentPlace(schema, argument));
  };
}

/** The place of a value that is expected at `path`, which may lead through matchers. */
export function expectedPlace(path: Path, placeOf: (plain: Path) => ValueExpectation): ValueExpectation | undefined {
  const plain: (string | number)[] = [];
  for (let index = 0; index < path.length; index++) {
    const key = path[index] ?? '';
    if (key === '$exact') return placeOf([...plain, ...path.slice(index + 1)]);
    if (key === '$regex') return { types: ['string'] };
    if (COMBINING.includes(String(key))) index++;
    else if (key === '$contains') {
      if (index === path.length - 1 && !placeOf(plain).types.includes('array')) return SEARCHED;
      plain.push(0);
    } else if (!String(key).startsWith('$')) plain.push(key);
    else if (key !== '$unordered') return undefined;
  }
  return placeOf(plain);
}

export function argumentPlace(root: JsonObject, path: Path): ValueExpectation {
  const facets = argumentFacets(root, path);
  const optionsIn = (schema: JsonObject): Json[] =>
    schema.const === undefined ? itemsOf(schema.enum) : [schema.const];
  const typesIn = (schema: JsonObject): JsonType[] =>
    typesOf(schema).length > 0
      ? typesOf(schema).map((type) => (type === 'integer' ? 'number' : (type as JsonType)))
      : optionsIn(schema).map(jsonType);
  const leaves = facets.filter(({ schema }) => !['$ref', ...COMBINATORS].some((keyword) => keyword in schema));
  const hasOpenBranch = leaves.some(
    ({ schema, path: at }) => UNION_KEYWORDS.includes(String(at.at(-2))) && typesIn(schema).length === 0,
  );
  const own = typesIn(facets[0]?.schema ?? {});
  const types = own.length > 0 || hasOpenBranch ? own : facets.flatMap(({ schema }) => typesIn(schema));
  const options = leaves.map(({ schema }) => optionsIn(schema));
  return options.length > 0 && options.every((each) => each.length > 0)
    ? { types, options: options.flat() }
    : { types };
}
