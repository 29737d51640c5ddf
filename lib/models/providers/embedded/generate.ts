import type { LlamaContextSequence, Token } from 'node-llama-cpp';
import type { ChatRequest, ChatResponse } from '../../chat.ts';
import { RequestError } from '../../errors.ts';
import { promptTokens } from './prompt.ts';
import { takeSequence } from './sequences.ts';

/** A prompt is read in pieces this long, so that a long one can be interrupted. */
export const PIECE_TOKENS = 128;

export interface Decoder {
  sequences: LlamaContextSequence[];
  model: LlamaContextSequence['model'];
  contextTokens: number;
}

/** Answers one request; one call at a time per decoder. `beforeStep` may throw to stop it. */
export async function generate(
  { sequences, model, contextTokens }: Decoder,
  request: ChatRequest,
  beforeStep: () => void,
): Promise<ChatResponse> {
  beforeStep();
  const prompt = promptTokens(model, request.messages);
  // One place stays free: in a full context node-llama-cpp would silently drop the prompt's start.
  const room = contextTokens - 1 - prompt.length;
  if (room < 1) {
    throw new RequestError(
      'prompt_too_long',
      `The prompt has ${prompt.length} tokens, and the embedded model holds ${contextTokens} with its reply. ` +
        'Shorten the text, or use a hosted model.',
      { reach: 'prompt', charge: 'nothing' },
    );
  }

  const { sequence, reused } = takeSequence(sequences, prompt);
  await sequence.adaptStateToTokens(prompt.slice(0, reused), false);
  const cachedInput = sequence.nextTokenIndex;
  while (prompt.length - sequence.nextTokenIndex > PIECE_TOKENS) {
    const from = sequence.nextTokenIndex;
    await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(from, from + PIECE_TOKENS));
    beforeStep();
  }

  const cap = Math.min(request.maxOutputTokens, room);
  const reply: Token[] = [];
  const sampling = { temperature: request.temperature, seed: request.seed >>> 0 };
  for await (const token of sequence.evaluate(prompt.slice(sequence.nextTokenIndex), sampling)) {
    if (reply.push(token) >= cap) break;
    beforeStep();
  }
  return {
    text: model.detokenize(reply),
    cutOff: reply.length >= cap,
    usage: { input: prompt.length, cachedInput, cacheWrite: 0, output: reply.length, reasoning: 0 },
  };
}
