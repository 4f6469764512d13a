import { groupBy } from '../../../base/collections';
import type { Reply } from '../../../models/model';
import type { BfclRow } from './data';
import { DOTTED, LLAMA, NATIVE, promptedForm, QWEN, type Form } from './forms';
import { DEFAULT_CONFIGURATION } from './prompt';
import { underscored } from './tools';

export const PROMPTED = promptedForm(DEFAULT_CONFIGURATION);

interface Result {
  row: BfclRow;
  reply: Reply;
}

/**
 * The form that most of these results are in, if any shows one. A result file does not say which decoder is its own,
 * and to choose row by row would pass a reply that strays into another model's form.
 */
export function commonForm(results: readonly Result[]): Form | undefined {
  const calls = results.filter(({ reply }) => reply.calls.length > 0);
  if (calls.length > 0) return commonest(calls.flatMap(spellings)) ?? NATIVE;
  return commonest(results.flatMap(({ reply }) => textForm(reply.text) ?? []));
}

function spellings({ row, reply }: Result): Form[] {
  const dotted = row.docs.map(({ name }) => name).filter((name) => name.includes('.'));
  return reply.calls.flatMap(({ name }) => {
    if (dotted.includes(name)) return [DOTTED];
    return dotted.some((offered) => underscored(offered) === name) ? [NATIVE] : [];
  });
}

function textForm(text: string): Form | undefined {
  if (text.includes('<tool_call>')) return QWEN;
  if (/^(?:<\|python_tag\|>)?[\s[]*\{\s*"(?:name|type)"/.test(text)) return LLAMA;
  return /(?:^|<\/think>)[\s`[]*[\w.]+\(/.test(text) ? PROMPTED : undefined;
}

function commonest(forms: Form[]): Form | undefined {
  return [...groupBy(forms, (form) => form)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}
