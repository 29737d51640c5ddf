import { z } from 'zod';
import type { Metadata } from './gguf.ts';

export const configSchema = z.object({
  model_type: z.enum(['llama', 'smollm3']),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  max_position_embeddings: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});
export type Config = z.infer<typeof configSchema>;

export const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))])),
  }),
});
export type Tokenizer = z.infer<typeof tokenizerSchema>;

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4 };

/** llama.cpp's name for the way in which each family splits text into words. */
const PRE_TOKENIZER = { llama: 'smollm', smollm3: 'llama-bpe' };

/** For other programs that open the file. Ours builds the same form from tokens, in prompt.ts. */
const CHATML =
  "{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\n' + m['content'] + '<|im_end|>\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

/** What llama.cpp needs to know of a SmolLM model, from its config.json and tokenizer.json. */
export function metadataOf(config: Config, tokenizer: Tokenizer): Metadata {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = token;
  for (const { id, content } of tokenizer.added_tokens) tokens[id] = content;
  const types = new Int32Array(tokens.length).fill(TOKEN_TYPE.normal);
  for (const { id, special } of tokenizer.added_tokens) {
    types[id] = special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined;
  }
  const family = config.model_type;
  return {
    'general.architecture': family,
    'general.quantization_version': 2,
    [`${family}.vocab_size`]: tokens.length,
    [`${family}.block_count`]: config.num_hidden_layers,
    [`${family}.context_length`]: config.max_position_embeddings,
    [`${family}.embedding_length`]: config.hidden_size,
    [`${family}.feed_forward_length`]: config.intermediate_size,
    [`${family}.attention.head_count`]: config.num_attention_heads,
    [`${family}.attention.head_count_kv`]: config.num_key_value_heads,
    [`${family}.attention.layer_norm_rms_epsilon`]: { float32: config.rms_norm_eps },
    [`${family}.rope.dimension_count`]: headSize(config),
    [`${family}.rope.freq_base`]: { float32: config.rope_theta },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': PRE_TOKENIZER[family],
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': types,
    'tokenizer.ggml.merges': tokenizer.model.merges,
    'tokenizer.ggml.bos_token_id': config.bos_token_id,
    'tokenizer.ggml.eos_token_id': config.eos_token_id,
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.ggml.add_space_prefix': false,
    'tokenizer.chat_template': CHATML,
  };
}

export function headSize(config: Config): number {
  return config.hidden_size / config.num_attention_heads;
}
