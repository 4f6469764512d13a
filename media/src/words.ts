import type { FaultCause } from '../../server/src/models/fault';

export const CAUSE_TITLES: Record<FaultCause | 'input', string> = {
  input: 'The run could not go on',
  auth: 'Access was refused',
  unreachable: 'The endpoint cannot be reached',
  'unknown-model': 'Unknown model',
  unavailable: 'The model is unavailable',
  'rejected-definition': 'A definition was rejected',
  'no-tool-calling': 'The model has no tool calling',
  quota: 'Out of quota',
  budget: 'The budget is spent',
  'rate-limit': 'Rate limited',
  server: 'Server error',
  network: 'Network error',
  timeout: 'Timed out',
  'bad-reply': 'Unreadable reply',
  'rejected-request': 'Request rejected',
  'cut-off': 'Cut off by the token limit',
  unjudged: 'The reply could not be checked',
  unanswered: 'Not answered in the batch',
};

export function when(startedAt: string): string {
  return new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
