import { parseCalls } from '../../../../base/python/calls';
import type { PythonCall } from '../../../../base/python/value';
import type { Configuration, SourceLanguage } from './configurations';
import { decodeJson } from './json-reply';
import { decodeSource } from './source-reply';
import { decodeXml } from './xml-reply';

/** The calls that BFCL's decoder finds in a reply. Undefined where it fails. */
export function decodeBfclReply(
  text: string,
  { reply, isTagged }: Configuration,
  language: SourceLanguage,
): PythonCall[] | undefined {
  const trimmed = text.replace(/^[`\n ]+|(?<![`\n ])[`\n ]+$/g, '');
  const listed = `${trimmed.startsWith('[') ? '' : '['}${trimmed}${trimmed.endsWith(']') ? '' : ']'}`;
  const content = isTagged ? contentOf('TOOLCALL', listed)?.trim() : listed;
  if (content === undefined) return undefined;
  if (reply === 'json') return decodeJson(content);
  if (reply !== 'python') {
    const functions = contentOf('functions', content);
    return functions === undefined ? undefined : decodeXml(functions, reply);
  }
  if (language !== 'python') return decodeSource(content.slice(1, -1), language);
  return parseCalls(content.replace(/^'+|(?<!')'+$/g, ''), 'bfcl');
}

function contentOf(tag: string, text: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + `<${tag}>`.length, end);
}
