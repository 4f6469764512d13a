import type { RefusalAction } from '../../../media/src/messages';
import { EDITOR, type Refusal } from '../../../server/src/protocol';

export function remediesFor(cause: Refusal['cause'], provider: string): RefusalAction[] {
  if (cause === 'input' || cause === 'rejected-definition' || cause === 'budget') return [];
  if (cause === 'no-tool-calling') return ['usePromptMode', 'selectModel'];
  return provider !== EDITOR && (cause === 'auth' || cause === 'quota') ? ['setKey', 'selectModel'] : ['selectModel'];
}
