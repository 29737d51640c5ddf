import { range } from 'd3-array';
import type { Ask } from '../models/chat.ts';
import { mapPool } from '../pool.ts';
import { excerpt, user } from './prompt.ts';

/** Texts in one request for embeddings. */
export const EMBEDDED_AT_A_TIME = 64;

/** Each text's embedding, scaled to length 1. */
export async function embed(ask: Ask, texts: string[]): Promise<Float32Array[]> {
  const parts = await mapPool(range(0, texts.length, EMBEDDED_AT_A_TIME), 4, async (start) => {
    const messages = texts.slice(start, start + EMBEDDED_AT_A_TIME).map((text) => user(excerpt(text) || '…'));
    const vectors: number[][] = JSON.parse((await ask('embedder', { messages, replyTokens: 0 })).text);
    return vectors.map((vector) => {
      const length = Math.hypot(...vector) || 1;
      return Float32Array.from(vector, (value) => value / length);
    });
  });
  return parts.flat();
}

/** How like each of `pool` an embedding is. */
export function cosines(pool: Float32Array[], input: Float32Array = new Float32Array()): number[] {
  return pool.map((vector) => {
    let sum = 0;
    for (let i = 0; i < input.length; i++) sum += (vector[i] ?? 0) * (input[i] ?? 0);
    return sum;
  });
}
