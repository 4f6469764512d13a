import { fromPointer, isObject, type Json } from '../../../base/json';
import { code, literal } from '../../../base/text';
import { isMatcher, matches, optionsOf } from '../../cases/matchers';
import { parseLiteral } from '../../../base/python/calls';
import { loadJson } from '../../../base/python/json';
import { pythonToJson, type PythonValue } from '../../../base/python/value';
import type { Problem } from '../../verdicts/verdict';
import { closed } from '../close';
import { fromJava } from './java';
import { fromJavaScript } from './javascript';

/** All that source text can stand for. The declared type is left aside: `42` is a sound `long`, with or without `L`. */
const READINGS = {
  Java: (text: string): PythonValue[] => [
    ...['long', 'float', 'double', 'boolean', 'Array', 'ArrayList', 'HashMap'].map((type) => fromJava(text, type)),
    ...['Array', 'ArrayList'].map((type) => fromJava(text, type, 'String')),
    fromJavaScript(text, 'String'),
  ],
  JavaScript: (text: string): PythonValue[] => [
    ...['String', 'Bigint', 'float', 'Boolean', 'array', 'dict'].map((type) => fromJavaScript(text, type)),
    fromJavaScript(text, 'array', 'String'),
    loadJson(text) ?? text,
  ],
};

/** A problem with an argument that is source text, once that text is read. Undefined if it spells a right value. */
export function reread(problem: Problem, language: keyof typeof READINGS): Problem | undefined {
  const { kind, expected, actual, parameter = '' } = problem;
  // The right list or map, sent as itself rather than as source text.
  if (kind === 'schema-violation' && expected === undefined && actual) return { ...problem, kind: 'type-coercion' };
  if (kind !== 'wrong-value' || expected === undefined || typeof actual !== 'string') return problem;
  const isRight = (value: Json): boolean => matches(closed(expected, [value], undefined), value);
  const readings = READINGS[language](actual).map(pythonToJson);
  if (readings.some(isRight)) return undefined;

  const wanted = optionsOf(expected).filter((option) => !isMatcher(option) && option !== '');
  if (wanted.length === 0 || !wanted.every(isContainer) || readings.some(isContainer)) return problem;
  const data = loadJson(actual) ?? parseLiteral(actual);
  const name = code(fromPointer(parameter)[0] ?? '');
  return {
    ...problem,
    kind: data !== undefined && isRight(pythonToJson(data)) ? 'type-coercion' : 'schema-violation',
    message: `${name} must be ${language} source for a ${isObject(wanted[0]) ? 'map' : 'list'}, and ${literal(actual)} was sent.`,
  };
}

function isContainer(value: Json): boolean {
  return typeof value === 'object' && value !== null;
}
