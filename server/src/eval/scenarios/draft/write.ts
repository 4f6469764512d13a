import { existsSync } from 'node:fs';
import { InputError } from '../../../base/errors';
import { displayPath, replaceText } from '../../../base/files';
import type { Json } from '../../../base/json';
import { code } from '../../../base/text';
import { freeId } from '../../drafting/draft';
import { checked, extended } from '../../../base/syntax/extend';
import { readFromDisk, SourceFile } from '../../../base/syntax/source';
import { parseTyped, valueOrThrow } from '../../../base/syntax/typed';
import { scenarioFileSchema } from '../format';
import { SCENARIO_FILE_VERSION } from '../scenario';
import type { DraftedScenarios } from './draft';

const NEW_FILE = `# Each scenario is a task, and the state that it should leave. This file is yours to edit and commit.
# A model drafted it: check the behaviours against your real tools, and delete a scenario's \`origin\` once you have read it.
version: ${SCENARIO_FILE_VERSION}
# To test your own agent, give its prompt and its policy:
# system: {file: prompt.md}
# policy: {text: ./policy.md}
`;

/** Adds to the file as it is on disk now, or to a new one. All that the user wrote stays, byte for byte. */
export function addToScenarioFile(path: string, drafted: DraftedScenarios, now?: string): void {
  replaceText(path, withDrafts(existsSync(path) ? readFromDisk(path) : new SourceFile(path, ''), drafted, now).text);
}

/** A blank file becomes a new one. Throws an `InputError` if it has gained its own version of what was drafted. */
export function withDrafts(
  file: SourceFile,
  { state, behaviour, ...drafted }: DraftedScenarios,
  now?: string,
): SourceFile {
  const { path } = file;
  const blank = path.endsWith('.json') ? `{"version": ${SCENARIO_FILE_VERSION}}\n` : NEW_FILE;
  let source = file.text.trim() ? file : new SourceFile(path, blank);
  const written = valueOrThrow(parseTyped(source, scenarioFileSchema));
  if (state && typeof written.state === 'string')
    throw new InputError(
      `The state that ${displayPath(path)} names is empty. Fill it, or delete \`state\` to have one drafted.`,
    );
  // The scenarios were checked against the drafted state and behaviours, and may not hold with others.
  const rival = Object.keys(behaviour).find((name) => Object.hasOwn(written.behaviour ?? {}, name));
  if (rival !== undefined || (state && Object.keys(written.state ?? {}).length > 0)) {
    const what = rival === undefined ? 'a state' : `a behaviour for ${code(rival)}`;
    throw new InputError(`${displayPath(path)} gained ${what} while one was being drafted.`);
  }
  const taken = new Set(written.scenarios?.map(({ id }) => id));
  const ids = new Set([...taken, ...drafted.scenarios.map(({ id }) => id)]);
  const scenarios = drafted.scenarios.map((each) =>
    taken.has(each.id) ? { ...each, id: freeId(each.id.replace(/-\d+$/, ''), ids) } : each,
  );
  if (now !== undefined && written.now === undefined) source = extended(source, 'now', now);
  for (const [key, value] of Object.entries({ state, behaviour, scenarios }))
    if (Object.keys(value ?? {}).length > 0) source = extended(source, key, value as Json);
  return checked(source, scenarioFileSchema);
}
