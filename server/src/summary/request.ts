import { systemPrompt } from '../cases/case';
import type { ModelRequest } from '../models/model';
import type { RunHeader, TrialRecord } from '../run/record';

/** A trial's last request, as far as its run file records it. */
export function recordedRequest(header: RunHeader, { offer, messages }: TrialRecord): ModelRequest {
  const pool = [...header.toolset.tools, ...header.changedTools];
  return {
    system: systemPrompt(header.agent),
    messages,
    tools: (header.offers[offer] ?? []).flatMap((index) => pool[index] ?? []),
    settings: header.agent.request,
  };
}
