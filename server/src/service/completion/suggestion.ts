import { CompletionItemKind, InsertTextFormat, InsertTextMode, type CompletionItem } from 'vscode-languageserver-types';
import { library } from '../../base/libraries';
import { entriesOf, isObject, itemsOf, type Json, type JsonObject } from '../../base/json';
import { typesOf } from '../../base/schema/schema';
import type { Slot } from './slot';

export type Suggestion = { detail?: string } & (
  | { key: string; /** The JSON type of its value, whose quotes or brackets are opened. */ opens?: string }
  | { value: Json }
  /** A whole value, or as `members` the members of an object, with blanks to fill in. */
  | { label: string; template: JsonObject; members?: boolean }
  /** Text to insert as it is, with blanks. */
  | { label: string; text: string }
);

/** Marks a tab stop with characters for private use, which pass through JSON and YAML unescaped. */
export function blank(text = ''): string {
  return `\uE000${text}\uE001`;
}

const BLANK = /\uE000(.*?)\uE001/g;

function detailOf({ description }: JsonObject): string | undefined {
  return typeof description === 'string' ? description : undefined;
}

/** The keys that these schemas declare. */
export function keysOf(schemas: readonly JsonObject[]): Suggestion[] {
  return schemas
    .flatMap((schema) => entriesOf(schema.properties))
    .map(([key, schema]) =>
      isObject(schema) ? { key, opens: typesOf(schema)[0], detail: detailOf(schema) } : { key },
    );
}

/** The values that these schemas list. */
export function valuesOf(schemas: readonly JsonObject[]): Suggestion[] {
  return schemas
    .flatMap((schema) => [
      ...itemsOf(schema.enum),
      ...(schema.const === undefined ? [] : [schema.const]),
      ...(typesOf(schema).includes('boolean') && !schema.enum ? [true, false] : []),
    ])
    .map((value) => ({ value }));
}

export function labelOf(suggestion: Suggestion): string {
  if ('label' in suggestion) return suggestion.label;
  if ('key' in suggestion) return suggestion.key;
  return typeof suggestion.value === 'string' ? suggestion.value : JSON.stringify(suggestion.value);
}

function spell(suggestion: Suggestion, { source, span, isBlock, hasValue }: Slot, indent: string): string {
  const isYaml = source.language === 'yaml';
  const scalar = (value: Json): string => {
    const isWord = typeof value === 'string' && /^[\p{L}_$][\p{L}\p{N}_$.-]*$/u.test(value);
    const isPlain =
      isYaml && isWord && source.text[span.offset] !== '"' && library('yaml').stringify(value).trim() === value;
    return isPlain ? value : JSON.stringify(value);
  };
  if ('text' in suggestion) return suggestion.text;
  if ('value' in suggestion) return scalar(suggestion.value);
  if ('key' in suggestion) {
    const { key, opens = '' } = suggestion;
    if (hasValue) return scalar(key);
    if (isBlock && opens === 'object') return `${scalar(key)}:\n  ${blank()}`;
    const [open = '', close = ''] = { object: '{}', array: '[]', string: isYaml ? '' : '""' }[opens] ?? '';
    return `${scalar(key)}: ${open}${blank()}${close}`;
  }
  const { template, members } = suggestion;
  if (isBlock) return library('yaml').stringify(template, { lineWidth: 0 }).trimEnd();
  const spelt = (value: Json): string => JSON.stringify(value, null, isYaml ? '' : indent);
  return members
    ? entriesOf(template)
        .map(([key, value]) => `${JSON.stringify(key)}: ${spelt(value)}`)
        .join(', ')
    : spelt(template);
}

export function itemOf(suggestion: Suggestion, index: number, slot: Slot, takesSnippets: boolean): CompletionItem {
  const { source, span, isBlock, comma } = slot;
  const range = source.rangeOf(span);
  const lead = source.text.slice(span.offset - range.start.character, span.offset);
  const margin = /^\s*/.exec(lead)?.[0] ?? '';
  // An editor indents a snippet as far as its line, but not past a YAML dash.
  const indent = (takesSnippets ? '' : margin) + (isBlock ? ' '.repeat(lead.length - margin.length) : '');
  const text = spell(suggestion, slot, takesSnippets ? '\t' : '  ').replaceAll('\n', `\n${indent}`) + comma;

  const stops: string[] = [];
  const stop = (_: string, name: string): string => {
    if (!stops.includes(name)) stops.push(name);
    return `\${${stops.indexOf(name) + 1}${name && `:${name}`}}`;
  };
  const label = labelOf(suggestion);
  const quote = /^["']/.exec(source.text.slice(span.offset, span.offset + span.length))?.[0] ?? '';
  return {
    label,
    kind:
      'label' in suggestion
        ? CompletionItemKind.Snippet
        : 'key' in suggestion
          ? CompletionItemKind.Property
          : CompletionItemKind.Value,
    detail: suggestion.detail,
    filterText: quote + label + quote,
    sortText: String(index).padStart(5, '0'),
    textEdit: {
      range,
      newText: takesSnippets ? text.replace(/[$\\]/g, '\\$&').replace(BLANK, stop) : text.replace(BLANK, '$1'),
    },
    ...(takesSnippets ? { insertTextFormat: InsertTextFormat.Snippet } : { insertTextMode: InsertTextMode.asIs }),
  };
}
