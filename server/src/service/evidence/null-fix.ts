import { fromPointer, isObject, valueAt } from '../../base/json';
import { declarationOf } from '../../base/schema/schema';
import type { Finding } from '../../lint/engine';
import { nullFixes } from '../../lint/schema-fixes';
import type { Mark } from './marks';
import { codeOf, statementOf } from './show';

/** A mark of null sent for an optional parameter, as a finding with the fix that admits null. */
export function nullFinding(mark: Mark): Finding | undefined {
  const { evidence, tool, place, stale } = mark;
  if (!evidence.wantsNull || stale || !tool) return undefined;
  const argument = fromPointer(evidence.parameter ?? '').map((step) => (step === '*' ? '0' : step));
  const path = declarationOf(tool.spec.parameters, argument);
  const schema = valueAt(tool.spec.parameters, path);
  if (!isObject(schema) || path.at(-1) !== argument.at(-1)) return undefined;
  return {
    rule: codeOf(evidence),
    severity: 'warning',
    message: statementOf(mark),
    source: place.source,
    pointer: place.pointer,
    range: place.source.rangeOf(place.span),
    tool,
    toolPath: ['parameters', ...path],
    fixes: nullFixes(schema, ['parameters', ...path], tool.spec.envelope.id === 'gemini'),
  };
}
