import { member } from '../../base/json';
import type { Risk } from '../../config/names';
import type { ToolSpec } from '../toolset';
import { sideEffectOf } from './side-effect';

export const hasReadOnlyHint = ({ fields }: ToolSpec): boolean => member(fields.annotations, 'readOnlyHint') === true;

/** By `risks`, or else by a hint that nothing in the definition contradicts. Never by a guess. */
export function isDeclaredReadOnly(spec: ToolSpec, configured: Risk | undefined): boolean {
  if (configured) return configured === 'read';
  if (!hasReadOnlyHint(spec) || member(spec.fields.annotations, 'destructiveHint') === true) return false;
  return sideEffectOf(spec).risk === 'read';
}
