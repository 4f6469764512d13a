import { hash } from 'node:crypto';
import type { InputError } from '../../base/errors';
import { isObject, nestsDeeper, tryParseJson, type JsonObject, type Path } from '../../base/json';
import { agentOf, openFile, promptTextOf } from '../cases/file';
import type { Project } from '../../config/project';
import { rereadBareValues } from '../../base/syntax/bare-values';
import { parseSource } from '../../base/syntax/parse';
import { readFromDisk, type SourceFile, type SourceReader } from '../../base/syntax/source';
import { valueOf, type Part } from '../../base/syntax/tree';
import type { ToolDefinition } from '../../tools/definition';
import { scenarioPlaces } from './as-written';
import { scenarioFileSchema } from './format';
import type { ScenarioSet } from './scenario';
import { MAX_STATE_NESTING } from './state';

interface ScenarioFile {
  set: ScenarioSet;
  /** Of what the file and those that it names mean: comments and layout leave it alone. */
  digest: string;
  errorAt(path: Path, message: string, part?: Part): InputError;
}

/** One line that starts as a relative path does, or one word with a file's ending. */
const FILE_NAME = /^(\.\.?[/\\].*|\S+\.(md|markdown|txt|text|rst|html?|xml|json|ya?ml))$/i;

export function readScenarioFile(
  path: string,
  project: Project,
  read: SourceReader = readFromDisk,
  tools: readonly ToolDefinition[] = [],
): ScenarioFile {
  const file = openFile(path, scenarioFileSchema, project, read);
  const { content, named, errorAt } = file;
  const state =
    typeof content.state === 'string' ? stateIn(named(content.state, ['state'], 'The state')) : content.state;
  if (nestsDeeper(state, MAX_STATE_NESTING))
    throw errorAt(['state'], `The state nests deeper than ${MAX_STATE_NESTING} levels.`);
  file.reread(scenarioPlaces(content, state ?? {}, tools));
  const text = content.policy?.text;
  const set: ScenarioSet = {
    agent: agentOf(file),
    state: state ?? {},
    behaviour: content.behaviour ?? {},
    policy: {
      text: text && FILE_NAME.test(text) ? promptTextOf(named(text, ['policy', 'text'], 'The policy')) : text,
      rules: content.policy?.rules ?? [],
    },
    scenarios: content.scenarios ?? [],
    steps: content.steps,
  };
  return { set, digest: hash('sha256', JSON.stringify(set)).slice(0, 16), errorAt };
}

function stateIn(source: SourceFile): JsonObject {
  // A syntax tree takes many times the memory of its value, so it is built only where `JSON.parse` gives up.
  let state = tryParseJson(source.text);
  if (state === undefined) {
    const { root, problems } = parseSource(source);
    state = root && valueOf(root);
    const problem = problems[0] ?? rereadBareValues({ source, root }, state, () => ({ types: [] }))[0];
    if (problem) throw source.errorAt(problem, problem.message);
  }
  if (!isObject(state)) throw source.errorAt({ offset: 0, length: 0 }, 'The state must be a JSON object.');
  return state;
}
