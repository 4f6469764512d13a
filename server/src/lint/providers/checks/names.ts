import { code, listOf } from '../../../base/text';
import { setFix } from '../../fixes';
import { at } from '../../rule';
import { eachNode, type ToolCheck } from '../limit';

/** `allowed` is the inside of a character class, and `cure` says the same in words. */
export function nameCharacters(allowed: string, cure: string): ToolCheck {
  const foreign = new RegExp(`[^${allowed}]`, 'gu');
  return function* ({ spec: { name } }) {
    const found = [...new Set(name.match(foreign))];
    if (found.length === 0) return;
    const mended = name.replace(foreign, '_');
    const message = `A name with ${listOf(found.map((character) => (character === ' ' ? 'a space' : code(character))))}`;
    yield { path: ['name'], message, cure, fixes: /[a-z]/i.test(mended) ? [setFix(['name'], mended)] : [] };
  };
}

export function nameLength(max: number, appliesTo: (envelope: string) => boolean = () => true): ToolCheck {
  return function* ({ spec: { name, envelope } }) {
    if (name.length > max && appliesTo(envelope.id))
      yield { path: ['name'], message: `A name of ${name.length} characters`, cure: `Shorten it to ${max}.` };
  };
}

export const nameStartsWithLetter: ToolCheck = function* ({ spec: { name } }) {
  if (/^[\d.:-]/.test(name))
    yield {
      path: ['name'],
      message: `A name that starts with ${code(name.charAt(0))}`,
      cure: 'Start it with a letter or `_`.',
    };
};

export const hyphenInName: ToolCheck = function* ({ spec: { name } }) {
  if (!name.includes('-')) return;
  yield {
    path: ['name'],
    message: 'Bedrock takes a hyphen in a name, but its Nova models fail to call such a tool. Use `_`.',
    fixes: [setFix(['name'], name.replaceAll('-', '_'))],
  };
};

/** The server's name counts too, and it has at least a few characters. */
export function nameWithServer(max: number): ToolCheck {
  const SHORT_SERVER_NAME = 5;
  return function* ({ spec: { name } }) {
    if (name.length + SHORT_SERVER_NAME < max) return;
    yield {
      path: ['name'],
      message: `Cursor drops a tool whose name and server name reach ${max} characters together, and this name has ${name.length}. Shorten it.`,
    };
  };
}

/** Only names at the top level have been seen to be checked. */
export function parameterNames(valid: RegExp, cure: string): ToolCheck {
  return eachNode(
    (node) =>
      node.name !== undefined &&
      node.path.length === 2 &&
      !valid.test(node.name) && { path: at(node), part: 'key', message: `The parameter name ${code(node.name)}`, cure },
  );
}
