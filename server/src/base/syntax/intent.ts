import { isObject, member, valueAt, type Json, type Path } from '../json';
import type { Edit } from './edit';
import type { Span } from './source';
import { memberOf, membersOf, type SyntaxNode } from './tree';

// Text can serve several values, through an alias or a constant. So every write says what the value should become,
// reads the edited text again, and is made only if `differences` finds none.

/** The value that these edits are meant to give. Their paths all speak of the value before any of them. */
export function intended(value: Json, edits: readonly Edit[]): Json {
  const result = JSON.parse(JSON.stringify(value)) as Json;
  const holderOf = (edit: Edit): Path => {
    if ('append' in edit) return edit.append;
    return 'removeFrom' in edit ? edit.removeFrom : ('set' in edit ? edit.set : edit.rename).slice(0, -1);
  };
  // A parameter may be called `__proto__`.
  const put = (holder: object, key: string | number, item: Json | undefined): boolean =>
    Reflect.defineProperty(holder, key, { value: item, enumerable: true, writable: true, configurable: true });
  const gapped = new Set<Json[]>();
  for (const [edit, holder] of edits.map((each) => [each, valueAt(result, holderOf(each))] as const)) {
    if (typeof holder !== 'object' || holder === null) continue;
    if ('set' in edit) put(holder, edit.set.at(-1) ?? '', edit.value);
    else if ('rename' in edit) {
      const key = edit.rename.at(-1) ?? '';
      put(holder, edit.to, member(holder, key));
      Reflect.deleteProperty(holder, key);
    } else if ('removeFrom' in edit) {
      for (const key of edit.members) Reflect.deleteProperty(holder, key);
      if (Array.isArray(holder)) gapped.add(holder);
    } else if (Array.isArray(holder)) holder.push(edit.value);
  }
  for (const list of gapped) list.splice(0, Infinity, ...Object.values(list));
  return result;
}

/** The places where two values differ, whatever the order of their keys. */
export function differences(wanted: Json | undefined, found: Json | undefined, path: Path = []): Path[] {
  if (wanted === found) return [];
  const areAlike = Array.isArray(wanted) ? Array.isArray(found) : isObject(wanted) && isObject(found);
  if (!areAlike) return [path];
  const keys = new Set([...Object.keys(wanted as object), ...Object.keys(found as object)]);
  return [...keys].flatMap((key) => differences(member(wanted, key), member(found, key), [...path, key]));
}

/** Where a path is last written out, before it ends or an alias leads it elsewhere. */
export function ownPlace(root: SyntaxNode, path: Path): { span: Span; isAliased: boolean } {
  let [node, span]: [SyntaxNode, Span] = [root, { offset: root.offset, length: 1 }];
  for (const step of path) {
    const next = memberOf(node, step);
    if (!next) break;
    const { key, value } = next;
    // An anchor stands before its aliases.
    if ((key ?? value).offset < node.offset) return { span, isAliased: true };
    const earlier = key
      ? [key]
      : membersOf(node).flatMap((item) => (Number(item.name) < Number(step) ? item.value : []));
    if (earlier.some(({ offset }) => offset >= value.offset)) return { span: key ?? span, isAliased: true };
    [node, span] = [value, key ?? { offset: value.offset, length: 1 }];
  }
  return { span, isAliased: false };
}
