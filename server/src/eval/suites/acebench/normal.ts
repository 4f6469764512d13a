import { entriesOf, isObject, itemsOf, member } from '../../../base/json';
import { stringOf } from '../../../models/content';
import type { Dict, PythonCall, PythonValue } from '../../../base/python/value';
import { checkArgument } from './argument';
import { alternativesOf, type AcebenchFunction } from './data';

/** A function that is called several times is `name_1`, `name_2` and so on in an answer. */
export function withoutSuffix(key: string): string {
  return key.replace(/_\d+$/, '');
}

/** The official error type of the calls of a Normal row, or null. */
export function checkNormal(calls: PythonCall[], groundTruth: PythonValue, docs: AcebenchFunction[]): string | null {
  const errors = alternativesOf(groundTruth).map((answer) => checkAnswer(calls, answer as Map<string, Dict>, docs));
  return errors.includes(null) ? null : (errors[0] ?? null);
}

function checkAnswer(calls: PythonCall[], answer: Map<string, Dict>, docs: AcebenchFunction[]): string | null {
  if (calls.length !== answer.size) return 'wrong functions number';
  const called = calls.map((call) => call.name).sort();
  const wanted = [...answer.keys()].map(withoutSuffix).sort();
  if (wanted.some((name, index) => name !== called[index])) return 'function_mismatch';

  for (const [key, expected] of answer) {
    const doc = docs.find(({ name }) => key.includes(name));
    // A call is not used up, so one can meet several expected ones.
    const errors = calls.map((call) =>
      call.name === withoutSuffix(key) ? checkCall(call, expected, doc) : 'simple_function_checker:unclear',
    );
    if (!errors.includes(null)) return errors.at(-1) ?? null;
  }
  return null;
}

function checkCall({ name, args }: PythonCall, expected: Dict, doc: AcebenchFunction | undefined): string | null {
  const parameters = doc?.parameters;
  const takesNone = isObject(parameters) && entriesOf(parameters).length === 0;
  if (args.size === 0 || takesNone) return args.size === 0 && takesNone ? null : 'wrong_param';
  const properties = member(parameters, 'properties');
  if (expected.size === 0) return entriesOf(properties).length === 0 ? null : 'wrong_param';
  if (doc?.name !== name) return 'wrong_function_name';
  if (itemsOf(member(parameters, 'required')).some((required) => !args.has(stringOf(required)))) return 'lack_args';

  for (const [parameter, value] of args) {
    const [schema, wanted] = [member(properties, parameter), expected.get(parameter)];
    const error = schema === undefined || wanted === undefined ? 'addition_args' : checkArgument(value, wanted, schema);
    if (error) return error;
  }
  return null;
}
