import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { userFolder } from '../../base/user-folder';
import { filled } from '../endpoint';

export const DEFAULT_MODEL = 'HuggingFaceTB/SmolLM2-1.7B-Instruct';

/** Where a model's weights come from: a GGUF file, a GGUF on the hub, or the hub's safetensors, to be converted. */
export interface Source {
  kind: 'file' | 'hub-gguf' | 'hub-safetensors';
  name: string;
}

/** A name becomes part of a URL and of a path in the cache, so no part of it may be `..`. */
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*(:\w+|(\/\w[\w.+-]*)+\.gguf)?$/i;

export function sourceOf(name: string): Source {
  const hubName = name.replace(/^hf:/, '');
  if (name !== hubName && !HUB_NAME.test(hubName))
    throw new InputError('After "local:hf:", write OWNER/NAME, OWNER/NAME:QUANT or OWNER/NAME/FILE.gguf.');
  const isPath = name === hubName && (/\.gguf$/i.test(name) || !HUB_NAME.test(name));
  if (!isPath) return { kind: /gguf|:/i.test(hubName) ? 'hub-gguf' : 'hub-safetensors', name: hubName };
  if (statSync(name, { throwIfNoEntry: false })?.isFile()) return { kind: 'file', name: resolve(name) };
  throw new InputError(
    `There is no file ${resolve(name)}. After "local:", write the path of a GGUF file, or a Hugging Face name such as ${DEFAULT_MODEL}.`,
  );
}

export function hubUrl(env: NodeJS.ProcessEnv): string {
  return (filled(env.HF_ENDPOINT) ?? 'https://huggingface.co').replace(/\/+$/, '');
}

export function modelFolder(env: NodeJS.ProcessEnv): string {
  return join(userFolder(env), 'models');
}
