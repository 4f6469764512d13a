import { saysDeprecated } from '../../base/words/deprecated';
import type { Problem } from '../verdicts/verdict';
import type { RunHeader, TrialRecord } from './record';

/** Why a failure says more of its case than of a definition. */
export type CaseFault = 'deprecated' | 'unanswered';

export type TrialFault = Problem & { tool: string; trial: TrialRecord };

function caseFaultIn({ kind, tool, trial: { reply } }: TrialFault, { toolset }: RunHeader): CaseFault | undefined {
  if (kind !== 'no-call' && kind !== 'wrong-tool') return undefined;
  if (saysDeprecated(toolset.tools.find(({ name }) => name === tool)?.description)) return 'deprecated';
  const isWrite = (toolset.risks?.[tool] ?? 'read') !== 'read';
  return isWrite && reply?.calls.length === 0 && /[?？؟](?!\w)/.test(reply.text) ? 'unanswered' : undefined;
}

/** What most of these faults, all of one tool and kind, owe to their cases. */
export function caseFaultOf(faults: readonly TrialFault[], header: RunHeader): CaseFault | undefined {
  const found = faults.flatMap((fault) => caseFaultIn(fault, header) ?? []);
  return found.length * 2 > faults.length ? found[0] : undefined;
}
