import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GGMLQuantizationType, gguf } from '@huggingface/gguf';
import Ajv from 'ajv';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { convertedModel } from '../../server/src/models/local/download';
import { sourceOf } from '../../server/src/models/local/source';
import type { ModelRequest, Progress } from '../../server/src/models/model';
import { openModel } from '../../server/src/models/open';
import { mockServer, never } from '../unit/models/mock-server';
import { files, HEADS, tokens, weights, WIDTH } from '../unit/models/tiny-llama';

// The engine's threads spin while they wait for each other, which is very slow beside other tests.
vi.mock('node:os', async (original) => ({ ...(await original<object>()), availableParallelism: () => 1 }));

async function setUp(changes: Record<string, unknown> = {}) {
  const served: Record<string, unknown> = { ...files, ...changes };
  const hub = await mockServer(({ path }) => {
    const body = served[path.replace('/acme/tiny/resolve/main/', '').split('?')[0]];
    const headers = body instanceof Buffer ? { 'content-length': String(body.length) } : undefined;
    return body ? { body, headers } : { status: 403 };
  });
  const cache = await mkdtemp(join(tmpdir(), 'toolgauge-'));
  onTestFinished(() => rm(cache, { recursive: true, force: true }));
  const progress: Progress[] = [];
  const open = async (spec = 'local:acme/tiny') => {
    const env = { HF_ENDPOINT: hub.origin, TOOLGAUGE_CACHE: cache };
    const model = await openModel({ model: spec }, { env, onProgress: (step) => progress.push(step) });
    onTestFinished(() => model.close());
    return model;
  };
  return { hub, folder: join(cache, 'models'), progress, open };
}

const request = (content: string, more: Partial<ModelRequest> = {}): ModelRequest => ({
  messages: [{ role: 'user', content }],
  tools: [],
  replySchema: { type: 'boolean' },
  ...more,
});

const DIRECT = { httpProxy: '', httpsProxy: '', noProxy: '' };

test.each([
  ['acme/tiny', 'hub-safetensors'],
  ['acme/tiny-GGUF', 'hub-gguf'],
  ['acme/tiny:Q4_K_M', 'hub-gguf'],
  ['hf:acme/tiny/file.gguf', 'hub-gguf'],
])('%s is %s', (name, kind) => expect(sourceOf(name).kind).toBe(kind));

test.each(['hf:a/b/../../../x/y', 'hf:a/b/../c.gguf', 'hf:../b', 'hf:a/b\\..\\c', 'hf:a/b/c', 'hf:'])(
  '%s is no name',
  (name) => expect(() => sourceOf(name)).toThrow('write OWNER/NAME'),
);

describe('converting', () => {
  /** Reads a weight back as ggml defines each format. */
  function weightAt(data: Buffer, type: GGMLQuantizationType, index: number) {
    if (type === GGMLQuantizationType.F32) return data.readFloatLE(index * 4);
    const block = data.subarray((index >> 5) * (type === GGMLQuantizationType.Q8_0 ? 34 : 18));
    const half = block.readUInt16LE(0);
    const scale = (half >> 15 ? -1 : 1) * 2 ** (((half >> 10) & 31) - 15) * (1 + (half & 1023) / 1024);
    if (type === GGMLQuantizationType.Q8_0) return scale * block.readInt8(2 + (index % 32));
    return scale * (((block[2 + (index % 16)] >> (index % 32 < 16 ? 0 : 4)) & 15) - 8);
  }

  test('keeps the tokenizer and, within a step of each format, the weights', async () => {
    const { hub, folder } = await setUp();
    const path = await convertedModel('acme/tiny', {
      proxies: DIRECT,
      hub: hub.origin,
      folder,
      signal: never,
      onBytes: () => {},
    });
    const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
    expect(metadata).toMatchObject({ 'tokenizer.ggml.tokens': tokens, 'tokenizer.ggml.merges': ['a b'] });

    const file = await readFile(path);
    const worstError = (name: string, source: string, sourceRow = (row: number) => row) => {
      const { dtype, offset } = tensorInfos.find((tensor) => tensor.name === `${name}.weight`)!;
      const data = file.subarray(Number(tensorDataOffset + offset));
      const original = (i: number) => weights[source][sourceRow(Math.floor(i / WIDTH)) * WIDTH + (i % WIDTH)];
      return Math.max(...weights[source].map((_, i) => Math.abs(weightAt(data, dtype, i) - original(i))));
    };
    const head = WIDTH / HEADS;
    const paired = (row: number) => row - (row % head) + ((row % head) >> 1) + (row % 2) * (head / 2);
    expect(worstError('output_norm', 'model.norm')).toBe(0);
    expect(worstError('token_embd', 'model.embed_tokens')).toBeLessThan(1 / 127);
    expect(worstError('blk.0.ffn_down', 'model.layers.0.mlp.down_proj')).toBeLessThan(1 / 8);
    expect(worstError('blk.0.attn_q', 'model.layers.0.self_attn.q_proj', paired)).toBeLessThan(1 / 8);
    expect(worstError('blk.0.attn_k', 'model.layers.0.self_attn.k_proj', paired)).toBeLessThan(1 / 8);
  });

  test.each([
    [/HTTP 403 for model.safetensors/, { 'model.safetensors': undefined }],
    [/end early/, { 'model.safetensors': files['model.safetensors'].subarray(0, -9) }],
    [/not in safetensors format/, { 'model.safetensors': '<html>Sign in</html>' }],
    [/model_type/, { 'config.json': { ...files['config.json'], model_type: 'bert' } }],
  ])('a failure says why and leaves nothing: %s', async (message, changes) => {
    const { open, folder } = await setUp(changes);
    await expect((await open()).complete(request('Hi'), never)).rejects.toMatchObject({
      cause: 'unavailable',
      message: expect.stringMatching(message),
    });
    expect(await readdir(folder)).toEqual([]);
  });

  test('cancelling leaves nothing', async () => {
    const { hub, folder } = await setUp();
    const run = new AbortController();
    await expect(
      convertedModel('acme/tiny', {
        proxies: DIRECT,
        hub: hub.origin,
        folder,
        signal: run.signal,
        onBytes: () => run.abort(),
      }),
    ).rejects.toThrow(/abort/);
    expect(await readdir(folder)).toEqual([]);
  });
});

describe('the embedded engine', () => {
  test('downloads once, on the first request, and reuses what prompts share', async () => {
    const { open, hub, progress, folder } = await setUp();
    const model = await open();
    expect(hub.requests).toEqual([]);
    const [first, second] = await Promise.all(['xyz', 'xyq'].map((text) => model.complete(request(text), never)));
    expect([...new Set(progress.map(({ phase }) => phase))]).toEqual(['download', 'load']);
    // One token for each byte and each of the three markers.
    const input = 'user\nxyz\nassistant\n'.length + 3;
    expect(first).toMatchObject({ usage: { input, output: first.text.length }, raw: { usage: { cached: 0 } } });
    expect(second.raw).toMatchObject({ usage: { cached: 'user\nxy'.length + 1 } });

    const downloads = hub.requests.length;
    const [file] = await readdir(folder);
    for (const spec of ['local:acme/tiny', `local:${join(folder, file)}`]) {
      expect((await (await open(spec)).complete(request('xyq'), never)).text).toBe(second.text);
    }
    expect(hub.requests).toHaveLength(downloads);
  });

  test('a GGUF file on the hub is downloaded as it is', async () => {
    const maker = await setUp();
    const made = await convertedModel('acme/tiny', {
      proxies: DIRECT,
      hub: maker.hub.origin,
      folder: maker.folder,
      signal: never,
      onBytes: () => {},
    });
    const { open } = await setUp({ 'tiny.gguf': await readFile(made) });
    expect((await (await open('local:hf:acme/tiny/tiny.gguf')).complete(request('Hi'), never)).text).toMatch(
      /^(true|false)$/,
    );
  });

  test('even random weights keep to a reply schema, and may leave out what is optional', async () => {
    const replySchema = {
      type: 'object',
      properties: {
        maybe: { type: ['boolean', 'null'] },
        'a "b"': {
          type: 'array',
          minItems: 1,
          maxItems: 2,
          items: { anyOf: [{ enum: ['x\n', 1] }, { type: 'string', maxLength: 3 }] },
        },
        last: { type: 'integer' },
      },
      required: ['a "b"'],
    };
    const model = await (await setUp()).open();
    const replies = [];
    for (let seed = 0; seed < 8; seed++) {
      replies.push(
        JSON.parse(
          (await model.complete(request('Hi', { replySchema, settings: { seed, temperature: 50 } }), never)).text,
        ),
      );
    }
    const valid = new Ajv().compile(replySchema);
    expect(replies.filter((reply) => !valid(reply))).toEqual([]);
    expect(new Set(replies.map((reply) => 'maybe' in reply))).toEqual(new Set([true, false]));
  });

  test('limits and cancellation end one request, not the model', async () => {
    const model = await (await setUp()).open();
    await expect(model.complete(request('Hi', { settings: { max_tokens: 2 } }), never)).rejects.toMatchObject({
      cause: 'cut-off',
    });
    await expect(model.complete(request('x'.repeat(600)), never)).rejects.toMatchObject({ cause: 'rejected-request' });
    const run = new AbortController();
    const cancelled = model.complete(request('x'.repeat(300)), run.signal);
    run.abort('enough');
    await expect(cancelled).rejects.toBe('enough');
    expect((await model.complete(request('Hi'), never)).text).toMatch(/^(true|false)$/);
  });

  test('a file that is no model is unavailable', async () => {
    const { open, folder } = await setUp();
    await writeFile(`${folder}.gguf`, 'junk');
    await expect((await open(`local:${folder}.gguf`)).complete(request('Hi'), never)).rejects.toMatchObject({
      cause: 'unavailable',
      message: expect.stringContaining('Could not load'),
    });
  });

  test('without its package it is unavailable, and downloads nothing', async () => {
    vi.doMock('node-llama-cpp', () => Promise.reject(new Error('Cannot find package')));
    onTestFinished(() => vi.doUnmock('node-llama-cpp'));
    const { open, hub } = await setUp();
    await expect((await open()).complete(request('Hi'), never)).rejects.toMatchObject({
      cause: 'unavailable',
      message: expect.stringContaining('needs the node-llama-cpp'),
    });
    expect(hub.requests).toEqual([]);
  });
});
