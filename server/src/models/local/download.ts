import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fetch, type Response } from 'undici';
import type * as z from 'zod';
import { tryParseJson } from '../../base/json';
import type { Proxies } from '../../base/proxy';
import { proxyAgent } from '../../base/proxy-agent';
import { convertToGguf } from './convert';
import { DESCRIPTIONS } from './metadata';
import { openSafetensors } from './safetensors';

const PARTIAL = '.partial';
const STALLED_AFTER_MS = 300_000;
const ABANDONED_AFTER_MS = 3_600_000;

interface Download {
  hub: string;
  proxies: Proxies;
  folder: string;
  signal: AbortSignal;
  onBytes: (done: number, total: number) => void;
}

/** The path of a hub model as GGUF. The first call converts its safetensors as they stream down. */
export async function convertedModel(
  repository: string,
  { hub, proxies, folder, signal, onBytes }: Download,
): Promise<string> {
  const path = join(folder, `${repository.replace('/', '--')}.Q4_0.gguf`);
  if (existsSync(path)) return path;

  const finished = new AbortController();
  const dispatcher = proxyAgent(proxies, { headersTimeout: STALLED_AFTER_MS, bodyTimeout: STALLED_AFTER_MS });
  const get = async (file: string): Promise<Response> => {
    const response = await fetch(`${hub}/${repository}/resolve/main/${file}`, {
      dispatcher,
      signal: AbortSignal.any([signal, finished.signal]),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status} for ${file}`);
    return response;
  };
  const describe = async <File extends keyof typeof DESCRIPTIONS>(
    file: File,
  ): Promise<z.infer<(typeof DESCRIPTIONS)[File]>> => {
    const { data, error } = DESCRIPTIONS[file].safeParse(tryParseJson(await (await get(file)).text()));
    if (error)
      throw new Error(
        `only models built like SmolLM can be converted, and ${[file, ...(error.issues[0]?.path ?? [])].join('/')} differs`,
      );
    return data as z.infer<(typeof DESCRIPTIONS)[File]>;
  };

  await mkdir(folder, { recursive: true });
  await removeAbandoned(folder);
  const partial = `${path}.${randomUUID()}${PARTIAL}`;
  try {
    const description = {
      config: await describe('config.json'),
      tokenizer: await describe('tokenizer.json'),
      chat: await describe('tokenizer_config.json'),
    };
    const { body } = await get('model.safetensors');
    const source = await openSafetensors((body ?? new Blob().stream())[Symbol.asyncIterator]());
    let done = 0;
    const read = (length: number): Promise<ArrayBuffer> => {
      onBytes((done += length), source.dataBytes);
      return source.read(length);
    };
    await pipeline(
      convertToGguf(repository, description, { ...source, read }),
      createWriteStream(partial, { highWaterMark: 1 << 23 }),
      { signal },
    );
    await rename(partial, path);
    return path;
  } finally {
    finished.abort();
    await rm(partial, { force: true });
  }
}

/** A process that is killed in mid-download leaves gigabytes behind. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((file) => file.endsWith(PARTIAL))) {
    const path = join(folder, name);
    if (Date.now() - (await stat(path)).mtimeMs > ABANDONED_AFTER_MS) await rm(path, { force: true });
  }
}
