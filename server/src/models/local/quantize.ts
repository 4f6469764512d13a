import { GGMLQuantizationType } from '@huggingface/gguf';

/** A quantized format stores each run of this many weights as a float16 scale and a small integer for each. */
export const BLOCK_WEIGHTS = 32;

/** The value of every bfloat16, which is the upper half of a float32. */
const VALUES = new Float32Array(Uint32Array.from({ length: 1 << 16 }, (_, bits) => bits << 16).buffer);

const valueOf = (bits = 0): number => VALUES[bits] ?? 0;

export interface Format {
  type: GGMLQuantizationType;
  bytesPerWeight: number;
  /** Takes the bits of bfloat16 weights. */
  encode: (weights: Uint16Array) => ArrayBufferView;
}

export const F32: Format = {
  type: GGMLQuantizationType.F32,
  bytesPerWeight: 4,
  encode: (weights) => Float32Array.from(weights, valueOf),
};

// Both round by truncating a positive number, which is much faster than Math.round.
export const Q8_0 = blockFormat(GGMLQuantizationType.Q8_0, 8, 127, (weights, from, factor, bytes, to) => {
  for (let i = 0; i < BLOCK_WEIGHTS; i++) bytes[to + i] = ((valueOf(weights[from + i]) * factor + 128.5) | 0) - 128;
});

export const Q4_0 = blockFormat(GGMLQuantizationType.Q4_0, 4, -8, (weights, from, factor, bytes, to) => {
  const half = BLOCK_WEIGHTS / 2;
  for (let i = 0; i < half; i++) {
    const low = (valueOf(weights[from + i]) * factor + 8.5) | 0;
    const high = (valueOf(weights[from + half + i]) * factor + 8.5) | 0;
    // Subtracting the fifth bit caps 16 at 15.
    bytes[to + i] = (low - (low >> 4)) | ((high - (high >> 4)) << 4);
  }
});

/** Each block is scaled so that its weight furthest from zero becomes `extremeLevel`. */
function blockFormat(
  type: GGMLQuantizationType,
  bitsPerWeight: number,
  extremeLevel: number,
  pack: (weights: Uint16Array, from: number, factor: number, bytes: Uint8Array, to: number) => void,
): Format {
  const blockBytes = 2 + (BLOCK_WEIGHTS * bitsPerWeight) / 8;
  const encode = (weights: Uint16Array): Uint8Array => {
    const bytes = new Uint8Array((weights.length / BLOCK_WEIGHTS) * blockBytes);
    const view = new DataView(bytes.buffer);
    for (let from = 0, to = 0; from < weights.length; from += BLOCK_WEIGHTS, to += blockBytes) {
      const scale = extremeOf(weights, from) / extremeLevel;
      view.setUint16(to, toHalf(scale), true);
      pack(weights, from, scale === 0 ? 0 : 1 / scale, bytes, to + 2);
    }
    return bytes;
  };
  return { type, bytesPerWeight: blockBytes / BLOCK_WEIGHTS, encode };
}

/**
 * With the sign moved to the end, the 16 bits of a bfloat16 sort by magnitude. So the search needs no branch,
 * which on random weights would often be mispredicted.
 */
function extremeOf(weights: Uint16Array, from: number): number {
  let best = 0;
  for (let i = from; i < from + BLOCK_WEIGHTS; i++) {
    const weight = weights[i] ?? 0;
    const lead = best - (((weight & 0x7fff) << 1) | (weight >> 15));
    best -= lead & (lead >> 31);
  }
  return valueOf(((best & 1) << 15) | (best >> 1));
}

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** The bits of the nearest float16. Node 20 has no Float16Array. */
function toHalf(value: number): number {
  const sign = value < 0 ? 0x8000 : 0;
  const size = Math.abs(value);
  if (size < 2 ** -14) return sign | Math.round(size * 2 ** 24);
  float[0] = size;
  return sign | (((floatBits[0] ?? 0) - ((127 - 15) << 23) + (1 << 12)) >> 13);
}
