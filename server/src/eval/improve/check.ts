import { isObject, leavesOf, type Json } from '../../base/json';
import { code, literal } from '../../base/text';
import { caseFaults } from '../cases/faults';
import { isMatcher } from '../cases/matchers';
import { userTextOf } from '../drafting/brief';
import { echoes, statesText } from '../drafting/stated';
import { lintToolset } from '../../lint/engine';
import { settingsFor } from '../../lint/settings';
import { argumentProblems } from '../verdicts/arguments';
import { definitionOf } from '../../tools/portable';
import { partialTools, type ToolSpec } from '../../tools/toolset';
import { UnusableSchema } from '../../base/schema/validator';
import { editedSpec } from './edits';
import type { SetEdit } from '../results/improvement';
import type { ImproveTask } from './task';
import { droppedWarning } from './warnings';

/** A shorter value, such as 10, turns up in a description by chance. */
const MIN_VALUE_LENGTH = 3;

function textsIn(value: Json | undefined): string[] {
  return leavesOf(value).flatMap((leaf) => (typeof leaf === 'boolean' ? [] : [String(leaf)]));
}

/** An edit that holds the failed cases' own words fits those cases, and only lengthens every other request. */
function pasteIn({ failures, subject }: ImproveTask, edits: readonly SetEdit[]): string | undefined {
  const prose = edits.flatMap(({ set, value }) => (set.at(-1) === 'description' ? textsIn(value) : [])).join('\n');
  const written = JSON.stringify(subject.tools);
  for (const { testCase, problems } of failures) {
    const request = userTextOf(testCase);
    if (echoes(request, prose) && !echoes(request, written)) return 'it copies the request of a case.';
    // A word that the model failed to find is one of the tool's own terms, and naming those is a fair fix.
    const terms = problems.flatMap(({ expected }) => textsIn(expected)).filter((text) => !/\d/.test(text));
    const value = testCase.expect
      .flatMap(({ args }) => textsIn(args))
      .filter((text) => text.length >= MIN_VALUE_LENGTH && !terms.includes(text))
      .find((text) => statesText(prose, text) && !statesText(written, text));
    if (value !== undefined) return `it copies ${literal(value)} from a case.`;
  }
  return undefined;
}

function lintErrors({ subject: { project }, tool }: ImproveTask, spec: ToolSpec): string[] {
  return lintToolset({ files: [], tools: [{ ...tool, spec }] }, settingsFor(project, tool.list.source.path))
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);
}

function holdsMatcher(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return isMatcher(value) || Object.values(value).some(holdsMatcher);
}

/** What the user's cases expect, and no valid call could give. */
function unmetExpectations({ subject }: ImproveTask, spec: ToolSpec): string[] {
  const definition = definitionOf(spec);
  const tools = subject.tools.map((each) => (each.name === spec.name ? definition : each));
  const breaches = subject.cases
    .flatMap(({ expect, also = [] }) => [expect, ...also].flat())
    .flatMap(({ tool, args = {} }) => {
      if (tool !== spec.name) return [];
      const plain = Object.entries(args)
        .map(([name, value]): [string, Json] => [name, (isObject(value) ? value.$exact : undefined) ?? value])
        .filter(([, value]) => !holdsMatcher(value));
      return argumentProblems(definition.parameters, Object.fromEntries(plain));
    });
  return [...caseFaults(subject.cases, tools, partialTools(subject.toolset)), ...breaches].map(
    ({ message }) => message,
  );
}

/** Why these edits are not worth a trial, if they are not. */
export function objectionTo(task: ImproveTask, edits: readonly SetEdit[]): string | undefined {
  if (edits.length === 0) return 'it changes nothing.';
  const dropped = droppedWarning(task.tool.spec, edits);
  if (dropped !== undefined) return dropped;
  const spec = editedSpec(task.tool.spec, edits);
  const added = (faultsOf: typeof lintErrors): string | undefined => {
    const before = faultsOf(task, task.tool.spec);
    return faultsOf(task, spec).find((fault) => !before.includes(fault));
  };
  const error = added(lintErrors);
  if (error !== undefined) return `it adds a lint error. ${error}`;
  try {
    const unmet = added(unmetExpectations);
    return unmet === undefined ? pasteIn(task, edits) : `it rules out what a case expects. ${unmet}`;
  } catch (fault) {
    if (fault instanceof UnusableSchema) return `it breaks the schema of ${code(spec.name)}.`;
    throw fault;
  }
}
