import { figure, truncate } from '../../../base/text';
import { textOf } from '../../../models/content';
import { messagesOf, type Case } from '../../cases/case';
import { faultsOfCall, SERVER_FAULT_LABELS } from '../live/faults';
import type { TrialRecord } from '../record';
import type { RouteStep } from '../route';
import { quote, type Text } from './text';

/** Of a longer route, half as many are shown from each end. */
const MAX_STEPS = 24;
const MAX_RESULT = 120;
/** For a format that is read on demand, such as a test's details. */
export const MAX_STEP_TEXT = 2000;

/** The last thing that the user said before the agent's first reply. */
export function openingRequest(trial: TrialRecord, testCase: Case | undefined): string | undefined {
  const messages = testCase ? messagesOf(testCase) : trial.messages;
  return textOf(messages.findLast(({ role }) => role === 'user')?.content) || undefined;
}

function lineOf(step: RouteStep, length?: number): Text {
  const said = (text: string, most = length): Text => quote(truncate(text, MAX_STEP_TEXT), most);
  if (step.type !== 'call')
    return [{ text: step.type === 'words' ? 'Agent: ' : 'User: ', style: 'dim' }, said(step.text)];
  const label = step.problems.length > 0 ? 'Call at fault: ' : step.isLookup ? 'Look-up: ' : 'Call: ';
  return [
    { text: label, style: 'dim' },
    said(`${step.tool}(${step.arguments})`),
    step.result === undefined ? '' : [' → ', said(step.result, length ?? MAX_RESULT)],
    (step.served ? faultsOfCall(step.served) : []).map(({ kind }) => ` (${SERVER_FAULT_LABELS[kind]})`),
  ];
}

/** A line for each step, with each text cut to `length`. */
export function routeLines(route: readonly RouteStep[], length?: number): Text[] {
  const lines = route.map((step) => lineOf(step, length));
  const surplus = lines.length - MAX_STEPS;
  return surplus > 1 ? lines.toSpliced(MAX_STEPS / 2, surplus, `… ${figure(surplus)} more steps …`) : lines;
}
