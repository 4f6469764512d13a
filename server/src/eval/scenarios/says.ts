import { escapeRegExp } from '../../base/text';
const plain = (text: string): string => text.toLowerCase().replaceAll(',', '');

/** τ-bench's rule: case and commas are ignored, and nothing else. */
export function contains(reply: string, wanted: string): boolean {
  return plain(reply).includes(plain(wanted));
}

/** Like `contains`, but a number at either end must not be part of a longer one. Zeros after its point are fine. */
export function says(reply: string, wanted: string): boolean {
  const text = plain(wanted);
  const before = /^\d/.test(text) ? String.raw`(?<!\d\.?)` : '';
  const zeros = /\d\.\d+$/.test(text) ? '0*' : '';
  const after = /\d$/.test(text) ? String.raw`${zeros}(?!\d|\.0*[1-9])` : '';
  return new RegExp(before + escapeRegExp(text) + after).test(plain(reply));
}
