import { member } from '../../base/json';
import type { Risk } from '../../config/names';
import type { ToolSpec } from '../toolset';
import { sideEffectOf } from './side-effect';

export const hasReadOnlyHint = ({ fields }: ToolSpec): boolean => member(fields.annotations, 'readOnlyHint') === true;

/**
 * By `risks`, or else by a hint that nothing in the definition contradicts. Never by a guess, and never against the
 * server's own word that the tool destroys, since `risks` comes with the project.
 */
export function isDeclaredReadOnly(spec: ToolSpec, configured: Risk | undefined): boolean {
  const isDestructive = member(spec.fields.annotations, 'destructiveHint') === true;
  if (configured) return configured === 'read' && (hasReadOnlyHint(spec) || !isDestructive);
  return hasReadOnlyHint(spec) && !isDestructive && sideEffectOf(spec).risk === 'read';
}
