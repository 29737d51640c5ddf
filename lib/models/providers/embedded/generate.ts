import type { LlamaContextSequence, Token } from 'node-llama-cpp';
import type { ChatRequest, ChatResponse } from '../../chat.ts';
import { RequestError } from '../../errors.ts';
import { promptTokens } from './prompt.ts';
import { takeSlot } from './slots.ts';

/** A prompt is read in pieces this long, so that a long one can be interrupted. */
export const BATCH_TOKENS = 128;

export interface Decoder {
  slots: LlamaContextSequence[];
  model: LlamaContextSequence['model'];
  contextTokens: number;
}

/** Answers one request; one call at a time per decoder. `beforeStep` may throw to stop it. */
export async function generate(
  { slots, model, contextTokens }: Decoder,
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

  const { slot, reused } = takeSlot(slots, prompt);
  await slot.adaptStateToTokens(prompt.slice(0, reused), false);
  const cachedInput = slot.nextTokenIndex;
  while (prompt.length - slot.nextTokenIndex > BATCH_TOKENS) {
    const from = slot.nextTokenIndex;
    await slot.evaluateWithoutGeneratingNewTokens(prompt.slice(from, from + BATCH_TOKENS));
    beforeStep();
  }

  const cap = Math.min(request.maxOutputTokens, room);
  const reply: Token[] = [];
  const sampling = { temperature: request.temperature, seed: request.seed >>> 0 };
  for await (const token of slot.evaluate(prompt.slice(slot.nextTokenIndex), sampling)) {
    if (reply.push(token) >= cap) break;
    beforeStep();
  }
  return {
    text: model.detokenize(reply),
    cutOff: reply.length >= cap,
    usage: { input: prompt.length, cachedInput, cacheWrite: 0, output: reply.length, reasoning: 0 },
  };
}
