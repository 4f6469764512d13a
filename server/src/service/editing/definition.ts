import type { Location } from 'vscode-languageserver';
import { locate } from '../../tools/locate';
import { uriOf } from '../workspace';
import type { Reference } from './reference';

export function definitionAt({ tool, target }: Reference): Location {
  const { source, span } = target ? locate(tool, ['parameters', ...target.path], 'key') : locate(tool, ['name']);
  return { uri: uriOf(source.path), range: source.rangeOf(span) };
}
