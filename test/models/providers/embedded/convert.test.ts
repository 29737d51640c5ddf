import { readFile } from 'node:fs/promises';
import { GgmlType, readGgufFileInfo } from 'node-llama-cpp';
import { expect, test } from 'vitest';
import { modelFile } from '../../../../lib/models/providers/embedded/cache.ts';
import { dequantise } from './dequantise.ts';
import { shardedModel, startHub, tinyModel } from './hub.ts';

async function converted(quantisation: 'Q8_0' | 'Q4_0', model = tinyModel) {
  await startHub();
  const path = await modelFile({ ...model, quantisation });
  const { metadata, tensorInfo = [] } = await readGgufFileInfo(path, { sourceType: 'filesystem' });
  const bytes = await readFile(path);
  const data = (name: string) => bytes.subarray(Number(tensorInfo.find((t) => t.name === name)?.fileOffset));
  return { metadata, tensorInfo, data };
}

test('another reader finds the architecture and the vocabulary', async () => {
  const { metadata } = await converted('Q8_0');
  expect(metadata).toMatchObject({
    general: { architecture: 'llama' },
    llama: {
      attention: { head_count: 8, head_count_kv: 2, layer_norm_rms_epsilon: 0.25 },
      rope: { dimension_count: 4, freq_base: 100_000 },
    },
    tokenizer: {
      ggml: {
        pre: 'smollm',
        tokens: ['<|im_start|>', '<|im_end|>', 'Ġ', '7', 'Ġ7'],
        token_type: [3, 3, 1, 1, 1],
        merges: ['Ġ 7'],
        eos_token_id: 1,
      },
    },
  });
});

test('tensors get the names and shapes of llama.cpp, and embeddings and norms keep more bits', async () => {
  const { tensorInfo, data } = await converted('Q4_0');
  expect(tensorInfo.map((t) => [t.name, t.dimensions.map(Number), t.ggmlType])).toEqual([
    ['token_embd.weight', [32, 5], GgmlType.Q8_0],
    ['blk.0.attn_q.weight', [32, 32], GgmlType.Q4_0],
    ['blk.0.attn_k.weight', [32, 8], GgmlType.Q4_0],
    ['blk.0.attn_v.weight', [32, 8], GgmlType.Q4_0],
    ['blk.0.ffn_down.weight', [64, 32], GgmlType.Q4_0],
    ['output_norm.weight', [32], GgmlType.F32],
  ]);
  expect(data('output_norm.weight')).toEqual(Buffer.from(new Float32Array(32).fill(1).buffer));
});

test.each([
  ['Q8_0', 34],
  ['Q4_0', 18],
] as const)(
  '%s: rows of Q and K are interleaved within each head, and those of V stay',
  async (type, size) => {
    const { data } = await converted(type);
    const rows = (name: string) =>
      Array.from({ length: 8 }, (_, row) =>
        Math.round(Math.max(...dequantise(data(name).subarray(row * size), type))),
      );
    expect(rows('blk.0.attn_q.weight')).toEqual([1, 3, 2, 4, 5, 7, 6, 8]);
    expect(rows('blk.0.attn_k.weight')).toEqual([1, 3, 2, 4, 5, 7, 6, 8]);
    expect(rows('blk.0.attn_v.weight')).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  },
);

test('shards give the same tensors as one file, and SmolLM3 gets its own metadata', async () => {
  const whole = await converted('Q4_0');
  const sharded = await converted('Q4_0', shardedModel);
  for (const { name } of whole.tensorInfo) expect(sharded.data(name)).toEqual(whole.data(name));
  expect(sharded.metadata).toMatchObject({
    general: { architecture: 'smollm3' },
    smollm3: { block_count: 1 },
    tokenizer: {
      ggml: {
        pre: 'llama-bpe',
        tokens: ['<|im_start|>', '<|im_end|>', 'Ġ', '7', '<think>'],
        token_type: [3, 3, 1, 1, 4],
        merges: ['Ġ 7'],
      },
    },
  });
});
