import type { CaseKind } from '../kind';
import { ABSTAIN_KINDS } from './abstain';
import { BASELINE_KINDS } from './baseline';
import { PARAMETER_KINDS } from './parameters';

export { PLAIN } from './baseline';
export { demandOnTopic } from './tasks';

/** Among kinds that have been used equally often, the earlier is chosen: so those that few tools allow come first. */
export const KINDS: readonly CaseKind[] = [...BASELINE_KINDS, ...PARAMETER_KINDS, ...ABSTAIN_KINDS];
