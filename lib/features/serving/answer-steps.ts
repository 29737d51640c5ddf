import { shapeOf } from '../../answers/index.ts';
import { unlessAborted } from '../../deadline.ts';
import { digest } from '../../digest.ts';
import { InputError } from '../../errors.ts';
import type { Input } from '../../files/inline-rows.ts';
import type { Ask, Reply } from '../../models/chat.ts';
import type { OneAnswer } from '../../models/client/one-answer.ts';
import { answer, CONFIDENCE_SAMPLES } from '../../procedures/answer.ts';
import { embedOnce } from '../../procedures/embed-once.ts';
import { textOf } from '../../procedures/input.ts';
import { reasons } from '../../procedures/procedure.ts';
import { partitionFor } from '../../procedures/stored.ts';
import type { Store } from '../../store/store.ts';
import type { OpenSteps } from './open.ts';
import type { AnswerReply } from './schemas.ts';

const SAMPLED = `This student gives no log probabilities, so the confidence took ${CONFIDENCE_SAMPLES} more calls. To save them, publish with --no-confidence.`;

/** Stores the examples' embeddings, which each new process would otherwise pay for. */
function keepingExamples(ask: Ask, store: Store, name: string, { models }: OpenSteps): Ask {
  return async (role, question) => {
    const id = `embedded#${digest([models.embedder?.endpoint.baseUrl, models.embedder?.id, question.messages])}`;
    const key = { partition: partitionFor(name), id };
    const stored = await store.get<Reply>(key);
    if (stored) return stored.value;
    const reply = await ask(role, question);
    await store.put(key, reply);
    return reply;
  };
}

export async function answerWithSteps(
  open: OpenSteps,
  input: Input,
  { client, store, name, signal }: { client: OneAnswer; store: Store; name: string; signal: AbortSignal },
): Promise<Pick<AnswerReply, 'answer' | 'confidence' | 'answeredBy' | 'reasoning'>> {
  const { procedure } = open;
  const text = textOf(procedure, input);
  if (text.trim() === '') throw new InputError('missing_text', 'The input is blank. Give it some text.');
  await unlessAborted(embedOnce(procedure, keepingExamples(client.ask, store, name, open)), signal);
  const given = await answer(procedure, text, client.ask);
  const { prediction, confidence, answeredBy = 'student' } = given;
  if (given.confidenceFrom === 'agreement' && !procedure.unsure) client.warnings.add(SAMPLED);
  return {
    answer: prediction === null ? null : shapeOf(procedure).toJson(prediction),
    confidence,
    answeredBy,
    reasoning: reasons(procedure) ? given.reasoning : undefined,
  };
}
