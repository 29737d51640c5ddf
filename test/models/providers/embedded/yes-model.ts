import { added_tokens, config, publish } from './hub.ts';

/** Byte-level BPE writes the 68 bytes that do not print as the characters from U+0100 on. */
let unprintable = 0x100;
const bytes = Array.from({ length: 256 }, (_, byte) => {
  const prints = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return String.fromCharCode(prints ? byte : unprintable++);
});
const tokens = ['<|im_start|>', '<|im_end|>', ...bytes, 'ye'];

/** Its layer is all zeros, so it writes the token whose embedding has the greatest product with the last one's. */
const EMBEDDINGS = { [bytes[10]]: [1, 0, 0], ye: [2, 1, 0], s: [0, 8, 1], '<|im_end|>': [0, 0, 96] };

const layer = {
  input_layernorm: [32],
  post_attention_layernorm: [32],
  'self_attn.q_proj': [32, 32],
  'self_attn.k_proj': [32, 32],
  'self_attn.v_proj': [32, 32],
  'self_attn.o_proj': [32, 32],
  'mlp.gate_proj': [64, 32],
  'mlp.up_proj': [64, 32],
  'mlp.down_proj': [32, 64],
};

/** A model of a few kilobytes that the real llama.cpp runs. It answers "yes", in two tokens, to anything. */
export const yesModel = publish('test/yes', {
  config: { ...config, num_attention_heads: 1, num_key_value_heads: 1 },
  tokenizer: {
    added_tokens,
    model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: ['y e'] },
  },
  shapes: {
    'model.embed_tokens.weight': [tokens.length, 32],
    'model.norm.weight': [32],
    ...Object.fromEntries(
      Object.entries(layer).map(([name, shape]) => [`model.layers.0.${name}.weight`, shape]),
    ),
  },
  valueAt(tensor, row, column) {
    if (tensor === 'model.embed_tokens.weight') return EMBEDDINGS[tokens[row]]?.[column] ?? 0;
    return tensor === 'model.norm.weight' ? 1 : 0;
  },
});
