import { getOrInsert, memoize } from '../../../base/collections';
import { entriesOf, isObject, itemsOf, member, type Json, type JsonObject, type Path } from '../../../base/json';
import { samplesAt, textsMatching } from '../../../base/schema/samples';
import { argumentFacets, requiredNames } from '../../../base/schema/schema';
import { validatorFor } from '../../../base/schema/validator';
import { isMatcher, matches } from '../../cases/matchers';

/** What a schema says of one place in the arguments. */
interface Place {
  facets: JsonObject[];
  /** The names that an object must have here. */
  required: string[];
  /** Values that fit here. */
  samples: Json[];
  fits: (value: Json) => boolean;
}

const placesOf = memoize<JsonObject, Map<string, Place>>(() => new Map());

export function placeAt(root: JsonObject, path: Path): Place {
  return getOrInsert(placesOf(root), JSON.stringify(path), () => {
    const located = argumentFacets(root, path);
    const facets = located.map(({ schema }) => schema);
    const fits = (value: Json): boolean => !located[0] || !validatorFor(root).breaches(value, located[0].path).length;
    const required = facets.map(requiredNames).find(({ length }) => length > 0) ?? [];
    return { facets, required, samples: samplesAt(root, path).filter(fits), fits };
  });
}

/** A value that meets `expected`, with whatever else the schema requires of it. Undefined if it is best left out. */
export function witnessOf(root: JsonObject, expected: Json | undefined, path: Path = []): Json | undefined {
  if (expected !== undefined && (expected === null || typeof expected !== 'object')) return expected;
  if (Array.isArray(expected)) return expected.map((item, index) => witnessOf(root, item, [...path, index]) ?? null);
  const { required, samples, fits } = placeAt(root, path);
  if (expected === undefined) return samples[0] ?? (required.length > 0 ? witnessOf(root, {}, path) : undefined);
  if (isMatcher(expected)) {
    const offered = entriesOf(expected).flatMap(([name, operand]) => offersOf(root, name, operand, path));
    const isMet = (value: Json | undefined): boolean => value !== undefined && matches(expected, value) && fits(value);
    return [...offered, ...samples].find((value) => value !== null && isMet(value));
  }
  const names = new Set([...Object.keys(expected), ...required]);
  return Object.fromEntries(
    [...names]
      .map((name) => [name, witnessOf(root, member(expected, name), [...path, name])] as const)
      .filter(([, value]) => value !== undefined),
  );
}

/** The values that one matcher suggests. */
function offersOf(root: JsonObject, matcher: string, operand: Json, path: Path): (Json | undefined)[] {
  switch (matcher) {
    case '$exact':
      return [operand];
    case '$oneOf':
      return itemsOf(operand).map((option) => witnessOf(root, option, path));
    case '$allOf': {
      const parts = itemsOf(operand).map((part) => witnessOf(root, part, path));
      const [texts, objects] = [parts.filter((part) => typeof part === 'string'), parts.filter(isObject)];
      const together = [texts.join(' '), texts.toReversed().join(' '), parts.flatMap(itemsOf)];
      return [...parts, ...together, Object.fromEntries(objects.flatMap(entriesOf))];
    }
    case '$unordered':
      return [witnessOf(root, operand, path)];
    case '$near':
      return itemsOf(operand).slice(0, 1);
    case '$regex':
      return typeof operand === 'string' ? textsMatching(operand) : [];
    case '$contains': {
      const list = witnessOf(root, [operand], path);
      if (typeof operand === 'object') return [list];
      const part = String(operand);
      const texts = placeAt(root, path).samples.filter((each) => typeof each === 'string');
      return [part, list, ...texts.flatMap((text) => [text + part, part + text])];
    }
    default: {
      // An object with nothing required of it is sampled empty, which `$any` refuses.
      const [name = 'sample'] = placeAt(root, path).facets.flatMap(({ properties }) =>
        isObject(properties) ? Object.keys(properties) : [],
      );
      const isObjectWanted = matcher === '$any' && isObject(placeAt(root, path).samples[0]);
      return isObjectWanted ? [witnessOf(root, { [name]: { $any: true } }, path)] : [];
    }
  }
}
