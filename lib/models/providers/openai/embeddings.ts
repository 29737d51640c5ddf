import { z } from 'zod';
import type { ChatRequest, ChatResponse } from '../../chat.ts';
import { RequestError } from '../../errors.ts';
import type { Model } from '../../model.ts';
import { parseBody } from './completion.ts';

/** Five digits rank texts by similarity as well as all of them do, and take half the space. */
const DIGITS = 5;

const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()) })),
  usage: z.object({ prompt_tokens: z.number().int().positive() }).optional().catch(undefined),
});

/** Floats, since not every compatible server can send base64. */
export function embeddingsBody(model: string, { messages }: ChatRequest) {
  return { model, input: messages.map(({ content }) => content), encoding_format: 'float' as const };
}

/** The reply's text is a JSON array with one vector for each message, in their order. */
export function readEmbeddings(body: string, model: Model, { messages }: ChatRequest): ChatResponse {
  const { data, usage: reported } = parseBody(body, Embeddings, 'embeddings', model);
  const input = reported?.prompt_tokens;
  const usage = input ? { input, cachedInput: 0, cacheWrite: 0, output: 0, reasoning: 0 } : undefined;
  const vectors = data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  const width = vectors[0]?.length;
  if (vectors.length !== messages.length || !width || vectors.some(({ length }) => length !== width)) {
    const message = `${model.id} did not send one vector of one length for each of ${messages.length} texts.`;
    throw new RequestError('empty_reply', message, { reach: 'moment', charge: usage ?? 'unknown' });
  }
  const rounded = vectors.map((vector) => vector.map((value) => Number(value.toPrecision(DIGITS))));
  return { text: JSON.stringify(rounded), cutOff: false, usage };
}
