import { basename } from 'node:path';
import { proxiesFor } from '../../base/proxy';
import { ModelFault, rootCause } from '../fault';
import type { ModelHost, Progress } from '../model';
import { convertedModel } from './download';
import { type Engine, type Library, loadEngine } from './engine';
import { hubUrl, modelFolder, type Source } from './source';

/** Fetches what is missing and loads it. Each step that fails is an `unavailable` fault that says why. */
export async function prepareEngine(
  source: Source,
  { env, onProgress }: ModelHost,
  signal: AbortSignal,
): Promise<Engine> {
  const unavailable =
    (what: string, advice: string) =>
    (error: unknown): never => {
      signal.throwIfAborted();
      const reason = rootCause(error).message.split('\n', 1).join('');
      throw new ModelFault('unavailable', `${what} (${reason}). ${advice}`);
    };

  const library = await import('node-llama-cpp').catch(
    unavailable(
      'The embedded model needs the node-llama-cpp package, which could not be loaded',
      'Install node-llama-cpp beside the toolgauge command. In the editor, choose Ollama or another provider.',
    ),
  );
  const path = await weightsOf(source, library, env, signal, onProgress).catch(
    unavailable(
      `Could not download ${source.name} from ${hubUrl(env)}`,
      'Check the name and the network, set HF_ENDPOINT to a mirror, or name a GGUF model: local:<path or hub name>.',
    ),
  );
  onProgress?.({ phase: 'load', message: `Loading ${basename(source.name)}` });
  return loadEngine(library, path, signal).catch(
    unavailable(
      `Could not load ${path}`,
      'Check that it is a whole GGUF file of a chat model, and that it fits in memory.',
    ),
  );
}

async function weightsOf(
  { kind, name }: Source,
  library: Library,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<string> {
  if (kind === 'file') return name;
  const [hub, folder] = [hubUrl(env), modelFolder(env)];
  let reported = -1;
  const onBytes = (bytes: number, totalBytes: number): void => {
    const percent = Math.floor((100 * bytes) / totalBytes);
    if (!(percent > reported)) return;
    reported = percent;
    const [done, total] = [Math.ceil(bytes / 1e6), Math.ceil(totalBytes / 1e6)];
    onProgress?.({ phase: 'download', message: `Downloading ${basename(name)} (MB)`, done, total });
  };
  if (kind === 'hub-safetensors')
    return convertedModel(name, { hub, proxies: proxiesFor(new URL(hub), env), folder, signal, onBytes });
  return library.resolveModelFile(`hf:${name}`, {
    directory: folder,
    endpoints: { huggingFace: `${hub}/` },
    cli: false,
    signal,
    onProgress: ({ downloadedSize, totalSize }) => onBytes(downloadedSize, totalSize),
  });
}
