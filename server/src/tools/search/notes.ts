import { groupBy } from '../../base/collections';
import { displayPath } from '../../base/files';
import { code, listOf, plural } from '../../base/text';
import { locate, placeName } from '../locate';
import { UNREAD_INSTRUCTIONS } from '../instructions';
import type { Toolset } from '../toolset';
import type { LeftOut, Reason } from './own-files';

const MAX_NAMED = 3;
const REASONS: Record<Reason, string> = {
  'test data': 'test data',
  mock: 'a mock or test helper',
  evaluation: 'code for evals or benchmarks',
  recording: 'a recording',
  copy: 'a copy of tools in code',
};

const some = (items: readonly string[]): string =>
  listOf(items.length > MAX_NAMED ? [...items.slice(0, MAX_NAMED), `${items.length - MAX_NAMED} more`] : [...items]);

export function leftOutNote(files: readonly LeftOut[]): string {
  const named = files.map(({ path, reason }) => `${displayPath(path)} (${REASONS[reason]})`);
  return `Left out ${plural(files.length, 'file')} with tools: ${some(named)}. Name a file to have it read.`;
}

/** For a toolset that takes in several servers, agents or back ends, of which a model can be offered only one's. */
export function namesakesNote({ tools }: Toolset): string | undefined {
  const firsts = [...groupBy(tools, ({ spec }) => spec.name).values()].flatMap(([first, second]) =>
    first && second?.code ? `${code(first.spec.name)} at ${placeName(locate(first, ['name']))}` : [],
  );
  return firsts.length === 0
    ? undefined
    : `Some tools here share a name, and a model is offered only the first: ${some(firsts)}. Name the files of one server or agent, or a toolset in toolgauge.json.`;
}

export function unreadInstructionsNote({ instructions = [] }: Toolset): string | undefined {
  const at = instructions.find(({ text }) => text === undefined)?.at;
  return at?.source.errorAt(at, UNREAD_INSTRUCTIONS).message;
}
