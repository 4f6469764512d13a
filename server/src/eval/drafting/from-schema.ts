import { entriesOf, fromPointer, type Json, type JsonObject } from '../../base/json';
import { samplesAt } from '../../base/schema/samples';
import type { ToolDefinition } from '../../tools/definition';
import { argumentProblems } from '../verdicts/arguments';
import type { Draft } from './shown';

/** The case of last resort: it names the tool and dictates the values, so it tests only whether they are passed on. */
export function caseFromSchema({ name, parameters }: ToolDefinition): Draft {
  const args = samplesAt(parameters, [])[0] as JsonObject;
  const unmet = new Set(argumentProblems(parameters, args).map(({ parameter = '' }) => fromPointer(parameter)[0]));
  const values = entriesOf(args).map(([key, value]) =>
    unmet.has(key) ? `any valid ${key}` : `${key} ${JSON.stringify(value)}`,
  );
  const expected = entriesOf(args).map(([key, value]): [string, Json] => {
    if (unmet.has(key)) return [key, { $any: true }];
    return [key, JSON.stringify(value).includes('"$') ? { $exact: value } : value];
  });
  return {
    user: `Use ${name}${values.length > 0 ? ` with ${values.join(', ')}` : ''}.`,
    expect: [{ tool: name, ...(expected.length > 0 && { args: Object.fromEntries(expected) }) }],
  };
}
