import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { EmbeddedModelSpec } from '../../../../lib/models/providers/embedded/catalog.ts';

const WIDTH = 32;

export const config = {
  model_type: 'llama',
  hidden_size: WIDTH,
  intermediate_size: 64,
  num_hidden_layers: 1,
  num_attention_heads: 8,
  num_key_value_heads: 2,
  max_position_embeddings: 256,
  rms_norm_eps: 0.25,
  rope_theta: 100_000,
  bos_token_id: 0,
  eos_token_id: 1,
};

export const added_tokens = [
  { id: 0, content: '<|im_start|>', special: true },
  { id: 1, content: '<|im_end|>', special: true },
];

const tokenizer = {
  added_tokens,
  model: { vocab: { '<|im_start|>': 0, '<|im_end|>': 1, Ġ: 2, 7: 3, Ġ7: 4 }, merges: ['Ġ 7'] },
};

const shapes: Record<string, [rows: number, width: number] | [width: number]> = {
  'model.embed_tokens.weight': [5, WIDTH],
  'model.layers.0.self_attn.q_proj.weight': [32, WIDTH],
  'model.layers.0.self_attn.k_proj.weight': [8, WIDTH],
  'model.layers.0.self_attn.v_proj.weight': [8, WIDTH],
  'model.layers.0.mlp.down_proj.weight': [WIDTH, 64],
  'model.norm.weight': [WIDTH],
};

function safetensors(shapes, valueAt) {
  const entries: [string, object][] = [];
  const halves: number[] = [];
  for (const [name, shape] of Object.entries(shapes)) {
    const [rows, width] = shape.length === 1 ? [1, shape[0]] : shape;
    const start = halves.length * 2;
    const values = Float32Array.from({ length: rows * width }, (_, i) =>
      valueAt(name, Math.floor(i / width), i % width),
    );
    halves.push(...new Uint32Array(values.buffer).map((bits) => bits >>> 16));
    // The header's order need not be the data's.
    entries.unshift([name, { dtype: 'BF16', shape, data_offsets: [start, halves.length * 2] }]);
  }
  const header = Buffer.from(JSON.stringify({ __metadata__: {}, ...Object.fromEntries(entries) }));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  return Buffer.concat([length, header, Buffer.from(Uint16Array.from(halves).buffer)]);
}

const contents = new Map<string, Buffer>();

/** Puts a model on the hub. `valueAt(tensor, row, column)` gives its weights. A list of `shapes` makes shards. */
export function publish(repository, { config, tokenizer, shapes, valueAt }): EmbeddedModelSpec {
  function pin(name: string, content: Buffer) {
    contents.set(`/${repository}/${name}`, content);
    return { name, bytes: content.length, sha256: createHash('sha256').update(content).digest('hex') };
  }
  return {
    repository,
    revision: '0123456789abcdef',
    files: {
      config: pin('config.json', Buffer.from(JSON.stringify(config))),
      tokenizer: pin('tokenizer.json', Buffer.from(JSON.stringify(tokenizer))),
      weights: [shapes].flat().map((shard, i) => pin(`model-${i}.safetensors`, safetensors(shard, valueAt))),
    },
    quantisation: 'Q8_0',
    contextTokens: 256,
    sequences: 1,
  };
}

/** Every value of row r is r + 1, so a row can be told wherever it lands. */
export const tinyModel = publish('test/tiny', {
  config,
  tokenizer,
  shapes,
  valueAt: (_name, row) => row + 1,
});

const entries = Object.entries(shapes);

/** The same weights in two files, published in the way of SmolLM3. */
export const shardedModel = publish('test/sharded', {
  config: { ...config, model_type: 'smollm3' },
  tokenizer: {
    added_tokens: [...added_tokens, { id: 4, content: '<think>', special: false }],
    model: { vocab: { Ġ: 2, 7: 3 }, merges: [['Ġ', '7']] },
  },
  shapes: [entries.slice(0, 2), entries.slice(2)].map(Object.fromEntries),
  valueAt: (_name, row) => row + 1,
});

type Send = (response: ServerResponse, body: Buffer) => void;

/** A loopback Hugging Face and an empty models folder, for the length of one test. */
export async function startHub(sendWeights: Send = (response, body) => response.end(body)) {
  const requests: string[] = [];
  const server = createServer(({ url = '', headers }, response) => {
    requests.push(url);
    const from = Number(/\d+/.exec(headers.range ?? '0'));
    const body = (contents.get(url.replace(/resolve.*\//, '')) ?? Buffer.of()).subarray(from);
    response.statusCode = headers.range ? 206 : 200;
    if (url.endsWith('.safetensors')) sendWeights(response, body);
    else response.end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const folder = await mkdtemp(join(tmpdir(), 'thinksteps-models-'));
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  vi.stubEnv('THINKSTEPS_MODELS', folder);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
    await rm(folder, { recursive: true });
  });
  return { folder, requests, server };
}
