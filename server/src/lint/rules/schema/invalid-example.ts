import { itemsOf, type Json } from '../../../base/json';
import { literal } from '../../../base/text';
import type { SchemaNode } from '../../../base/schema/schema';
import type { ToolPath } from '../../../tools/toolset';
import { removeFix } from '../../fixes';
import { at, type Report, type Rule } from '../../rule';
import { whyRefused } from '../../value-check';

export const invalidExample: Rule = {
  id: 'invalid-example',
  severity: 'warning',
  summary: 'An example that fails its own schema.',
  *checkTool({ spec, schema, nodes, profiles }) {
    function* check(node: SchemaNode, example: Json, path: ToolPath): Iterable<Report> {
      const reason = whyRefused(schema, node, example);
      const message = `The example ${literal(example)} fails its own schema: ${reason ?? ''}. Models copy examples.`;
      if (reason) yield { path, message, fixes: [removeFix(path, 'Remove the example')] };
    }
    for (const node of nodes) {
      const { example, examples } = node.schema;
      if (example !== undefined) yield* check(node, example, at(node, 'example'));
      for (const [index, each] of itemsOf(examples).entries()) yield* check(node, each, at(node, 'examples', index));
      if (node.parent) continue;
      for (const [index, each] of itemsOf(spec.fields.input_examples).entries())
        for (const report of check(node, each, ['input_examples', index]))
          yield profiles.get('anthropic') === 'target'
            ? { ...report, severity: 'error', message: `${report.message} Anthropic rejects the request.` }
            : report;
    }
  },
};
