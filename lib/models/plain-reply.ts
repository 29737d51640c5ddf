/** What every provider's reply goes through: it leaves as plain text, or as a named fault. */

import type { ChatRequest, ChatResponse, Reply, StoredReply } from './chat.ts';
import { requestSize } from './cost.ts';
import { RequestError } from './errors.ts';
import { type Model, nameInConfig } from './model.ts';
import type { Connection, Warn } from './provider.ts';
import { withoutReasoning } from './reasoning.ts';

/** So many replies that are all thought, if they are also most of the replies, end the run. */
const MOST_UNANSWERED = 8;
/** Each of these takes at least one token, whatever the tokenizer. */
const PIECE = /\p{sc=Han}{1,3}|[\p{L}\p{N}]{1,12}/gu;

/** A stored reply as its readers get it. The first release and the Batch API store reasoning with the text. */
export function replyOf(
  { text, cutOff, logprobs, thought }: StoredReply,
  { messages }: Pick<ChatRequest, 'messages'>,
): Reply {
  const stored = { text, cutOff, ...(logprobs && { logprobs }) };
  const reply = withoutReasoning(stored, messages);
  // Reasoning with no answer after it must not pass for an empty answer.
  return (thought || reply !== stored) && reply.text.trim() === '' ? { ...reply, cutOff: true } : reply;
}

/** Some servers drop what does not fit the model's context, and say so only by counting few tokens. */
function wasPromptCut(request: ChatRequest, { usage }: ChatResponse): boolean {
  if (!usage || usage.input < 256 || usage.input * 6 > requestSize(request).bytes) return false;
  const pieces = request.messages.reduce((sum, { content }) => sum + (content.match(PIECE)?.length ?? 0), 0);
  return usage.input < 0.8 * pieces;
}

const promptCutWarning = ({ id }: Model) =>
  `${id} counted far fewer tokens than a prompt has, so it has probably cut the prompt and answered without the rest. Give the server a longer context (OLLAMA_CONTEXT_LENGTH for Ollama) or shorten the texts, and run again with --no-cache.`;

function thinkingFix(model: Model): string {
  const name = nameInConfig(model);
  return `In thinksteps.config.yaml, raise models.${name}.maxOutputTokens or lower models.${name}.reasoningEffort (none turns thinking off), and start a new run.`;
}

/** Wraps a provider's `send`. */
export function plainReplies(send: Connection['send']): Connection['send'] {
  /** By model and settings: how many replies had an answer, and how many were thought up to the cap. */
  const tallies = new Map<string, { answered: number; unanswered: number }>();

  async function count(model: Model, { text, usage }: ChatResponse, warn: Warn): Promise<void> {
    const name = JSON.stringify([model.endpoint.baseUrl, model.id, model.profile, model.maxOutputTokens]);
    const tally = tallies.get(name) ?? { answered: 0, unanswered: 0 };
    tallies.set(name, tally);
    tally[text.trim() ? 'answered' : 'unanswered']++;
    if (text.trim()) return;
    const message = `${model.id} thinks until its output cap, and so gives no answer. ${thinkingFix(model)}`;
    if (tally.unanswered < MOST_UNANSWERED || tally.unanswered <= tally.answered) return warn(message);
    tallies.delete(name);
    throw new RequestError('thinks_past_cap', message, { reach: 'run', charge: usage ?? 'unknown' });
  }

  return async (model, request, warn, signal) => {
    const response = await send(model, request, warn, signal);
    if (model.profile.embeds) return response;
    if (wasPromptCut(request, response)) await warn(promptCutWarning(model));
    const plain = withoutReasoning(response, request.messages);
    const reply = plain === response ? response : { ...plain, thought: true as const };
    const isEmpty = reply.text.trim() === '';
    if (isEmpty && reply.thought && !reply.cutOff) {
      const message = `${model.id} put its whole reply in its reasoning, and gave no answer. Check the server's reasoning parser, or set models.${nameInConfig(model)}.reasoningEffort to none in thinksteps.config.yaml.`;
      throw new RequestError('only_reasoning', message, {
        reach: 'prompt',
        charge: reply.usage ?? 'unknown',
      });
    }
    if (!isEmpty || reply.cutOff) await count(model, reply, warn);
    return reply;
  };
}
