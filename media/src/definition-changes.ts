import { diffArrays } from 'diff';
import { entriesOf, isObject, member, type Json, type Path } from '../../server/src/base/json';
import type { ToolDefinition } from '../../server/src/eval/results/record-parts';

export interface DiffPiece {
  text: string;
  isChanged: boolean;
}

/** One place at which two definitions differ. A side is absent where that definition has nothing. */
interface DefinitionChange {
  /** The parameter, as `filter.tags[]`. Empty for the tool itself. */
  parameter: string;
  /** What of it changed, as `description`. Empty for the whole parameter. */
  field: string;
  before?: DiffPiece[];
  after?: DiffPiece[];
}

/** Beyond this many changed tokens, marks no longer help, and take long to find. */
const MAX_EDITS = 400;

function placeOf(path: Path): Pick<DefinitionChange, 'parameter' | 'field'> {
  let parameter = '';
  let rest = path[0] === 'parameters' && path.length > 1 ? path.slice(1) : path;
  while (rest.length > 1 && (rest[0] === 'properties' || rest[0] === 'items')) {
    const isItem = rest[0] === 'items';
    parameter += isItem ? '[]' : `${parameter && '.'}${String(rest[1])}`;
    rest = rest.slice(isItem ? 1 : 2);
  }
  return { parameter, field: rest.join('.') };
}

/** A space between two changed words joins them into one mark. */
function joined(pieces: readonly DiffPiece[]): DiffPiece[] {
  const result: DiffPiece[] = [];
  pieces.forEach(({ text, isChanged }, index) => {
    const last = result.at(-1);
    const marked = isChanged || (text === ' ' && last?.isChanged === true && pieces[index + 1]?.isChanged === true);
    if (last?.isChanged === marked) last.text += text;
    else result.push({ text, isChanged: marked });
  });
  return result;
}

/** Each space is a token, so that added white space marks no word. So is each character of a script without spaces. */
function tokensOf(text: string): string[] {
  return text.match(/(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}_])+|./gsu) ?? [];
}

function sidesOf(before: string | undefined, after: string | undefined): Pick<DefinitionChange, 'before' | 'after'> {
  const words =
    before !== undefined && after !== undefined
      ? diffArrays(tokensOf(before), tokensOf(after), { maxEditLength: MAX_EDITS })
      : undefined;
  const side = (text: string | undefined, other: 'added' | 'removed'): DiffPiece[] | undefined => {
    if (text === undefined) return undefined;
    if (!words) return [{ text, isChanged: false }];
    return joined(
      words
        .filter((word) => !word[other])
        .map((word) => ({ text: word.value.join(''), isChanged: word.added || word.removed })),
    );
  };
  return { before: side(before, 'added'), after: side(after, 'removed') };
}

function spell(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(spell).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = entriesOf(value).map(([key, inner]) => `${JSON.stringify(key)}: ${spell(inner)}`);
  return `{${members.join(', ')}}`;
}

const keysOf = (value: Json): string[] => entriesOf(value).map(([key]) => key);

function changesAt(path: Path, before: Json | undefined, after: Json | undefined): DefinitionChange[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  if (isObject(before) && isObject(after)) {
    const [old, now] = [keysOf(before), keysOf(after)];
    const inner = [...new Set([...now, ...old])].flatMap((key) =>
      changesAt([...path, key], member(before, key), member(after, key)),
    );
    // The order of keys reaches the model.
    const kept = [old.filter((key) => now.includes(key)), now.filter((key) => old.includes(key))] as const;
    if (kept[0].every((key, index) => key === kept[1][index])) return inner;
    const { parameter } = placeOf(path);
    const field = path.at(-1) === 'properties' ? 'order of parameters' : 'order of keys';
    return [...inner, { parameter, field, ...sidesOf(kept[0].join(', '), kept[1].join(', ')) }];
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length && before.every(isObject))
    return before.flatMap((item, index) => changesAt([...path, index], item, after[index]));

  const isProse = path.at(-1) === 'description' && [before, after].every((each) => typeof (each ?? '') === 'string');
  const textOf = (value: Json | undefined): string | undefined => {
    if (value === undefined) return undefined;
    return isProse && typeof value === 'string' ? value : spell(value);
  };
  return [{ ...placeOf(path), ...sidesOf(textOf(before), textOf(after)) }];
}

export function definitionChanges(before: ToolDefinition, after: ToolDefinition): DefinitionChange[] {
  const asJson = ({ name, description, parameters, strict }: ToolDefinition): Json => ({
    name,
    description,
    parameters,
    strict,
  });
  return changesAt([], asJson(before), asJson(after));
}
