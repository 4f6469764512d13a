import type { Json } from '../base/json';
import { code, literal } from '../base/text';
import type { Edit } from '../base/syntax/edit';
import type { ToolPath } from '../tools/toolset';
import type { Fix } from './rule';

export function removal(path: ToolPath): Edit {
  return { removeFrom: path.slice(0, -1), members: path.slice(-1) };
}

export function removeFix(path: ToolPath, title = `Remove ${code(path.at(-1) ?? '')}`): Fix {
  return { title, edits: [removal(path)] };
}

export function setFix(path: ToolPath, value: Json): Fix {
  const key = path.at(-1) ?? '';
  return {
    title: /^\d+$/.test(String(key)) ? `Change to ${literal(value)}` : `Set ${code(key)} to ${literal(value)}`,
    edits: [{ set: path, value }],
  };
}

export function renameFix(path: ToolPath, to: string): Fix {
  return { title: `Change to ${code(to)}`, edits: [{ rename: path, to }] };
}

/** Marks a fix as one that keeps the meaning, and so may be applied unseen. */
export function automatic(fix: Fix, keepsMeaning = true): Fix {
  return { ...fix, keepsMeaning };
}

/** The placeholder is reported in its turn, so that it cannot be forgotten. */
export function describeFix(path: ToolPath): Fix {
  return { title: 'Add a description', edits: [{ set: path, value: 'TODO' }] };
}
