import { isObject } from '../../base/json';
import { code } from '../../base/text';
import { membersOf, valueOf, type SyntaxNode } from '../../base/syntax/tree';
import { isSlipFor, SCHEMA_KEYS } from './candidate';
import { recognise } from '../envelopes';
import type { ToolFile } from '../toolset';

const KEYS = ['name', 'function', 'toolSpec', ...SCHEMA_KEYS];

/** For a file in which no tool was read: the keys that are a slip away from making their object a tool. */
export function misspeltKeys(node: SyntaxNode, depth: number): ToolFile['problems'] {
  if (depth < 0) return [];
  const members = membersOf(node);
  return members.flatMap(({ name, key, value }) => {
    const meant = KEYS.find((each) => {
      if (!isSlipFor(String(name), each) || members.some((other) => other.name === each)) return false;
      const entry = valueOf(node);
      if (!isObject(entry) || recognise(entry)) return false;
      return recognise({ ...entry, [each]: valueOf(value) }) !== undefined;
    });
    if (!key || meant === undefined) return misspeltKeys(value, depth - 1);
    const message = `This is not read as a tool, since it has the key ${code(String(name))}. Did you mean ${code(meant)}?`;
    return [{ offset: key.offset, length: key.length, message }];
  });
}
