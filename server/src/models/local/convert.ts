import { buildGgufHeader, type GGUFTypedMetadata, GGUFValueType } from '@huggingface/gguf';
import { type Description, metadataOf } from './metadata';
import { BLOCK_WEIGHTS, F32, type Format, Q4_0, Q8_0 } from './quantize';
import type { Safetensors, StoredTensor } from './safetensors';

const ALIGNMENT = 32;
/** Few enough that a step never holds up the event loop, which the language server shares. */
const ROWS_AT_ONCE = 64;

const GGUF_NAMES = new Map([
  ['model.embed_tokens', 'token_embd'],
  ['model.norm', 'output_norm'],
  ['lm_head', 'output'],
  ['input_layernorm', 'attn_norm'],
  ['post_attention_layernorm', 'ffn_norm'],
  ['self_attn.q_proj', 'attn_q'],
  ['self_attn.k_proj', 'attn_k'],
  ['self_attn.v_proj', 'attn_v'],
  ['self_attn.o_proj', 'attn_output'],
  ['mlp.gate_proj', 'ffn_gate'],
  ['mlp.up_proj', 'ffn_up'],
  ['mlp.down_proj', 'ffn_down'],
]);

interface Tensor {
  name: string;
  shape: number[];
  rows: number;
  width: number;
  format: Format;
  /** Its rows are rotated by position, as those of queries and keys are. */
  rotary: boolean;
  bytes: number;
}

/** The bytes of a GGUF file, made from Llama weights in bfloat16 as they are read. */
export async function* convertToGguf(
  name: string,
  description: Description,
  source: Safetensors,
): AsyncGenerator<Uint8Array> {
  const { hidden_size, num_attention_heads } = description.config;
  const headRows = hidden_size / num_attention_heads;
  const tensors = source.tensors.map(plan);
  yield await header(metadataOf(name, description), tensors);
  for (const { rows, width, format, rotary, bytes } of tensors) {
    const step = rotary ? headRows : ROWS_AT_ONCE;
    for (let row = 0; row < rows; row += step) {
      const stored = new Uint16Array(await source.read(Math.min(step, rows - row) * width * 2));
      const weights = rotary ? interleaveHalves(stored, width) : stored;
      yield new Uint8Array(format.encode(weights).buffer);
    }
    yield new Uint8Array(aligned(bytes) - bytes);
  }
}

function plan({ name, dtype, shape }: StoredTensor): Tensor {
  const [, layer, part = ''] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(name) ?? [];
  const role = GGUF_NAMES.get(part);
  if (!role || dtype !== 'BF16') throw new Error(`${name} (${dtype}) is not a Llama tensor in BF16`);
  const [width = 0, rows = 1] = shape.toReversed();
  // The vocabulary's matrices choose each token directly, and suffer most from four bits.
  const quantized = layer ? Q4_0 : Q8_0;
  const format = rows > 1 && width % BLOCK_WEIGHTS === 0 ? quantized : F32;
  return {
    name: `${layer ? `blk.${layer}.` : ''}${role}.weight`,
    shape,
    rows,
    width,
    format,
    rotary: role === 'attn_q' || role === 'attn_k',
    bytes: rows * width * format.bytesPerWeight,
  };
}

/** Transformers pairs each row of a head with the one half a head later; llama.cpp pairs neighbours. */
function interleaveHalves(head: Uint16Array, width: number): Uint16Array {
  const half = head.length / width / 2;
  const result = new Uint16Array(head.length);
  for (let row = 0; row < half * 2; row++) {
    const from = (row >> 1) + (row % 2) * half;
    result.set(head.subarray(from * width, (from + 1) * width), row * width);
  }
  return result;
}

async function header(metadata: object, tensors: Tensor[]): Promise<Uint8Array> {
  const uint32 = (value: number): ArrayBuffer => Uint32Array.of(value).buffer;
  const uint64 = (value: number): ArrayBuffer => BigUint64Array.of(BigInt(value)).buffer;
  const parts: BlobPart[] = [];
  let offset = 0;
  for (const { name, shape, format, bytes } of tensors) {
    parts.push(
      uint64(name.length),
      name,
      uint32(shape.length),
      ...shape.toReversed().map(uint64),
      uint32(format.type),
      uint64(offset),
    );
    offset += aligned(bytes);
  }
  const table = new Blob(parts);
  const fields = {
    version: { value: 3, type: GGUFValueType.UINT32 },
    tensor_count: { value: BigInt(tensors.length), type: GGUFValueType.UINT64 },
    ...metadata,
  } as GGUFTypedMetadata;
  const built = await buildGgufHeader(table, fields, { littleEndian: true, tensorInfoByteRange: [0, table.size] });
  return new Uint8Array(await built.arrayBuffer());
}

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}
