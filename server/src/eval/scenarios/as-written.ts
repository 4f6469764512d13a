import {
  entriesOf,
  fromPointer,
  isObject,
  jsonType,
  member,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from '../../base/json';
import { argumentPlace, expectedPlace } from '../cases/as-written';
import { PROSE, SEARCHED, type ValueExpectation, type ValueExpectations } from '../../base/syntax/bare-values';
import type { ToolDefinition } from '../../tools/definition';
import type { ScenarioFileContent } from './format';

const FREE_TEXT = [
  /^(system|policy\/(text|rules\/\d+\/message))$/,
  /^behaviour\/.*\/(description|require\/\d+\/error)$/,
  /^scenarios\/\d+\/user\/(script\/\d+\/say|goal|persona|pressure|reconsiders)$/,
];
const FACT = /^scenarios\/\d+\/(user\/(knows|misstates)(\/|$)|expect\/says\/)/;
const ACTION = /^scenarios\/\d+\/(expect\/actions|user\/script\/\d+\/do)\/\d+(?=\/args\/)/;
/** Enough records of a table to show the type of a field. */
const MAX_SAMPLES = 50;

/** What each place of a scenario file takes. */
export function scenarioPlaces(
  content: ScenarioFileContent,
  state: JsonObject,
  tools: readonly ToolDefinition[],
): ValueExpectations {
  return (path) => {
    const keys = path.join('/');
    if (FREE_TEXT.some((pattern) => pattern.test(keys))) return PROSE;
    if (FACT.test(keys)) return SEARCHED;
    if (path[0] === 'state') return path.length > 1 ? { types: [] } : undefined;
    if (/^scenarios\/\d+\/expect\/diff\//.test(keys))
      return expectedPlace(path.slice(5), (plain) => statePlace(state, [...fromPointer(String(path[4])), ...plain]));
    const action = ACTION.exec(keys)?.[0].split('/');
    if (!action) return undefined;
    const tool = valueAt(content, [...action, 'tool']) as string;
    const schema = tools.find(({ name }) => name === tool)?.parameters ?? content.behaviour?.[tool]?.parameters;
    return argumentPlace(schema ?? {}, path.slice(action.length + 1));
  };
}

/** By the value that the state has there or, in a new record or item, by those of its neighbours. */
function statePlace(state: JsonObject, path: Path): ValueExpectation {
  const samples = path.reduce<Json[]>(
    (holders, key, depth) => {
      const own = holders.flatMap((holder) => [member(holder, key) ?? null]).filter((value) => value !== null);
      if (own.length > 0 || depth === 0) return own;
      const neighbours = (holder: Json): Json[] =>
        Array.isArray(holder)
          ? holder
          : entriesOf(holder).flatMap(([, value]) => (isObject(value) && depth < path.length - 1 ? [value] : []));
      return holders.flatMap(neighbours).slice(0, MAX_SAMPLES);
    },
    [state],
  );
  return { types: samples.filter((value) => value !== null).map(jsonType) };
}
