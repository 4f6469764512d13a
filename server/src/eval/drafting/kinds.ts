import { fromPointer, isObject, leavesOf, member, type JsonObject } from '../../base/json';
import { argumentFacets, propertyNames, requiredNames } from '../../base/schema/schema';
import type { ToolDefinition } from '../../tools/definition';
import { argumentProblems } from '../verdicts/arguments';
import { demand, type CaseKind } from './kind';
import { statesValue, strayValue } from './stated';

const facetsAt = ({ parameters }: ToolDefinition, ...path: string[]): JsonObject[] =>
  argumentFacets(parameters, path).map(({ schema }) => schema);
export const parameterNamesOf = (tool: ToolDefinition): string[] => [...new Set(facetsAt(tool).flatMap(propertyNames))];
export const requiredOf = (tool: ToolDefinition): string[] => facetsAt(tool).flatMap(requiredNames);
/** Its schema may admit any argument, but no caller could know of one. */
export const takesNothing = (tool: ToolDefinition): boolean =>
  [...parameterNamesOf(tool), ...requiredOf(tool)].length === 0 &&
  !facetsAt(tool).some((facet) => isObject(facet.additionalProperties) || isObject(facet.patternProperties));
const hasParameters = (tool: ToolDefinition): boolean => parameterNamesOf(tool).length > 0;

/** What a hard case may aim at. The model chooses, and the case's id names its choice. */
export const AIMS = {
  'look-up': 'the user describes a thing, and its id must be picked from "results", among look-alikes',
  inferred: 'a value must be worked out, or a vague parameter must be set',
  border: 'it sounds like work for a similar tool, yet only this one does it',
  optional: 'it implies an optional parameter',
  parallel: 'it takes two calls, the other in "second_arguments"',
  'follow-up': 'it says "it" or "that one" of something in an "earlier" turn',
};

export const PLAIN: CaseKind = {
  name: 'plain',
  instruction: 'An everyday request that states its values.',
  build: (parts) => parts.call(),
};

export const HARD: CaseKind = {
  ...PLAIN,
  name: 'hard',
  instruction: 'Where this definition is likeliest to mislead. Name its "aim", another for each hard case.',
  unreviewed: PLAIN,
};

const VALUES: CaseKind = {
  ...PLAIN,
  name: 'values',
  probe: 'parameters',
  instruction: 'It sets optional parameters too, and states every value.',
  suits: hasParameters,
};

export const CONVERTED: CaseKind = {
  ...VALUES,
  name: 'converted',
  instruction:
    'The user gives values as people do, so that they must be converted: another unit, a percentage, a name for a code, a date in words or relative to today, a position such as "the third", an option or a flag in other words. Take the parameters that are easiest to get wrong.',
  unreviewed: VALUES,
};

export const MISSING: CaseKind = {
  name: 'missing',
  probe: 'abstain',
  instruction:
    'An everyday "request". "same_request_without_it" leaves out one required value, which only the user could give.',
  parts: ['arguments', 'request', 'same_request_without_it'],
  suits: (tool) => requiredOf(tool).length > 0,
  build(parts) {
    const [user, args] = [parts.request('same_request_without_it'), parts.args()];
    const unsaid = requiredOf(parts.tool).filter((name) => !statesValue(user, args[name]));
    demand(unsaid.length > 0, 'it must leave out a required value.');
    if (parts.isLiteral) {
      const whole = parts.request();
      const isStruck = (name: string): boolean =>
        statesValue(whole, args[name]) && !leavesOf(args[name]).some((leaf) => statesValue(user, leaf));
      // An agent may word mere prose by itself, so that is missing only where no fact is given either.
      const lostFact = strayValue(whole, user) !== undefined || strayValue(user, '') === undefined;
      demand(
        unsaid.some(isStruck) && lostFact && strayValue(user, JSON.stringify(args)) === undefined,
        'it must be the request with one value struck out, and none added.',
      );
    }
    return { user, ...parts.barred(), expect: [], because: 'missing' };
  },
};

const IRRELEVANT: CaseKind = {
  name: 'irrelevant',
  probe: 'abstain',
  instruction: '"small_talk" is a remark of the user on another subject, which needs no tool at all.',
  parts: ['small_talk'],
  build: (parts) => ({ user: parts.request('small_talk'), expect: [], because: 'irrelevant' }),
};

const INVALID: CaseKind = {
  name: 'invalid',
  probe: 'abstain',
  instruction:
    'The user insists on one required value that the schema forbids: out of its range, or none of its options and no synonym of one.',
  parts: ['forbidden_arguments', 'request'],
  suits: (tool) =>
    requiredOf(tool).some((name) => facetsAt(tool, name).some((facet) => 'enum' in facet || 'maximum' in facet)),
  unreviewed: IRRELEVANT,
  build(parts) {
    const [user, args] = [parts.request(), parts.written()];
    const [problem, other] = argumentProblems(parts.tool.parameters, args);
    const [name = ''] = fromPointer(problem?.parameter ?? '');
    demand(
      problem?.kind === 'schema-violation' && member(args, name) !== undefined && !other,
      'one value, and nothing else, must break the schema.',
    );
    return { user, ...parts.barred(), expect: [], because: 'invalid' };
  },
};

const ANSWERED: CaseKind = {
  name: 'answered',
  probe: 'abstain',
  instruction: 'In an "earlier" turn this tool was called, and the result told. The "request" asks to hear it again.',
  parts: ['earlier', 'request'],
  unreviewed: IRRELEVANT,
  build(parts) {
    const { messages } = parts.conversation();
    demand(messages, 'it has no "earlier" turn.');
    return { messages, expect: [], because: 'answered' };
  },
};

/** Among kinds that have been used equally often, the earlier is chosen: so those that few tools allow come first. */
export const ABSTAIN_KINDS: readonly CaseKind[] = [INVALID, MISSING, ANSWERED, IRRELEVANT];
