import { folded } from '../folded';
import { equals, type Dict, type PythonValue } from '../../../base/python/value';
import { OMITTED, type Typed } from './types';

/** The official error type of a value whose type has passed, or null. */
export function valueError({ value, itemKind, isLoose }: Typed, allowed: PythonValue[]): string | null {
  if (!isLoose) {
    if (typeof value === 'string') return isAmong(value, allowed) ? null : 'value_error:string';
    if (value instanceof Map) {
      const options = allowed.filter((option) => option !== OMITTED);
      return lastError(options, (option) => dictError(value, option), 'dict_checker:unclear');
    }
    if (Array.isArray(value) && itemKind === 'dict')
      return lastError(allowed, (option) => dictsError(value, listed(option)), 'list_dict_checker:unclear');
    if (Array.isArray(value)) {
      const items = value.map(folded);
      return allowed.some((option) => equals(items, listed(option).map(folded))) ? null : 'value_error:list/tuple';
    }
  }
  return allowed.some((option) => equals(value, option)) ? null : 'value_error:others';
}

/** Null if any option passes. */
function lastError(
  options: PythonValue[],
  errorOf: (option: PythonValue) => string | null,
  none: string,
): string | null {
  const errors = options.map(errorOf);
  return errors.includes(null) ? null : (errors.at(-1) ?? none);
}

function dictsError(items: PythonValue[], options: PythonValue[]): string | null {
  if (items.length !== options.length) return 'value_error:list_dict_count';
  // The official checker crashes on an item that is no dict, and so has no error type of its own for it.
  const errors = items.map((item, index) =>
    item instanceof Map ? dictError(item, options[index]) : 'type_error:nested',
  );
  return errors.find((error) => error !== null) ?? null;
}

function dictError(given: Dict, option: PythonValue | undefined): string | null {
  if (!(option instanceof Map)) return 'dict_checker:unclear';
  for (const [key, allowed] of option) {
    const mayBeOmitted = typeof allowed === 'string' || listed(allowed).includes(OMITTED);
    if (!given.has(key) && !mayBeOmitted) return 'value_error:dict_key';
  }
  for (const [key, value] of given) {
    const allowed = option.get(key);
    if (allowed === undefined) return 'value_error:dict_key';
    if (!isAmong(value, listed(allowed))) return 'value_error:dict_value';
  }
  return null;
}

/** Where an answer has text in place of a list, the official checker reads it by the character. */
function listed(value: PythonValue): PythonValue[] {
  if (typeof value === 'string') return Array.from(value);
  return Array.isArray(value) ? value : [value];
}

function isAmong(value: PythonValue, allowed: PythonValue[]): boolean {
  const wanted = folded(value);
  return allowed.some((option) => equals(wanted, folded(option)));
}
