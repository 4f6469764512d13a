import * as z from 'zod';

const MAX_HEADER_BYTES = 100_000_000;

const entry = z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) });

export interface StoredTensor {
  name: string;
  dtype: string;
  shape: number[];
}

export interface Safetensors {
  /** In the order of their data, which the format stores without gaps. */
  tensors: StoredTensor[];
  dataBytes: number;
  /** The next bytes of that data. */
  read: (length: number) => Promise<ArrayBuffer>;
}

/** Reads a safetensors file front to back, as it arrives. */
export async function openSafetensors(chunks: AsyncIterator<Uint8Array>): Promise<Safetensors> {
  let spare: Uint8Array = new Uint8Array();
  const read = async (length: number): Promise<ArrayBuffer> => {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length;) {
      if (spare.length === 0) {
        const next = await chunks.next();
        if (next.done) throw new Error('the weights end early');
        spare = next.value;
      }
      const part = spare.subarray(0, length - filled);
      bytes.set(part, filled);
      filled += part.length;
      spare = spare.subarray(part.length);
    }
    return bytes.buffer;
  };

  const headerBytes = Number(new DataView(await read(8)).getBigUint64(0, true));
  if (headerBytes > MAX_HEADER_BYTES) throw new Error('the weights are not in safetensors format');
  const { __metadata__, ...header } = JSON.parse(new TextDecoder().decode(await read(headerBytes))) as Record<
    string,
    unknown
  >;
  const tensors = Object.entries(z.record(z.string(), entry).parse(header))
    .map(([name, tensor]) => ({ name, ...tensor }))
    .sort((a, b) => a.data_offsets[0] - b.data_offsets[0]);
  return { tensors, dataBytes: tensors.at(-1)?.data_offsets[1] ?? 0, read };
}
