import { existsSync } from 'node:fs';
import { InputError } from '../../base/errors';
import { displayPath, replaceText } from '../../base/files';
import type { Json } from '../../base/json';
import { checked, extended } from '../../syntax/extend';
import { readFromDisk, SourceFile } from '../../syntax/source';
import { parseTyped, valueOrThrow } from '../../syntax/typed';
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
export function addToScenarioFile(path: string, { state, behaviour, scenarios }: DraftedScenarios, now?: string): void {
  const onDisk = existsSync(path) ? readFromDisk(path) : undefined;
  const blank = path.endsWith('.json') ? `{"version": ${SCENARIO_FILE_VERSION}}\n` : NEW_FILE;
  let source = onDisk?.text.trim() ? onDisk : new SourceFile(path, blank);
  const written = valueOrThrow(parseTyped(source, scenarioFileSchema));
  if (state && typeof written.state === 'string')
    throw new InputError(
      `The state that ${displayPath(path)} names is empty. Fill it, or delete \`state\` to have one drafted.`,
    );
  if (now !== undefined && written.now === undefined) source = extended(source, 'now', now);
  for (const [key, value] of Object.entries({ state, behaviour, scenarios }))
    if (Object.keys(value ?? {}).length > 0) source = extended(source, key, value as Json);
  replaceText(path, checked(source, scenarioFileSchema).text);
}
