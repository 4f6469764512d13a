import { memoize } from '../../../base/collections';
import { itemsOf, valueAt } from '../../../base/json';
import type { JsonLine } from '../../../base/lines';
import { stringOf } from '../../../models/content';
import { loadJson } from '../../../base/python/json';
import type { Dict, PythonCall, PythonValue } from '../../../base/python/value';
import { languageOfCategory } from './categories';
import type { BfclRow } from './data';
import { OMITTED, typed } from './types';
import { valueError } from './values';

/** The calls of a reply, or why the official decoder finds none. */
export type Decoded = PythonCall[] | 'decoder_failed' | 'decoder_wrong_output_format';

type Allowed = Map<string, PythonValue[]>;
type Expected = [name: string, allowed: Allowed];

/** The line was checked when it was read. */
const expectedIn = memoize((answer: JsonLine): Expected[] => {
  const calls = (loadJson(answer.text) as Dict).get('ground_truth') as Map<string, Allowed>[];
  return calls.flatMap((call) => [...call]);
});

/** The official error type, or null if the reply passes. `spell` gives a tool's name as the model was shown it. */
export function officialError(row: BfclRow, calls: Decoded, spell: (name: string) => string): string | null {
  if (!row.answer) {
    const hasCalled = typeof calls !== 'string' && calls.length > 0;
    if (row.category.endsWith('irrelevance')) return hasCalled ? 'irrelevance_error:decoder_success' : null;
    return hasCalled ? null : 'relevance_error:decoder_failed';
  }
  if (typeof calls === 'string') return `ast_decoder:${calls}`;

  const expected = expectedIn(row.answer);
  const errorOf = (call: PythonCall, wanted: Expected): string | null => callError(row, call, wanted, spell);
  if (row.category.includes('parallel')) return parallelError(calls, expected, errorOf);
  const [call] = calls;
  const [wanted] = expected;
  if (call && wanted && calls.length === 1) return errorOf(call, wanted);
  return `${row.category.includes('multiple') ? 'multiple' : 'simple'}_function_checker:wrong_count`;
}

/** Each expected call takes the first that passes and never gives it back, though another pairing might do. */
function parallelError(
  calls: PythonCall[],
  expected: Expected[],
  errorOf: (call: PythonCall, wanted: Expected) => string | null,
): string | null {
  if (calls.length !== expected.length) return 'parallel_function_checker_no_order:wrong_count';
  const unused = [...calls];
  for (const wanted of expected) {
    const index = unused.findIndex((call) => errorOf(call, wanted) === null);
    if (index < 0) return 'parallel_function_checker_no_order:cannot_find_match';
    unused.splice(index, 1);
  }
  return null;
}

function callError(
  row: BfclRow,
  call: PythonCall,
  [name, answer]: Expected,
  spell: (name: string) => string,
): string | null {
  const doc = row.docs.find((offered) => offered.name === name) ?? row.docs[0];
  if (!doc || call.name !== spell(doc.name)) return 'simple_function_checker:wrong_func_name';
  if (itemsOf(doc.parameters.required).some((parameter) => !call.args.has(stringOf(parameter))))
    return 'simple_function_checker:missing_required';

  for (const [parameter, value] of call.args) {
    const schema = valueAt(doc.parameters, ['properties', parameter]);
    const allowed = answer.get(parameter);
    if (schema === undefined || !allowed) return 'simple_function_checker:unexpected_param';
    const read = typed(value, schema, allowed, languageOfCategory(row.category));
    const error = typeof read === 'string' ? read : valueError(read, allowed);
    if (error) return error;
  }
  for (const [parameter, allowed] of answer) {
    if (!call.args.has(parameter) && !allowed.includes(OMITTED)) return 'simple_function_checker:missing_optional';
  }
  return null;
}
