import RandExp from 'randexp';
import { ifPossible } from '../errors';
import { itemsOf, type Json, type JsonObject, type Path } from '../json';
import { argumentFacets, propertyNames, requiredNames, typesOf } from './schema';

const MAX_DEPTH = 6;
const MAX_ITEMS = 3;
/** References can multiply the required values at each level, and a pattern's repeats its characters. */
const MAX_VALUES = 1000;

const BY_FORMAT: Record<string, string[]> = {
  'date-time': ['2026-03-02T09:00:00Z', '1987-11-23T17:41:00Z'],
  date: ['2026-03-02', '1987-11-23'],
  time: ['09:00:00Z', '17:41:00Z'],
  duration: ['PT30M', 'P41D'],
  email: ['someone@example.com', 'zqxj@example.org'],
  hostname: ['example.com', 'zqxj.example.org'],
  uri: ['https://example.com/page', 'https://example.org/zqxj'],
  url: ['https://example.com/page', 'https://example.org/zqxj'],
  ipv4: ['192.0.2.1', '198.51.100.41'],
  ipv6: ['2001:db8::1', '2001:db8::41'],
  uuid: ['3f2b8c1e-5d47-4a90-b6e3-7c1d9a0f4e25', '9a0f4e25-7c1d-4b6e-8d47-3f2b8c1e5a90'],
};

/** Texts in which the pattern is likely to be found, the same ones each time. */
export function textsMatching(pattern: string): string[] {
  const source = pattern.replace(/^\(\?[ims]+\)/, '').replaceAll('(?P<', '(?<');
  // The library skips a lookahead, whose text is then missing.
  return [...new Set([source, source.replaceAll('(?=', '(?:')])].flatMap((each) =>
    [0, 1, 3, 8].flatMap(
      (repeats) =>
        ifPossible(() => {
          const generator = Object.assign(new RandExp(each), { max: repeats });
          let drawn = 0;
          generator.randInt = (least, most) => {
            if ((drawn += 1 + least) > MAX_VALUES) throw new RangeError('The text is too long.');
            return least + ((drawn * 37 + repeats) % (most - least + 1));
          };
          return generator.gen();
        }) ?? [],
    ),
  );
}

/** Plain values for the argument at `path`, the likeliest first. Any may miss a constraint, so the caller checks them. */
export function samplesAt(root: JsonObject, path: Path, budget = { values: MAX_VALUES }): Json[] {
  const facets = argumentFacets(root, path).map((facet) => facet.schema);
  const all = (keyword: string): Json[] => facets.flatMap((facet) => [facet[keyword] ?? null]).filter(isGiven);
  const number = (keyword: string, otherwise: number): number =>
    all(keyword).find((each) => typeof each === 'number') ?? otherwise;
  const named = [...all('const'), ...[...all('enum'), ...all('examples')].flatMap(itemsOf), ...all('default')];
  const given = path.length > 0 ? named.filter(isGiven) : [];
  if (path.length > MAX_DEPTH || budget.values-- <= 0) return [...given, null];
  const inner = (key: string | number): Json[] => samplesAt(root, [...path, key], budget);

  switch (path.length === 0 ? 'object' : facets.flatMap(typesOf).find((each) => each !== 'null')) {
    case 'object': {
      const shape = facets.find((facet) => propertyNames(facet).length > 0) ?? {};
      return [...given, Object.fromEntries(requiredNames(shape).map((name) => [name, inner(name)[0] ?? null]))];
    }
    case 'array': {
      const length = Math.min(MAX_ITEMS, Math.max(1, number('minItems', 1)));
      return [...given, Array.from({ length }, (_, index) => inner(index)).map((own, at) => own[at] ?? own[0] ?? null)];
    }
    case 'integer':
    case 'number': {
      const step = number('multipleOf', 1);
      const low = Math.max(number('minimum', -Infinity), number('exclusiveMinimum', -Infinity) + step);
      const high = Math.min(number('maximum', Infinity), number('exclusiveMaximum', Infinity) - step);
      const plain = Math.min(Math.max(3 * step, low), high);
      const between = (number('exclusiveMinimum', low) + number('exclusiveMaximum', high)) / 2;
      return [...given, ...[plain, plain + step, plain - step, between].filter(Number.isFinite)];
    }
    case 'boolean':
      return [...given, true, false];
    default: {
      const [format] = all('format');
      const plain = `sample ${path.findLast((key) => typeof key === 'string') ?? 'text'}`;
      return [
        ...given,
        ...((typeof format === 'string' && Object.hasOwn(BY_FORMAT, format) && BY_FORMAT[format]) || []),
        ...all('pattern').flatMap((pattern) => (typeof pattern === 'string' ? textsMatching(pattern) : [])),
        ...[plain, 'zqxj'].map((text) =>
          text.padEnd(Math.min(MAX_VALUES, number('minLength', 0)), 'x').slice(0, number('maxLength', Infinity)),
        ),
      ];
    }
  }
}

const isGiven = (value: Json): boolean => value !== null;
