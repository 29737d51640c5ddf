/** A reply of embeddings. Its text is a JSON array with one vector for each message, in their order. */
import { mapPool } from '../pool.ts';
import type { Ask, ChatRequest, ChatResponse } from './chat.ts';
import { RequestError } from './errors.ts';
import type { Model, Role } from './model.ts';

/** Five digits rank texts by similarity as well as all of them do, and take half the space. */
const DIGITS = 5;
const TEXTS_AT_ONCE = 16;

export function vectorsReply(
  vectors: number[][],
  input: number | undefined,
  model: Model,
  { messages }: ChatRequest,
): ChatResponse {
  const usage = input ? { input, cachedInput: 0, cacheWrite: 0, output: 0, reasoning: 0 } : undefined;
  const width = vectors[0]?.length;
  if (vectors.length !== messages.length || !width || vectors.some(({ length }) => length !== width)) {
    const message = `${model.id} did not send one vector of one length for each of ${messages.length} texts.`;
    throw new RequestError('empty_reply', message, { reach: 'moment', charge: usage ?? 'unknown' });
  }
  const rounded = vectors.map((vector) => vector.map((value) => Number(value.toPrecision(DIGITS))));
  return { text: JSON.stringify(rounded), cutOff: false, usage };
}

/** For a model that embeds one text a request, makes each text a call, to be stored and retried by itself. */
export function textByText(ask: Ask, modelOf: (role: Role) => Model | undefined): Ask {
  return async (role, question) => {
    if (!modelOf(role)?.profile.embedsOneText) return ask(role, question);
    const replies = await mapPool(question.messages, TEXTS_AT_ONCE, (message) =>
      ask(role, { ...question, messages: [message] }),
    );
    return { text: JSON.stringify(replies.flatMap(({ text }) => JSON.parse(text))), cutOff: false };
  };
}
