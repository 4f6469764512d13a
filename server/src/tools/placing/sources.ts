import { listOf, plural } from '../../base/text';
import type { SourceFile } from '../../base/syntax/source';
import { placeName } from '../locate';
import type { Token } from '../readers/code/extraction';
import type { ToolFile } from '../toolset';
import { firstDefinition, firstOffer } from './signs';

/** The paths of the files in which some part of a tool was read or found. */
export function pathsWithTools(files: readonly ToolFile[]): Set<string> {
  const tokens = files.flatMap(({ tools, unnamed = [] }) => [
    ...unnamed,
    ...tools.flatMap(({ code, found = code }) =>
      found ? [found.whole, ...[...found.origins.values()].map(({ value }) => value)] : [],
    ),
  ]);
  return new Set(tokens.map(({ source }) => source.path));
}

/**
 * Where the sources seem to define tools, though none of those in `files` comes from there. Code that only
 * offers tools counts when no tool was read at all.
 */
function unreadIn(all: readonly SourceFile[], files: readonly ToolFile[]): Token[] {
  const read = pathsWithTools(files);
  const sources = all.filter(({ path }) => !read.has(path));
  const definitions = sources.flatMap((source) => firstDefinition(source) ?? []);
  const hasAny = definitions.length > 0 || files.some(({ tools, unnamed = [] }) => tools.length + unnamed.length > 0);
  return hasAny ? definitions : sources.flatMap((source) => firstOffer(source) ?? []);
}

export function unreadNote(
  sources: readonly SourceFile[],
  files: readonly ToolFile[],
  isWanted: (source: SourceFile) => boolean,
): string | undefined {
  const places = unreadIn(sources, files).filter(({ source }) => isWanted(source));
  if (places.length === 0) return undefined;
  const names = listOf(places.map((span) => placeName({ source: span.source, span })));
  return `Tools seem to be defined in ${plural(places.length, 'file')} from which none was read: ${names}. To check them, add --mcp with the server's command or URL, or name a saved list of its tools beside the source.`;
}
