import { toPointer, type JsonObject, type Path } from '../../base/json';
import { membersOf, type SyntaxNode } from '../../base/syntax/tree';
import { caseFileSchema } from '../../eval/cases/format';
import { entryFor, inEveryItem } from '../../eval/cases/free';
import { MATCHERS } from '../../eval/cases/matchers';
import type { Tool } from '../../tools/toolset';
import { argumentPath } from '../editing/calls';
import { nodeAt } from '../editing/nodes';
import { schemaOf } from '../editing/reference';
import { schemasAt, suggestFromFormat, suggestFromSchema } from './from-format';
import type { Slot } from './slot';
import { blank, keysOf, labelOf, type Suggestion } from './suggestion';

const EXPECTED_CALL = /^cases\/\d+\/(?:expect|also\/\d+)\/\d+(?=\/|$)/;
const TOOL_NAME =
  /^(?:cases\/\d+\/(?:(?:expect|also\/\d+)\/\d+\/tool|messages\/\d+\/tool_calls\/\d+\/function\/name|(?:via|before)\/\d+)|ambiguities\/\d+\/(?:tool|sibling))$/;
const RESULTS = /^cases\/\d+\/results$/;
const CASE = /^cases\/\d+$/;
const TAKES_TRUE = ['$any', '$absent'];
const TAKES_LIST = ['$oneOf', '$allOf', '$near', '$unordered'];

const ASKED = { id: blank('id'), user: blank('request') };
const EXPECTED = { expect: [{ tool: blank('tool_name') }] };
const NEW_CASES: Suggestion[] = [
  { label: 'New case', detail: 'A request and its call', template: { ...ASKED, ...EXPECTED } },
  {
    label: 'New case with a look-up and consent',
    detail: 'The agent must look something up and ask before it acts',
    template: {
      ...ASKED,
      results: { [blank('lookup_name')]: { id: blank('value') } },
      answers: ['Yes, go ahead.'],
      before: [blank('lookup_name')],
      confirm: true,
      ...EXPECTED,
    },
  },
];

export function suggestInCases(slot: Slot, tools: readonly Tool[]): Suggestion[] {
  const { root, keyIn, valueAt } = slot;
  const place = keyIn ?? valueAt ?? [];
  if (valueAt && TOOL_NAME.test(valueAt.join('/')))
    return tools.map(({ spec }) => ({ value: spec.name, detail: spec.description }));
  if (keyIn && RESULTS.test(keyIn.join('/')))
    return tools.map(({ spec }) => ({ key: spec.name, detail: spec.description }));

  const schemaAt = (outer: Path): JsonObject => {
    const name = nodeAt(root, ...outer, 'tool')?.value;
    const tool = tools.find(({ spec }) => spec.name === name);
    return tool ? schemaOf(tool) : {};
  };
  if (valueAt?.[0] === 'ambiguities' && valueAt[2] === 'parameter')
    return parametersOf(schemaAt(valueAt.slice(0, 2))).map(({ name, detail }) => ({
      value: toPointer([name]),
      detail,
    }));
  const call = place.slice(0, EXPECTED_CALL.exec(place.join('/'))?.[0].split('/').length ?? 0);
  if (call.length > 0 && place[call.length] === 'args')
    return inArguments(slot, schemaAt(call), place.slice(call.length + 1));
  if (call.length > 0 && valueAt?.[call.length] === 'free' && valueAt.length > call.length + 1) {
    return freeEntries(schemaAt(call), nodeAt(root, ...call, 'args'));
  }
  const isNewCase = CASE.test(valueAt?.join('/') ?? '');
  return [...suggestFromFormat(slot, caseFileSchema), ...(isNewCase ? NEW_CASES : [])];
}

/** What may be added to the arguments, and to each object that they list. */
function freeEntries(schema: JsonObject, args: SyntaxNode | undefined): Suggestion[] {
  const offered = new Map<string, Suggestion>();
  const visit = (node: SyntaxNode | undefined, written: Path): void => {
    const members = membersOf(node);
    for (const { name, value } of members) if (value.children) visit(value, [...written, name]);
    if (node?.type === 'array' || members.some(({ name }) => Object.hasOwn(MATCHERS, name))) return;
    const path = argumentPath(written);
    for (const { name, detail } of parametersOf(schema, path)) {
      const value = entryFor(inEveryItem([...path, name]));
      if (!nodeAt(node, name)) offered.set(value, { value, detail });
    }
  };
  visit(args, []);
  return [...offered.values()];
}

function parametersOf(schema: JsonObject, path: Path = []): { name: string; detail?: string }[] {
  return keysOf(schemasAt(schema, path)).map((each) => ({ name: labelOf(each), detail: each.detail }));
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
