import { PythonCallReader } from '../../base/python/reader';
import { Misread } from '../../base/python/scanner';
import type { Node } from '../../base/python/syntax';
import type { ReadPiece } from './format';

/**
 * Reads `f(a=1)` or `[f(a=1), g()]` at `start`. Arguments are keywords with literal values, and nothing is evaluated.
 * They are rewritten as JSON text, which keeps their order, every digit of a number, and 5.0 apart from 5.
 */
export function readPythonCalls(written: string, start = 0): ReadPiece {
  const reader = new PythonCallReader(written, 'strict', start);
  try {
    const calls = reader.calls().map(({ name, keywords }) => ({
      name,
      arguments: jsonOf({
        type: 'dict',
        entries: keywords.map(([value, each]) => [{ type: 'constant', value }, each]),
      }),
    }));
    return { end: reader.at, calls };
  } catch (error) {
    if (!(error instanceof Misread)) throw error;
    return { end: reader.at, unparsable: `The call cannot be read as Python: ${error.message}.` };
  }
}

function jsonOf(node: Node): string {
  if (node.type === 'constant') return node.json ?? JSON.stringify(node.value);
  if (node.type === 'dict') return `{${node.entries.map((entry) => entry.map(jsonOf).join(':')).join()}}`;
  if ('items' in node) return `[${node.items.map(jsonOf).join()}]`;
  throw new Error(`The strict dialect has no ${node.type}.`);
}
