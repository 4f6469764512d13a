import type { JsonObject, Path } from '../../base/json';
import { caseFileSchema } from '../../eval/cases/format';
import { MATCHERS } from '../../eval/cases/matchers';
import type { Tool } from '../../tools/toolset';
import { argumentPath } from '../editing/calls';
import { nodeAt } from '../editing/nodes';
import { schemaOf } from '../editing/reference';
import { suggestFromFormat, suggestFromSchema } from './from-format';
import type { Slot } from './slot';
import { blank, type Suggestion } from './suggestion';

const EXPECTED_CALL = /^cases\/\d+\/(?:expect|also\/\d+)\/\d+(?=\/|$)/;
const CALLED_NAME = /^cases\/\d+\/(?:(?:expect|also\/\d+)\/\d+\/tool|messages\/\d+\/tool_calls\/\d+\/function\/name)$/;
const TAKES_TRUE = ['$any', '$absent'];
const TAKES_LIST = ['$oneOf', '$allOf', '$near', '$unordered'];

export function suggestInCases(slot: Slot, tools: readonly Tool[]): Suggestion[] {
  const { root, keyIn, valueAt } = slot;
  const place = keyIn ?? valueAt ?? [];
  if (valueAt && CALLED_NAME.test(valueAt.join('/'))) {
    return tools.map(({ spec }) => ({ value: spec.name, detail: spec.description }));
  }
  const call = place.slice(0, EXPECTED_CALL.exec(place.join('/'))?.[0].split('/').length ?? 0);
  if (call.length > 0 && place[call.length] === 'args') {
    const name = nodeAt(root, ...call, 'tool')?.value;
    const tool = tools.find(({ spec }) => spec.name === name);
    return inArguments(slot, tool ? schemaOf(tool) : {}, place.slice(call.length + 1));
  }
  return suggestFromFormat(slot, caseFileSchema);
}

function inArguments(slot: Slot, schema: JsonObject, path: Path): Suggestion[] {
  const { keyIn, valueAt, source } = slot;
  const last = path.at(-1) ?? '';
  if (TAKES_TRUE.includes(String(last))) return valueAt ? [{ value: true }] : [];
  const takesMatcher =
    path.length > 0 && !path.includes('$exact') && !path.includes('$near') && !Object.hasOwn(MATCHERS, last);
  const matchers = Object.entries(takesMatcher ? MATCHERS : {}).map(([key, { summary: detail }]): Suggestion => {
    const isList = TAKES_LIST.includes(key);
    if (keyIn) return { key, detail, opens: isList ? 'array' : undefined };
    const operand = TAKES_TRUE.includes(key) ? 'true' : isList ? `[${blank()}]` : blank();
    return { label: key, detail, text: `{${source.language === 'json' ? `"${key}"` : key}: ${operand}}` };
  });
  return [...suggestFromSchema(slot, schema, argumentPath(path)), ...matchers];
}
