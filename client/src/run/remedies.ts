import type { Remedy } from '../../../media/src/messages';
import type { Refusal } from '../../../server/src/protocol';

export function remediesFor(cause: Refusal['cause']): Remedy[] {
  if (cause === 'input' || cause === 'rejected-definition') return [];
  return cause === 'auth' || cause === 'quota' ? ['setKey', 'selectModel'] : ['selectModel'];
}
