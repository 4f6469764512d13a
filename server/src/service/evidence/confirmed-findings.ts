import { groupBy } from '../../base/collections';
import { fromPointer } from '../../base/json';
import type { Finding } from '../../lint/engine';
import type { Evidence } from '../../eval/results/evidence';
import { locate } from '../../tools/locate';
import type { Mark } from './marks';
import { statementOf } from './show';

type Kinds = readonly Evidence['kind'][];

const CHOICE: Kinds = ['wrong-tool', 'no-call', 'unwanted-call'];
const VALUE: Kinds = ['wrong-value', 'schema-violation'];
const FILLING: Kinds = [...VALUE, 'type-coercion', 'missing-required'];

/** The failures that each rule warns of. */
export const PREDICTED = new Map<string, Kinds>([
  ['missing-description', CHOICE],
  ['placeholder-description', [...CHOICE, ...FILLING]],
  ['confusable-tools', ['wrong-tool']],
  ['overlapping-tools', ['wrong-tool']],
  ['missing-parameter-description', FILLING],
  ['contradicting-description', FILLING],
  ['untyped-parameter', ['wrong-value']],
  ['missing-enum', VALUE],
  ['limit-in-prose', VALUE],
  ['unstated-format', VALUE],
  ['unstated-unit', VALUE],
  ['enum-type-mismatch', ['type-coercion', 'schema-violation']],
  ['unsatisfiable-schema', ['type-coercion', 'schema-violation']],
  ['required-with-default', ['missing-required']],
]);

function bearsOut({ evidence, rival }: Mark, { rule, parameter, related }: Finding): boolean {
  if (!PREDICTED.get(rule)?.includes(evidence.kind)) return false;
  const steps = evidence.parameter === undefined ? undefined : fromPointer(evidence.parameter);
  if (steps?.filter((step) => step !== '*').join('.') !== parameter) return false;
  if (!related || evidence.kind !== 'wrong-tool') return true;
  // A finding on a pair of tools is borne out only by that pair.
  const other = rival && locate(rival, ['description']);
  const start = other?.source.rangeOf(other.span).start;
  return related.some(
    ({ path, range }) =>
      path === other?.source.path && range.start.line === start?.line && range.start.character === start.character,
  );
}

/** The findings, of which those that a run bears out say so. */
export function withEvidence(findings: readonly Finding[], marks: readonly Mark[]): Finding[] {
  const telling = marks.filter(({ stale, evidence }) => !stale && evidence.strength !== 'slight');
  // By spec: findings are cached, and a spec keeps its identity.
  const bySpec = groupBy(telling, ({ tool }) => tool?.spec);
  return findings.map((finding) => {
    const mark = finding.tool && bySpec.get(finding.tool.spec)?.find((each) => bearsOut(each, finding));
    return mark ? { ...finding, message: `${finding.message} A run bears this out: ${statementOf(mark)}` } : finding;
  });
}
