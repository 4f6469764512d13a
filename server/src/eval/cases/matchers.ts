import { isDeepStrictEqual } from 'node:util';
import { cheapestPairs } from '../../base/assignment';
import { entriesOf, isObject, itemsOf, member, type Json, type Path } from '../../base/json';
import { compilePattern, patternFault } from '../../base/pattern';
import { code, didYouMean, normalize } from '../../base/text';

export interface Mismatch {
  path: Path;
  expected: Json;
  actual: Json | undefined;
}

interface Matcher {
  summary: string;
  /** What the operand must be, if it is not that. */
  needs(operand: Json): string | undefined;
  accepts(operand: Json, actual: Json | undefined): boolean;
}

const needsTrue = (operand: Json): string | undefined => (operand === true ? undefined : '`true`');
const needsItems = (operand: Json): string | undefined =>
  itemsOf(operand).length > 0 ? undefined : 'a list that is not empty';
const needsList = (operand: Json): string | undefined => (Array.isArray(operand) ? undefined : 'a list');
/** A null is a model's way to leave out a parameter that it must name. Where the schema forbids null, that is reported. */
const isLeftOut = (actual: Json | undefined): boolean => actual === undefined || actual === null;

function isBlank(actual: Json | undefined): boolean {
  if (typeof actual === 'string') return !/[^\s\p{Cf}\p{Cc}]/u.test(actual);
  return isLeftOut(actual) || (typeof actual === 'object' && Object.values(actual ?? {}).every(isBlank));
}

export const MATCHERS: Record<string, Matcher> = {
  $any: { summary: 'Any value that is not blank or empty', needs: needsTrue, accepts: (_, actual) => !isBlank(actual) },
  $absent: { summary: 'Left out, or null', needs: needsTrue, accepts: (_, actual) => isLeftOut(actual) },
  $oneOf: {
    summary: 'One of these values or matchers',
    needs: needsItems,
    accepts: (options, actual) => itemsOf(options).some((option) => matches(option, actual)),
  },
  $allOf: {
    summary: 'All of these matchers',
    needs: needsItems,
    accepts: (demands, actual) => itemsOf(demands).every((demand) => matches(demand, actual)),
  },
  $contains: {
    summary: 'Text that holds this text, or a list with such an item',
    needs: (operand) => (operand === null ? 'a value' : undefined),
    accepts(part, actual) {
      if (Array.isArray(actual)) return actual.some((item) => matches(part, item));
      if (typeof actual !== 'string' || typeof part === 'object') return false;
      // Every text holds what is left of a blank one.
      const sought = normalize(String(part));
      return sought ? normalize(actual).includes(sought) : actual.includes(String(part));
    },
  },
  $regex: {
    summary: 'Text in which this regular expression is found',
    needs(operand) {
      const fault = typeof operand === 'string' ? patternFault(operand) : 'not text';
      return fault && `a regular expression (${fault})`;
    },
    accepts: (source, actual) => typeof actual === 'string' && compilePattern(source as string).test(actual),
  },
  $near: {
    summary: 'A number within [value, tolerance]',
    needs(operand) {
      const [value, tolerance, ...rest] = itemsOf(operand);
      return typeof value === 'number' && typeof tolerance === 'number' && tolerance >= 0 && rest.length === 0
        ? undefined
        : '`[value, tolerance]`';
    },
    accepts(operand, actual) {
      const [value, tolerance] = operand as [number, number];
      // 1.1 - 1 is a hair above 0.1 in floating point.
      return (
        typeof actual === 'number' &&
        Math.abs(actual - value) <= tolerance + 4 * Number.EPSILON * Math.max(Math.abs(value), tolerance)
      );
    },
  },
  $unordered: {
    summary: 'These items, in any order',
    needs: needsList,
    accepts(operand, actual) {
      const wanted = itemsOf(operand);
      if (!Array.isArray(actual) || actual.length !== wanted.length) return false;
      const misses = wanted.map((item) => actual.map((candidate) => Number(!matches(item, candidate))));
      return cheapestPairs(misses).every(([row, column]) => misses[row]?.[column] === 0);
    },
  },
  $exact: { summary: 'Exactly this, case and `$` keys included', needs: () => undefined, accepts: isDeepStrictEqual },
};

/** The matchers whose items each speak of the value itself. */
export const COMBINING = ['$oneOf', '$allOf'];

export function isMatcher(expected: Json): boolean {
  return isObject(expected) && Object.keys(expected).some((key) => key.startsWith('$'));
}

/** What a lone `$oneOf` offers, or else the one thing expected. */
export function optionsOf(expected: Json): Json[] {
  const [only, other] = entriesOf(expected);
  return only?.[0] === '$oneOf' && !other ? itemsOf(only[1]) : [expected];
}

export function matches(expected: Json, actual: Json | undefined): boolean {
  return mismatches(expected, actual).length === 0;
}

/** The innermost places at which `actual` is not what was expected. */
export function mismatches(expected: Json, actual: Json | undefined, path: Path = []): Mismatch[] {
  if (expected === actual && typeof expected !== 'object') return [];
  const unless = (isMet: boolean): Mismatch[] => (isMet ? [] : [{ path, expected, actual }]);
  if (isMatcher(expected)) {
    if (entriesOf(expected).every(([name, operand]) => MATCHERS[name]?.accepts(operand, actual))) return [];
    // Where one option alone has the shape of what was sent, the fault is inside it.
    const [meant, other] = optionsOf(expected).filter((option) => isShapedLike(option, actual));
    return meant && !other ? mismatches(meant, actual, path) : unless(false);
  }
  if (isObject(expected) && isObject(actual)) {
    return entriesOf(expected).flatMap(([key, value]) => mismatches(value, member(actual, key), [...path, key]));
  }
  // An object of which only absences are expected may itself be absent.
  if (isLeftOut(actual) && entriesOf(expected).length > 0) return unless(matches(expected, {}));
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length) {
    return expected.flatMap((item, index) => mismatches(item, actual[index], [...path, index]));
  }
  return unless(
    typeof expected === 'string' && typeof actual === 'string' ? sameText(expected, actual) : expected === actual,
  );
}

function isShapedLike(option: Json, actual: Json | undefined): boolean {
  if (Array.isArray(option)) return Array.isArray(actual) && option.length === actual.length;
  return isObject(option) && !isMatcher(option) && isObject(actual);
}

const DATE_TIME = /^\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(z|[+-]\d\d:?\d\d)?$/;

function sameText(expected: string, actual: string): boolean {
  const [a, b] = [normalize(expected), normalize(actual)];
  if (a === b) return true;
  const [first, second] = [DATE_TIME.exec(a), DATE_TIME.exec(b)];
  // A time without a zone is no instant, so it can equal only another such time.
  if (!first || !second || Boolean(first[1]) !== Boolean(second[1])) return false;
  const instant = (text: string): number => Date.parse(`${text.toUpperCase().replace(' ', 'T')}${first[1] ? '' : 'Z'}`);
  return instant(a) === instant(b);
}

/** The misspelt and misused matchers in an expected value. */
export function matcherFaults(expected: Json, path: Path = []): { path: Path; message: string }[] {
  if (Array.isArray(expected)) return expected.flatMap((item, index) => matcherFaults(item, [...path, index]));
  const inMatcher = isMatcher(expected);
  return entriesOf(expected).flatMap(([key, value]) => {
    const at = [...path, key];
    if (!inMatcher) return matcherFaults(value, at);
    const matcher = key.startsWith('$') ? MATCHERS[key] : undefined;
    if (!matcher) {
      const hint =
        didYouMean(key, Object.keys(MATCHERS)) || ' To expect an object with `$` keys, put it under `$exact`.';
      return [{ path: at, message: `${code(key)} is not a matcher.${hint}` }];
    }
    const need = matcher.needs(value);
    if (need) return [{ path: at, message: `${code(key)} takes ${need}.` }];
    return key === '$exact' ? [] : matcherFaults(value, at);
  });
}
