import { entriesOf, fromPointer, itemsOf, type Json, type JsonObject, type Path } from '../../base/json';
import { argumentProblems } from '../verdicts/arguments';
import type { ToolDefinition } from '../../tools/definition';
import { argumentFacets, propertyNames, requiredNames, typesOf } from '../../base/schema/schema';
import type { Draft } from './kind';

const MAX_DEPTH = 6;
const MAX_ITEMS = 3;
/** References can multiply the required values at each level. */
const MAX_VALUES = 1000;

const BY_FORMAT: Record<string, string> = {
  'date-time': '2026-03-02T09:00:00Z',
  date: '2026-03-02',
  time: '09:00:00Z',
  duration: 'PT30M',
  email: 'someone@example.com',
  hostname: 'example.com',
  uri: 'https://example.com/page',
  url: 'https://example.com/page',
  ipv4: '192.0.2.1',
  uuid: '3f2b8c1e-5d47-4a90-b6e3-7c1d9a0f4e25',
};

/** A plain value for the argument at `path`. It may miss a constraint, so the caller checks it. */
function sampleAt(root: JsonObject, path: Path, budget = { values: MAX_VALUES }): Json {
  const facets = argumentFacets(root, path).map((facet) => facet.schema);
  const find = (keyword: string): Json | undefined =>
    facets.find((facet) => (facet[keyword] ?? null) !== null)?.[keyword];
  const number = (keyword: string, otherwise: number): number =>
    typeof find(keyword) === 'number' ? (find(keyword) as number) : otherwise;
  const given = find('const') ?? itemsOf(find('enum'))[0] ?? itemsOf(find('examples'))[0] ?? find('default');
  if (path.length > 0 && given !== undefined) return given;
  if (path.length > MAX_DEPTH || budget.values-- <= 0) return null;

  const type = path.length === 0 ? 'object' : facets.flatMap(typesOf).find((each) => each !== 'null');
  switch (type) {
    case 'object': {
      const shape = facets.find((facet) => propertyNames(facet).length > 0) ?? {};
      return Object.fromEntries(requiredNames(shape).map((name) => [name, sampleAt(root, [...path, name], budget)]));
    }
    case 'array':
      return Array.from({ length: Math.min(MAX_ITEMS, Math.max(1, number('minItems', 1))) }, (_, index) =>
        sampleAt(root, [...path, index], budget),
      );
    case 'integer':
    case 'number':
      return Math.min(
        Math.max(3, number('minimum', 3), number('exclusiveMinimum', 0) + 1),
        number('maximum', Infinity),
      );
    case 'boolean':
      return true;
    default:
      return (
        BY_FORMAT[find('format') as string] ?? `sample ${path.findLast((key) => typeof key === 'string') ?? 'text'}`
      );
  }
}

/** The case of last resort: it names the tool and dictates the values, so it tests only whether they are passed on. */
export function caseFromSchema({ name, parameters }: ToolDefinition): Draft {
  const args = sampleAt(parameters, []) as JsonObject;
  const unmet = new Set(argumentProblems(parameters, args).map(({ parameter = '' }) => fromPointer(parameter)[0]));
  const values = entriesOf(args).map(([key, value]) =>
    unmet.has(key) ? `any valid ${key}` : `${key} ${JSON.stringify(value)}`,
  );
  const expected = entriesOf(args).map(([key, value]): [string, Json] => {
    if (unmet.has(key)) return [key, { $any: true }];
    return [key, JSON.stringify(value).includes('"$') ? { $exact: value } : value];
  });
  return {
    user: `Use ${name}${values.length > 0 ? ` with ${values.join(', ')}` : ''}.`,
    expect: [{ tool: name, ...(expected.length > 0 && { args: Object.fromEntries(expected) }) }],
  };
}
