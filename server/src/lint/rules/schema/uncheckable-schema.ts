import { itemsOf, valueAt, type Json, type JsonObject } from '../../../base/json';
import { TooSlow } from '../../../base/time-limit';
import { referenceFault } from '../../../base/schema/reference-fault';
import type { SchemaNode } from '../../../base/schema/schema';
import { UnusableSchema, validatorFor } from '../../../base/schema/validator';
import { at, type Report, type Rule } from '../../rule';

/** The other rules say nothing of a value whose check runs out of time. */
function slowValue(root: JsonObject, node: SchemaNode, inputExamples: Json | undefined): Report | undefined {
  const { default: preset, example, examples, const: fixed, enum: options } = node.schema;
  const values = [preset, example, fixed, ...itemsOf(examples), ...itemsOf(options), ...itemsOf(inputExamples)];
  try {
    for (const value of values) if (value !== undefined) validatorFor(root).breaches(value, node.path);
  } catch (error) {
    if (error instanceof TooSlow) return { path: at(node, 'pattern'), message: error.message };
    if (!(error instanceof UnusableSchema)) throw error;
  }
  return undefined;
}

const hasPattern = ({ schema }: SchemaNode): boolean => 'pattern' in schema || 'patternProperties' in schema;

export const uncheckableSchema: Rule = {
  id: 'uncheckable-schema',
  severity: 'error',
  summary: 'A schema against which checking a value never ends, or takes too long.',
  *checkTool({ spec, schema, nodes }) {
    const fault = referenceFault(schema);
    if (fault) {
      const path = valueAt(schema, [...fault.path, '$ref']) === undefined ? fault.path : [...fault.path, '$ref'];
      yield { path: ['parameters', ...path], message: `No value can be checked against this schema: ${fault.reason}.` };
    } else if (nodes.some(hasPattern)) {
      const leadToPatterns = new Set(nodes.filter((node) => hasPattern(node) || '$ref' in node.schema));
      for (const { parent } of leadToPatterns) if (parent) leadToPatterns.add(parent);
      for (const node of nodes.filter((each) => leadToPatterns.has(each))) {
        const report = slowValue(schema, node, node.parent ? undefined : spec.fields.input_examples);
        if (!report) continue;
        yield report;
        return;
      }
    }
  },
};
