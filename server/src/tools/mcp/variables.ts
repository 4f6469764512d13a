import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { InputError } from '../../base/errors';
import { code } from '../../base/text';
import { isModelKey, isSecretName } from '../../base/secrets';
import type { ServerInput } from './server';
import { visible } from '../../base/visible';

const VARIABLE = /\$\{([^{}]*)\}/g;

interface Values {
  workspaceFolder: string;
  env: NodeJS.ProcessEnv;
  inputs: readonly ServerInput[];
  answers: Record<string, string>;
}

export function inputIdsIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].flatMap(([, body = '']) => /^input:(.+)/s.exec(body)?.slice(1) ?? []);
}

/** Fills each variable once, so that a value is never read as a variable. Adds the secret values to `secrets`. */
export function fillVariables(text: string, values: Values, secrets: string[]): string {
  return text.replace(/^~(?=[\\/])/, '${userHome}').replace(VARIABLE, (written, body: string) => {
    const { value, isSecret } = lookUp(body, code(visible(written)), values);
    if (isSecret) secrets.push(value);
    return value;
  });
}

function lookUp(body: string, subject: string, values: Values): { value: string; isSecret?: boolean } {
  const { workspaceFolder, env, inputs, answers } = values;
  const predefined = new Map([
    ['workspaceFolder', workspaceFolder],
    ['workspaceRoot', workspaceFolder],
    [`workspaceFolder:${basename(workspaceFolder)}`, workspaceFolder],
    ['workspaceFolderBasename', basename(workspaceFolder)],
    ['userHome', homedir()],
    ['pathSeparator', sep],
    ['/', sep],
  ]).get(body);
  if (predefined !== undefined) return { value: predefined };

  const input = inputs.find(({ id }) => body === `input:${id}`);
  if (input) {
    const value = answers[input.id];
    if (typeof value !== 'string') throw new InputError(`${subject} was given no value.`);
    return { value, isSecret: input.password === true || isSecretName(input.id) };
  }

  const [, name, fallback] = /^(?:env:)?(\w+)(?::-(.*))?$/s.exec(body) ?? [];
  if (name === undefined) throw new InputError(`Toolgauge cannot fill in ${subject}. Write out its value.`);
  if (isModelKey(name)) {
    throw new InputError(
      `${subject} is a model key, which a project's file may not read. If the server needs a key, set it in a variable of another name.`,
    );
  }
  const value = env[name];
  if (typeof value === 'string' && (value || fallback === undefined)) return { value, isSecret: isSecretName(name) };
  if (fallback === undefined) throw new InputError(`${subject} has no value. Set ${code(name)} in the environment.`);
  return { value: fallback };
}
