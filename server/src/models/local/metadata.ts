import { GGUFValueType, type MetadataValue } from '@huggingface/gguf';
import * as z from 'zod';

/** The publisher's JSON files, narrowed to the models that convert faithfully: those built like SmolLM. */
export const DESCRIPTIONS = {
  'config.json': z.object({
    model_type: z.literal('llama'),
    rope_scaling: z.null().optional(),
    hidden_size: z.int(),
    intermediate_size: z.int(),
    max_position_embeddings: z.int(),
    num_attention_heads: z.int(),
    num_key_value_heads: z.int(),
    num_hidden_layers: z.int(),
    rms_norm_eps: z.number(),
    rope_theta: z.number(),
    vocab_size: z.int(),
    bos_token_id: z.int(),
    eos_token_id: z.int(),
  }),
  'tokenizer.json': z.object({
    pre_tokenizer: z.object({
      pretokenizers: z.tuple([z.object({ type: z.literal('Digits') }), z.object({ type: z.literal('ByteLevel') })]),
    }),
    added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
    model: z.object({
      vocab: z.record(z.string(), z.int()),
      merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))])),
    }),
  }),
  'tokenizer_config.json': z.object({ chat_template: z.string(), add_bos_token: z.boolean().default(false) }),
};

export interface Description {
  config: z.infer<(typeof DESCRIPTIONS)['config.json']>;
  tokenizer: z.infer<(typeof DESCRIPTIONS)['tokenizer.json']>;
  chat: z.infer<(typeof DESCRIPTIONS)['tokenizer_config.json']>;
}

interface Field {
  value: MetadataValue;
  type: GGUFValueType;
  subType?: GGUFValueType;
}

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4, unused: 5 };

const text = (value: string): Field => ({ value, type: GGUFValueType.STRING });
const whole = (value: number): Field => ({ value, type: GGUFValueType.UINT32 });
const real = (value: number): Field => ({ value, type: GGUFValueType.FLOAT32 });
const list = (value: MetadataValue[], subType: GGUFValueType): Field => ({ value, type: GGUFValueType.ARRAY, subType });

/** What llama.cpp needs to know of the network and its tokenizer. */
export function metadataOf(name: string, { config, tokenizer, chat }: Description): Record<string, Field> {
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => ({
    content: `[PAD${id}]`,
    type: TOKEN_TYPE.unused,
  }));
  for (const [content, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = { content, type: TOKEN_TYPE.normal };
  for (const { id, content, special } of tokenizer.added_tokens) {
    tokens[id] = { content, type: special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined };
  }
  return {
    'general.architecture': text('llama'),
    'general.name': text(name),
    'general.quantization_version': whole(2),
    'llama.block_count': whole(config.num_hidden_layers),
    'llama.context_length': whole(config.max_position_embeddings),
    'llama.embedding_length': whole(config.hidden_size),
    'llama.feed_forward_length': whole(config.intermediate_size),
    'llama.attention.head_count': whole(config.num_attention_heads),
    'llama.attention.head_count_kv': whole(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': real(config.rms_norm_eps),
    'llama.rope.freq_base': real(config.rope_theta),
    'llama.rope.dimension_count': whole(config.hidden_size / config.num_attention_heads),
    'tokenizer.ggml.model': text('gpt2'),
    'tokenizer.ggml.pre': text('smollm'),
    'tokenizer.ggml.tokens': list(
      tokens.map(({ content }) => content),
      GGUFValueType.STRING,
    ),
    'tokenizer.ggml.token_type': list(
      tokens.map(({ type }) => type),
      GGUFValueType.INT32,
    ),
    'tokenizer.ggml.merges': list(tokenizer.model.merges, GGUFValueType.STRING),
    'tokenizer.ggml.bos_token_id': whole(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': whole(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': { value: chat.add_bos_token, type: GGUFValueType.BOOL },
    'tokenizer.chat_template': text(chat.chat_template),
  };
}
