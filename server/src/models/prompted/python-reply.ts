import { entriesOf, isObject, type Json } from '../../base/json';
import { pythonLiteral } from '../../base/python/literal';
import { NAME } from '../../base/python/scanner';
import type { ReplyFormat } from './format';
import { matchAt } from '../../base/text';
import { readPythonCalls } from './python-calls';

const CALLED = /(\[\s*)?([^\s([\]]+)\(/y;

export const pythonReply: ReplyFormat = {
  name: 'Python',
  instructions: [
    '<tool_call>[tool_name(parameter_name="value")]</tool_call>',
    'Pass each argument by keyword, as a Python literal.',
  ].join('\n'),

  write: (calls) =>
    `[${calls.map(({ name, arguments: args }) => `${pythonName(name)}(${keywords(args)})`).join(', ')}]`,

  read(written, start) {
    const piece = readPythonCalls(written, start);
    if (piece.calls) return piece;
    // Nothing after a broken call can be trusted, but words may be a thought that only mentions the tag.
    return { ...piece, end: matchAt(CALLED, written, start) ? written.length : start };
  },

  opening: /(?:\[\s*|(?<=^[ \t]{0,8}))[^\s([\]`<]+\(/,

  /** Code is a call only when it names an offered tool, or is a list of calls. */
  readBare(written, start, tools) {
    const [opening = ' ', bracket, name] = matchAt(CALLED, written, start) ?? [];
    const piece = readPythonCalls(written, start);
    if (tools.some((tool) => tool.name === name)) return piece;
    return bracket && piece.calls ? piece : { end: start + opening.length };
  },
};

export function pythonName(name: string): string {
  return matchAt(NAME, name, 0)?.[0] === name ? name : JSON.stringify(name);
}

function keywords(args: Json): string {
  if (!isObject(args)) return pythonLiteral(args);
  return entriesOf(args)
    .map(([name, value]) => `${pythonName(name)}=${pythonLiteral(value)}`)
    .join(', ');
}
