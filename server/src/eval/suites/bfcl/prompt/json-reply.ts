import { loadJson } from '../../../../base/python/json';
import { type PythonCall, str } from '../../../../base/python/value';

/** Reads `[{"function": …, "parameters": {…}}]`. As in BFCL, broken JSON is no calls rather than a failure. */
export function decodeJson(text: string): PythonCall[] | undefined {
  return callsIn(firstListIn(text));
}

/** The calls that the reply holds, where BFCL cuts their list short. */
export function uncutJsonCalls(text: string): PythonCall[] | undefined {
  return callsIn(outerListIn(text));
}

function callsIn(list: string): PythonCall[] | undefined {
  const value = loadJson(list);
  if (value === undefined || typeof value === 'string' || value instanceof Map) return [];
  if (!Array.isArray(value)) return undefined;
  const calls: PythonCall[] = [];
  for (const item of value.filter((each) => each instanceof Map)) {
    const name = item.get('function');
    const parameters = item.get('parameters');
    if (name === undefined || !(parameters instanceof Map)) return undefined;
    calls.push({ name: str(name), args: new Map([...parameters].map(([key, each]) => [str(key), each])) });
  }
  return calls;
}

/** BFCL ends the list at the first `}]`, so it cuts short a call that takes a list of objects. */
function firstListIn(text: string): string {
  const start = text.search(/\[\s*\{/);
  const end = start < 0 ? null : /\}\s*\]/.exec(text.slice(start));
  return end ? text.slice(start, start + end.index + end[0].length) : outerListIn(text);
}

function outerListIn(text: string): string {
  const [first, last] = [text.indexOf('['), text.lastIndexOf(']')];
  return first >= 0 && last > first ? text.slice(first, last + 1) : text;
}
