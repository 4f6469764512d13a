/** A one-layer Llama with seeded random weights, as a publisher's files. It loads and writes nonsense. */
export const WIDTH = 64;
export const HEADS = 2;

// ASCII only, so that any output is valid text. Byte-level BPE spells the bytes that do not print with the characters from U+0100 on.
let unprintable = 256;
const bytes = Array.from({ length: 128 }, (_, byte) =>
  String.fromCharCode(byte > 32 && byte < 127 ? byte : unprintable++),
);
const special = ['<|im_start|>', '<|im_end|>'];
export const tokens = [...special, ...bytes, 'ab'];

const shapes = {
  'model.embed_tokens': [tokens.length, WIDTH],
  'model.norm': [WIDTH],
  ...Object.fromEntries(
    Object.entries({
      input_layernorm: [WIDTH],
      post_attention_layernorm: [WIDTH],
      'self_attn.q_proj': [WIDTH, WIDTH],
      'self_attn.k_proj': [WIDTH / HEADS, WIDTH],
      'self_attn.v_proj': [WIDTH / HEADS, WIDTH],
      'self_attn.o_proj': [WIDTH, WIDTH],
      'mlp.gate_proj': [96, WIDTH],
      'mlp.up_proj': [96, WIDTH],
      'mlp.down_proj': [WIDTH, 96],
    }).map(([name, shape]) => [`model.layers.0.${name}`, shape]),
  ),
};

let seed = 1;
// Multiples of 1/128 below 1 are exact in bfloat16.
const nextWeight = () => (((seed = (seed * 48271) % 2147483647) % 255) - 127) / 128;
export const weights = Object.fromEntries(
  Object.entries(shapes).map(([name, shape]) => [
    name,
    Float32Array.from({ length: shape.reduce((a, b) => a * b) }, nextWeight),
  ]),
);

function safetensors() {
  let offset = 0;
  const entries = Object.entries(shapes).map(([name, shape]) => [
    `${name}.weight`,
    { dtype: 'BF16', shape, data_offsets: [offset, (offset += weights[name].length * 2)] },
  ]);
  const header = Buffer.from(JSON.stringify({ __metadata__: {}, ...Object.fromEntries(entries.reverse()) }));
  const data = Object.values(weights).map((values) =>
    Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16),
  );
  return Buffer.concat(
    [BigUint64Array.of(BigInt(header.length)), header, ...data].map(
      (part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength),
    ),
  );
}

export const files = {
  'config.json': {
    model_type: 'llama',
    hidden_size: WIDTH,
    intermediate_size: 96,
    max_position_embeddings: 512,
    num_attention_heads: HEADS,
    num_key_value_heads: 1,
    num_hidden_layers: 1,
    rms_norm_eps: 1e-5,
    rope_theta: 10000,
    vocab_size: tokens.length,
    bos_token_id: 0,
    eos_token_id: 1,
  },
  'tokenizer.json': {
    pre_tokenizer: { pretokenizers: [{ type: 'Digits' }, { type: 'ByteLevel' }] },
    added_tokens: special.map((content, id) => ({ id, content, special: true })),
    model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: [['a', 'b']] },
  },
  'tokenizer_config.json': {
    chat_template:
      "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}" +
      "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}",
  },
  'model.safetensors': safetensors(),
};
