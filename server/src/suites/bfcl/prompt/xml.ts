import { matchAt } from '../../../models/prompted/format';
import { unescapeXml } from '../../../models/prompted/xml-text';

export interface Element {
  tag: string;
  attributes: Map<string, string>;
  /** What stands before the first child. */
  text: string;
  children: Element[];
}

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_.-]*`;
const SPACE = '[ \\t\\n]';
const ATTRIBUTE = new RegExp(`${SPACE}+(${NAME})${SPACE}*=${SPACE}*("[^<"]*"|'[^<']*')`, 'uy');
const END_OF_TAG = new RegExp(`${SPACE}*(/?)>`, 'y');
const TOKEN = new RegExp(
  String.raw`<(${NAME})|</(${NAME})${SPACE}*>|<!\[CDATA\[([^]*?)\]\]>|([^<]+)|<!--(?:(?!--)[^])*-->`,
  'uy',
);
const STRAY_AMPERSAND = /&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)/;
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/** The elements in `written`, if it is well-formed. BFCL's parser forgives nothing, not even a bare `&`. */
export function parseElements(written: string): Element[] | undefined {
  if (FORBIDDEN.test(written)) return undefined;
  const xml = written.replace(/\r\n?/g, '\n');
  const root = elementOf('');
  const open: Element[] = [];
  for (let at = 0; at < xml.length;) {
    const token = matchAt(TOKEN, xml, at);
    if (!token) return undefined;
    const [whole, opening, closing, data = '', escaped = ''] = token;
    const parent = open.at(-1) ?? root;
    at += whole.length;
    if (opening !== undefined) {
      const element = elementOf(opening);
      for (let match = matchAt(ATTRIBUTE, xml, at); match; match = matchAt(ATTRIBUTE, xml, at)) {
        const [attribute, name = '', quoted = ''] = match;
        const value = unescaped(quoted.slice(1, -1).replace(/[\t\n]/g, ' '));
        if (value === undefined || element.attributes.has(name)) return undefined;
        element.attributes.set(name, value);
        at += attribute.length;
      }
      const end = matchAt(END_OF_TAG, xml, at);
      if (!end) return undefined;
      at += end[0].length;
      parent.children.push(element);
      if (!end[1]) open.push(element);
    } else if (closing !== undefined) {
      if (open.pop()?.tag !== closing) return undefined;
    } else {
      const text = unescaped(escaped);
      if (text === undefined || escaped.includes(']]>')) return undefined;
      if (parent.children.length === 0) parent.text += data + text;
    }
  }
  return open.length === 0 ? root.children : undefined;
}

function elementOf(tag: string): Element {
  return { tag, attributes: new Map(), text: '', children: [] };
}

function unescaped(escaped: string): string | undefined {
  const text = unescapeXml(escaped);
  return STRAY_AMPERSAND.test(escaped) || FORBIDDEN.test(text) ? undefined : text;
}
