import { loadJson } from '../../../base/python/json';
import { repr, str, type PythonValue } from '../../../base/python/value';

/** A list of `{name, arguments}` in the suite's reply syntax, or undefined if it is no such list. */
export function writeCalls(calls: PythonValue | undefined): string | undefined {
  if (!Array.isArray(calls)) return undefined;
  const written = calls.map(writeCall);
  return written.includes(undefined) ? undefined : `[${written.join(', ')}]`;
}

function writeCall(call: PythonValue): string | undefined {
  if (!(call instanceof Map)) return undefined;
  const [name, given = '{}'] = [call.get('name'), call.get('arguments')];
  const args = typeof given === 'string' ? loadJson(given) : given;
  if (typeof name !== 'string' || !(args instanceof Map)) return undefined;
  return `${name}(${[...args].map(([key, value]) => `${str(key)}=${repr(value)}`).join(', ')})`;
}
