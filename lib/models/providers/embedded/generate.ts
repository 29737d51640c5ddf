import { max } from 'd3-array';
import type { LlamaContextSequence } from 'node-llama-cpp';
import type { ChatRequest, ChatResponse } from '../../chat.ts';
import { RequestError } from '../../errors.ts';
import { choose, linesOf, reason } from './held.ts';
import { promptOf } from './prompt.ts';
import { Reader } from './reader.ts';
import { takeSequence } from './sequences.ts';
import { writeJson } from './structured.ts';

export interface Decoder {
  sequences: LlamaContextSequence[];
  model: LlamaContextSequence['model'];
  contextTokens: number;
  thinks?: true;
}

/** Answers one request; one call at a time per decoder. `beforeStep` may throw to stop it. */
export async function generate(
  { sequences, model, contextTokens, thinks }: Decoder,
  request: ChatRequest,
  beforeStep: () => void,
): Promise<ChatResponse> {
  beforeStep();
  const { choices } = request;
  const { tokens: prompt, systemTokens } = promptOf(model, request.messages, thinks);
  const lines = choices ? linesOf(model, choices) : [];
  const longestLine = max(lines, (line) => line.tokens.length) ?? 1;
  // One place stays free: in a full context node-llama-cpp would silently drop the prompt's start.
  const room = contextTokens - 1 - prompt.length;
  if (room < longestLine) {
    throw new RequestError(
      'prompt_too_long',
      `The prompt has ${prompt.length} tokens, and the embedded model holds ${contextTokens} with its reply. ` +
        'Shorten the text, or use a hosted model.',
      { reach: 'prompt', charge: 'nothing' },
    );
  }

  const { sequence, reused } = takeSequence(sequences, prompt, systemTokens);
  const reader = new Reader(sequence, beforeStep);
  const cap = Math.min(request.maxOutputTokens, room);
  const usage = { input: prompt.length, cachedInput: reused, cacheWrite: 0, reasoning: 0 };
  if (!choices) {
    const reply = await (request.schema
      ? writeJson(reader, prompt, cap, request)
      : reader.write(prompt, cap, request));
    return {
      text: model.detokenize(reply),
      cutOff: reply.length >= cap,
      usage: { ...usage, output: reply.length },
    };
  }

  // The held line and the newline before it always have room.
  const freeCap = choices.afterReasoning ? cap - longestLine - 1 : 0;
  const free = freeCap > 0 ? await reason(reader, prompt, freeCap, request, choices.lead) : '';
  // A character that the cap cut in two can come back as more tokens than were written.
  const freeTokens = model.tokenize(free, false).slice(0, freeCap + 1);
  const { option, tokens, logprob } = await choose(reader, [...prompt, ...freeTokens], lines, request);
  return {
    text: free + choices.lead + option,
    cutOff: false,
    logprobs: [
      { token: free + choices.lead, logprob: 0 },
      { token: option, logprob },
    ],
    usage: { ...usage, output: freeTokens.length + tokens.length },
  };
}
