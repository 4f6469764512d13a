import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { type Json, valueAt } from '../../base/json';
import type { SourceAt } from './wire';

/**
 * Some APIs give arguments as an object, and parsing would round 12345678901234567890 and turn 1.0 into 1.
 * So they are cut out of `text`. `body` is what it parsed to, less any key: a part that held one is written anew.
 */
export function sourceIn(text: string | undefined, body: Json): SourceAt {
  let tree: Node | undefined;
  return (path) => {
    const value = valueAt(body, path);
    if (value === undefined) return undefined;
    const written = JSON.stringify(value);
    if (text === undefined) return written;
    tree ??= parseTree(text);
    const node = tree && findNodeAtLocation(tree, [...path]);
    const cut = node && text.slice(node.offset, node.offset + node.length);
    return cut !== undefined && JSON.stringify(JSON.parse(cut)) === written ? cut : written;
  };
}
