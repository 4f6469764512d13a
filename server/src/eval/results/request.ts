import { messagesOf, systemPrompt } from '../cases/case';
import type { ModelRequest } from '../../models/model';
import type { RunHeader, TrialRecord } from './record';

/** A trial's last request, as far as its run file records it. */
export function recordedRequest(header: RunHeader, trial: TrialRecord): ModelRequest {
  const { offer, messages } = trial;
  // A precheck that said no ended with its own question, which offers no tools.
  const testCase = trial.variant === 'precheck' && header.cases.find(({ id }) => id === trial.case);
  const isDeclined = testCase && JSON.stringify(messagesOf(testCase)[0]) !== JSON.stringify(messages[0]);
  const pool = [...header.toolset.tools, ...header.changedTools];
  return {
    system: systemPrompt(header.agent),
    messages,
    tools: isDeclined ? [] : (header.offers[offer] ?? []).flatMap((index) => pool[index] ?? []),
    settings: header.agent.request,
  };
}
