import type { ChatRequest, Question } from '../chat.ts';
import type { Model, Role } from '../model.ts';
import { providerOf } from '../providers/index.ts';

const REASONING_TOKENS = 8192;
const MOST_TOKENS: Record<Role, number> = { teacher: 16_384, student: 2048, embedder: 0 };
const SAMPLES_A_REPEAT = 1_000_000;

/** The output cap of a request whose visible reply needs at most `replyTokens`. */
export function outputCap(model: Model, role: Role, replyTokens: number): number {
  if (model.profile.embeds) return 0;
  if (model.maxOutputTokens !== undefined) return model.maxOutputTokens;
  const most = providerOf(model.endpoint).inProcess?.mostOutputTokens ?? MOST_TOKENS[role];
  return Math.min(most, replyTokens + (model.profile.reasons ? REASONING_TOKENS : 0));
}

/** The request that puts a question to a model. Each `repeat` of an experiment's cell has seeds of its own. */
export function requestFor(model: Model, role: Role, question: Question, repeat = 0): ChatRequest {
  const { messages, replyTokens, temperature = 0, sample = 0, schema, logprobs } = question;
  const choices = model.profile.holdsChoices ? question.choices : undefined;
  return {
    messages,
    maxOutputTokens: outputCap(model, role, replyTokens),
    temperature,
    seed: repeat * SAMPLES_A_REPEAT + sample,
    schema,
    // A held reply has them anyway, so asking for them must not make it another call.
    logprobs: choices ? undefined : logprobs,
    // A key depends on the order of these fields, so it is fixed here.
    choices: choices && {
      lead: choices.lead,
      options: choices.options,
      afterReasoning: choices.afterReasoning,
    },
  } satisfies Record<keyof ChatRequest, unknown>;
}

/** The same request, not held. A stored reply to it will do, unless the question needs log probabilities. */
export function unheldRequest(question: Question, request: ChatRequest): ChatRequest | undefined {
  return request.choices && !question.logprobs ? { ...request, choices: undefined } : undefined;
}
