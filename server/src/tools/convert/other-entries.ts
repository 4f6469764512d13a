import { groupBy, memoize } from '../../base/collections';
import { asText, canonical, entriesOf, isObject, toPointer, valueAt, type Json, type Path } from '../../base/json';
import { parseSource } from '../../base/syntax/parse';
import type { SourceFile } from '../../base/syntax/source';
import { valueOf } from '../../base/syntax/tree';
import type { Envelope } from '../envelopes';
import type { Tool } from '../toolset';

/** What a list holds besides function tools. */
interface Extra {
  name: string;
  /** That of the tools beside it. */
  envelope: Envelope;
  /** Absent for a namespace, whose tools are read. */
  entry?: Json;
}

function nameOf(entry: Json): string {
  if (!isObject(entry)) return asText(entry);
  const names = [entry.name, valueAt(entry, ['custom', 'name']), entry.server_label, entry.type];
  return names.find((name) => typeof name === 'string') ?? Object.keys(entry).join(', ');
}

/** The entries of a file that lists only built-in tools. They are taken to be for the provider of all the `tools`. */
export function builtInsOf(source: SourceFile, tools: readonly Tool[]): Extra[] {
  const [envelope, another] = new Set(tools.map(({ spec }) => spec.envelope));
  const { root, problems } = parseSource(source);
  if (!envelope || another || !root || problems.length > 0) return [];
  const content = valueOf(root);
  const list = valueAt(content, ['tools']) ?? content;
  return Array.isArray(list) && list.every((entry) => typeof valueAt(entry, ['type']) === 'string')
    ? list.map((entry) => ({ name: nameOf(entry), envelope, entry }))
    : [];
}

/** The built-in tools, and all else that stands in the lists of these tools. */
export function besideTools(tools: readonly Tool[], elsewhere: readonly Extra[]): Extra[] {
  const lists = groupBy(
    tools.filter(({ code }) => !code),
    ({ list }) => list,
  );
  const contentOf = memoize(valueOf);
  const extras = [...lists].flatMap(([list, own]) => {
    const envelope = own[0]?.spec.envelope;
    const entries = new Set(own.map(({ path }) => toPointer(path)));
    const holders = new Set(own.flatMap(({ path }) => path.map((_, length) => toPointer(path.slice(0, length)))));
    const visit = (value: Json, path: Path): Extra[] => {
      if (!envelope || entries.has(toPointer(path))) return [];
      if (!holders.has(toPointer(path))) return [{ name: nameOf(value), envelope, entry: value }];
      if (Array.isArray(value)) return value.flatMap((item, index) => visit(item, [...path, index]));
      const isNamespace = valueAt(value, ['type']) === 'namespace';
      const members = entriesOf(value).flatMap(([key, item]) => {
        if (holders.has(toPointer([...path, key]))) return visit(item, [...path, key]);
        // Gemini's built-in tools may share an object with its declarations.
        return isNamespace ? [] : { name: key, envelope, entry: { [key]: item } };
      });
      return isNamespace ? [{ name: nameOf(value), envelope }, ...members] : members;
    };
    return visit(valueAt(contentOf(list.root), list.path) ?? null, list.path);
  });
  return [...new Map([...extras, ...elsewhere].map((extra) => [canonical([extra.name, extra.entry]), extra])).values()];
}
