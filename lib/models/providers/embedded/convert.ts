import type { EmbeddedModelSpec } from './catalog.ts';
import { ggufHeader, paddingAfter, type Tensor, valueCount } from './gguf.ts';
import { type Config, headSize, metadataOf, type Tokenizer } from './metadata.ts';
import { ENCODINGS } from './quantise.ts';
import { SafetensorsReader, type SourceTensor } from './safetensors.ts';

type Quantisation = EmbeddedModelSpec['quantisation'];

/** There is no output matrix: llama.cpp then uses the embeddings, to which SmolLM ties it. */
const GGUF_NAMES = new Map([
  ['embed_tokens', 'token_embd'],
  ['norm', 'output_norm'],
  ['input_layernorm', 'attn_norm'],
  ['self_attn.q_proj', 'attn_q'],
  ['self_attn.k_proj', 'attn_k'],
  ['self_attn.v_proj', 'attn_v'],
  ['self_attn.o_proj', 'attn_output'],
  ['post_attention_layernorm', 'ffn_norm'],
  ['mlp.gate_proj', 'ffn_gate'],
  ['mlp.up_proj', 'ffn_up'],
  ['mlp.down_proj', 'ffn_down'],
]);

/** Turns streams of safetensors into one stream of GGUF. */
export async function* convert(
  source: { config: Config; tokenizer: Tokenizer; shards: AsyncIterator<Uint8Array>[] },
  quantisation: Quantisation,
): AsyncGenerator<Uint8Array> {
  // A GGUF file starts with a list of all its tensors, so every shard's header is read first.
  const shards = [];
  for (const chunks of source.shards) {
    const reader = new SafetensorsReader(chunks);
    const tensors = (await reader.header()).map((tensor) => planTensor(tensor, quantisation));
    shards.push({ reader, tensors });
  }
  yield ggufHeader(
    metadataOf(source.config, source.tokenizer),
    shards.flatMap(({ tensors }) => tensors),
  );
  for (const { reader, tensors } of shards) yield* convertShard(reader, tensors, source.config);
}

/** Works on one attention head's worth of rows at a time. */
async function* convertShard(reader: SafetensorsReader, tensors: Tensor[], config: Config) {
  for (const tensor of tensors) {
    const width = tensor.shape.at(-1) ?? 1;
    const slice = headSize(config) * width;
    const rotary = /attn_[qk]\./.test(tensor.name);
    for (let left = valueCount(tensor); left > 0; left -= slice) {
      const values = await reader.values(Math.min(left, slice));
      yield tensor.encoding.encode(rotary ? interleaveHalves(values, width) : values);
    }
    yield paddingAfter(tensor);
  }
  await reader.finish();
}

function planTensor({ name, shape }: SourceTensor, quantisation: Quantisation): Tensor {
  const [, layer, part = ''] = /^model\.(?:layers\.(\d+)\.)?(.+)\.weight$/.exec(name) ?? [];
  const kind = GGUF_NAMES.get(part);
  if (!kind) throw new Error(`the weights hold an unknown tensor, ${name}`);
  // The embeddings also score every next token, so they keep 8 bits.
  const matrix = kind === 'token_embd' ? ENCODINGS.Q8_0 : ENCODINGS[quantisation];
  return {
    name: layer === undefined ? `${kind}.weight` : `blk.${layer}.${kind}.weight`,
    shape,
    encoding: shape.length === 1 ? ENCODINGS.F32 : matrix,
  };
}

/** Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows. */
function interleaveHalves(head: Float32Array, width: number): Float32Array {
  const rows = head.length / width;
  const out = new Float32Array(head.length);
  for (let row = 0; row < rows; row++) {
    const from = (row >> 1) + (row % 2) * (rows / 2);
    out.set(head.subarray(from * width, (from + 1) * width), row * width);
  }
  return out;
}
