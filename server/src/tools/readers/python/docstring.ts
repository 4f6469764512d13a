import type { Token } from '../code/extraction';
import { docstringOrigin, proseOrigin } from './edits';
import type { Framework } from './frameworks';
import { dedent, indentOf } from '../../../base/python/strings';
import { scalar, pythonText, type StaticPythonValue } from './values';

const ARGUMENTS = /^(?:args|arguments|params|parameters|keyword args|keyword arguments):$/i;
const GOOGLE_ENTRY = /^\s*\*{0,2}([\p{L}\p{N}_]+)\s*(?:\(.*?\))?\s*:[ \t]*/u;
const SPHINX_ENTRY = /^\s*:(?:param|arg|argument|parameter) (?:[^:]* )?([\p{L}\p{N}_]+):[ \t]*/u;
const NUMPY_ENTRY = /^\s*([\p{L}\p{N}_]+)\s*(?::.*)?$/u;

interface Described {
  text: string;
  start: number;
  end: number;
}

/** The parameters that a Google, Sphinx or NumPy docstring describes, with the offsets of their words. */
function describedIn(text: string): Map<string, Described> {
  const found = new Map<string, Described>();
  const lines = [...text.matchAll(/^.*$/gm)].filter(({ 0: line }) => line.trim());
  let section: { entry: RegExp; margin: number } | undefined;
  for (let index = 0; index < lines.length; index++) {
    const { 0: line = '', index: offset = 0 } = lines[index] ?? {};
    const next = lines[index + 1]?.[0] ?? '';
    if (/^\s*-{3,}\s*$/.test(next)) {
      section = line.trim() === 'Parameters' ? { entry: NUMPY_ENTRY, margin: indentOf(next) } : undefined;
      index++;
      continue;
    }
    if (section && indentOf(line) < section.margin) section = undefined;
    if (!section && ARGUMENTS.test(line.trim())) {
      // The first line has lost its indentation, and so may the entries below it.
      if (indentOf(next) > indentOf(line) || index === 0) section = { entry: GOOGLE_ENTRY, margin: indentOf(next) };
      continue;
    }
    const [head, name] = (section?.entry ?? SPHINX_ENTRY).exec(line) ?? [];
    if (head === undefined || name === undefined) continue;
    while (indentOf(lines[index + 1]?.[0] ?? '') > indentOf(line)) index++;
    const end = (lines[index]?.index ?? 0) + (lines[index]?.[0].trimEnd().length ?? 0);
    const words = text.slice(offset + head.length, end);
    const [first = '', ...rest] = words.split('\n');
    const description = `${first}\n${dedent(rest.join('\n'))}`.trim();
    if (description) found.set(name, { text: description, start: end - words.trimStart().length, end });
  }
  return found;
}

/** The description of each parameter that a docstring lists. */
export function parameterDescriptions(
  docstring: StaticPythonValue | undefined,
  { joinsLines }: Framework,
): Map<string, StaticPythonValue> {
  const text = pythonText(docstring);
  const token = docstring?.origin?.value;
  if (text === undefined || !token) return new Map();
  const literal = token.source.text.slice(token.offset, token.offset + token.length);
  const places = describedIn(literal.replace(/^\w?["']+|["']{3}$/g, (quotes) => ' '.repeat(quotes.length)));
  const tokenAt = ({ start, end }: Described): Token => ({
    ...token,
    offset: token.offset + start,
    length: end - start,
  });
  return new Map(
    [...describedIn(text)].map(([name, described]) => {
      const place = places.get(name);
      return [
        name,
        scalar(
          joinsLines ? described.text.replaceAll(/\s*\n\s*/g, ' ') : described.text,
          place ? proseOrigin(tokenAt(place)) : { value: token },
        ),
      ];
    }),
  );
}

const sectionStart = (title: string): RegExp =>
  new RegExp(String.raw`\n+(?:(?:${title})(?::[ \t]*\n[ \t]+\S|\n-{3})|:(?:param|returns?|raises?)\b)`, 'i');

/** The text before a docstring's first section, such as `Args:` or `Returns:`. */
export function docstringSummary(
  docstring: StaticPythonValue | undefined,
  { headings = '\\w[\\w -]*', joinsLines }: Framework,
): StaticPythonValue | undefined {
  const text = pythonText(docstring);
  const token = docstring?.origin?.value;
  if (text === undefined || !token) return docstring;
  // The line breaks make a section at the very start one like any other.
  const padded = `\n\n${text}`;
  const end = padded.search(sectionStart(headings));
  if (end < 0) return docstring;
  const summary = padded.slice(0, end).trim();
  return scalar(joinsLines ? summary.replaceAll('\n\n', ' ') : summary, docstringOrigin(token, padded.slice(end)));
}
