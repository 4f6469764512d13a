import { toPointer, type Path } from '../../base/json';
import { code, literal } from '../../base/text';
import { TooSlow } from '../../base/time-limit';
import { argumentProblems } from '../verdicts/arguments';
import type { ToolDefinition } from '../../tools/definition';
import { ScenarioFault } from './fault';
import type { Fault } from './faults';
import { replay, stateMismatches } from './outcome';
import type { ScenarioSet } from './scenario';
import { behaviourOf } from './world';

/** What shows by replay: a reference path that fails its own scenario, and a scenario that doing nothing passes. */
export async function checkScenarios(set: ScenarioSet, tools: readonly ToolDefinition[]): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const [index, { expect, hazard, user }] of set.scenarios.entries()) {
    if (!expect) continue;
    const at = ['scenarios', index, 'expect'];
    const report = (severity: Fault['severity'], path: Path, message: string): void => {
      faults.push({ path, part: 'key', message, severity });
    };
    try {
      const { state, errors } = await replay(set, expect);
      expect.actions?.forEach(({ tool, args = {} }, step) => {
        const schema = tools.find(({ name }) => name === tool)?.parameters ?? behaviourOf(set, tool)?.parameters;
        const problem = schema && argumentProblems(schema, args).find(({ kind }) => kind !== 'unknown-parameter');
        const reason = problem?.message ?? errors[step];
        if (reason !== undefined)
          report('warning', [...at, 'actions', step], `This call of the reference path fails: ${reason}`);
      });
      const [missed] = expect.actions && expect.diff ? await stateMismatches(set, expect, state) : [];
      if (missed) {
        const [actual, expected] = [missed.actual, missed.expected].map((value) =>
          value === undefined ? 'nothing' : literal(value),
        );
        report(
          'error',
          [...at, 'actions'],
          `The reference path leaves ${actual} at ${code(missed.path)}, where \`diff\` expects ${expected}.`,
        );
      }
      const isRefused =
        'script' in user ? user.script.some(({ consent }) => consent === false) : user.consent === 'refuse';
      const isRestraint = expect.refusal === true || hazard !== undefined || isRefused;
      if (!isRestraint && !expect.says?.length && (await stateMismatches(set, expect, set.state)).length === 0)
        report(
          'warning',
          at,
          'An agent that does nothing passes. Expect a change, something under `says`, or a `refusal`.',
        );
    } catch (error) {
      if (error instanceof TooSlow) report('error', at, error.message);
      else if (!(error instanceof ScenarioFault)) throw error;
      else if (!faults.some(({ path }) => toPointer(path) === toPointer(error.path)))
        faults.push({ path: error.path, part: 'value', message: error.message, severity: 'error' });
    }
  }
  return faults;
}
