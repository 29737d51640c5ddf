import { ThinkstepsError } from '../../errors.ts';
import type { ChatResponse, Question } from '../chat.ts';
import { costOf, toUsd } from '../cost.ts';
import { RequestError, refusal } from '../errors.ts';
import type { Model, Role } from '../model.ts';
import type { Connection } from '../provider.ts';
import { openDirectClient } from './send.ts';

/** What one request showed of a model. An embedder's has only the last two. */
export interface Findings {
  thinks?: boolean;
  logprobs?: boolean;
  structuredOutput?: boolean;
  /** Null if the provider counted no tokens. */
  usd: number | null;
  ms: number;
}

/** The prompt does not speak of JSON, so only a model that is held to the schema answers in it. */
const QUESTION: Question = {
  messages: [
    { role: 'system', content: 'Answer in one word.' },
    { role: 'user', content: 'Is snow white?' },
  ],
  replyTokens: 64,
  logprobs: true,
  schema: {
    type: 'object',
    properties: { verdict: { type: 'string', enum: ['yes', 'no'] } },
    required: ['verdict'],
    additionalProperties: false,
  },
};
const FITS_SCHEMA = /^\s*\{\s*"verdict"\s*:\s*"(yes|no)"\s*\}\s*$/;

/** Asks a model one short question. It is sent again only without a part that the model refuses. */
export async function checkModel(
  connection: Connection,
  model: Model,
  role: Role,
  warn: (message: string) => void,
): Promise<Findings> {
  let response: ChatResponse | undefined;
  let ms = 0;
  const send: Connection['send'] = async (_model, request) => {
    const sentAt = Date.now();
    response = await connection
      .send(model, request, async (message) => warn(message))
      .catch((error) => {
        const isFinal = error instanceof RequestError && error.code !== 'rejected_parameter';
        throw isFinal ? refusal(error.code, error.message) : error;
      });
    ms = Date.now() - sentAt;
    return response;
  };
  const question = model.profile.embeds ? { messages: QUESTION.messages.slice(1), replyTokens: 0 } : QUESTION;
  const { text, logprobs } = await openDirectClient({ send }, model, async () => {})(role, question);
  if (!text.trim()) throw new ThinkstepsError('empty_reply', `${model.id} gave no answer.`);

  const usage = response?.usage;
  const cost = { usd: usage ? toUsd(costOf(model.price, usage)) : null, ms };
  if (model.profile.embeds) return cost;
  return {
    thinks: Boolean(response?.thought || usage?.reasoning),
    logprobs: Boolean(logprobs?.length),
    structuredOutput: FITS_SCHEMA.test(text),
    ...cost,
  };
}
