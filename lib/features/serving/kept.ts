/** The answers that their callers asked to have stored. They go when the procedure is deleted. */
import { randomBytes } from 'node:crypto';
import { newRunId } from '../../engine/start.ts';
import type { Input } from '../../files/inline-rows.ts';
import { partitionFor } from '../../procedures/stored.ts';
import type { Store } from '../../store/store.ts';
import type { AnswerReply, KeptAnswer, KeptQuery } from './schemas.ts';

const PREFIX = 'answer#';
/** A page ends early at this size, which is well inside what Lambda can return. */
const PAGE_CHARACTERS = 1_000_000;

export async function keepAnswer(store: Store, input: Input, reply: AnswerReply): Promise<void> {
  const now = new Date();
  const id = newRunId(now, randomBytes(6).toString('hex'));
  const kept: KeptAnswer = { id, time: now.toISOString(), input, ...reply };
  await store.put({ partition: partitionFor(reply.procedure), id: PREFIX + id }, kept);
}

/** Newest first. */
export async function keptAnswers(store: Store, name: string, { limit = 100, after }: KeptQuery) {
  const answers: KeptAnswer[] = [];
  const range = { prefix: PREFIX, reverse: true, after: after && PREFIX + after };
  let characters = 0;
  for await (const { value } of store.list<KeptAnswer>(partitionFor(name), range)) {
    if (answers.length === limit || characters > PAGE_CHARACTERS)
      return { answers, next: answers.at(-1)?.id };
    answers.push(value);
    characters += JSON.stringify(value).length;
  }
  return { answers, next: undefined };
}
