import { z } from 'zod';
import type { ChatRequest, ChatResponse } from '../../chat.ts';
import type { Model } from '../../model.ts';
import { vectorsReply } from '../../vectors.ts';
import { parseBody } from './completion.ts';

const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()) })),
  usage: z.object({ prompt_tokens: z.number().int().positive() }).optional().catch(undefined),
});

/** Floats, since not every compatible server can send base64. */
export function embeddingsBody(model: string, { messages }: ChatRequest) {
  return { model, input: messages.map(({ content }) => content), encoding_format: 'float' as const };
}

export function readEmbeddings(body: string, model: Model, request: ChatRequest): ChatResponse {
  const { data, usage } = parseBody(body, Embeddings, 'embeddings', model);
  const vectors = data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  return vectorsReply(vectors, usage?.prompt_tokens, model, request);
}
