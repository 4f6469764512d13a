import type { PythonValue } from '../../base/python/value';

/** Text as the official checkers of both suites compare it: without case, spaces or some punctuation. */
export function folded(value: PythonValue): PythonValue {
  if (typeof value !== 'string') return value;
  return value
    .replace(/[ ,./_*^-]/g, '')
    .toLowerCase()
    .replaceAll("'", '"');
}
