import type { Ask } from '../models/chat.ts';
import { poolOf } from './examples.ts';
import type { Examples, Procedure } from './procedure.ts';

const embedding = new WeakMap<Examples, Promise<unknown>>();

/**
 * Embeds a procedure's examples, if it has an embedder. Answers that start together each have their own `ask`, and
 * would each pay for that. Here the first pays and the others wait. If it gives up, the next takes over.
 */
export async function embedOnce({ examples }: Procedure, ask: Ask): Promise<void> {
  const embedder = examples?.embedder;
  if (!examples || embedder === undefined) return;
  const embed = () => poolOf(examples.rows).embeddings(embedder, ask);
  const done = embedding.get(examples)?.catch(embed) ?? embed();
  embedding.set(examples, done);
  await done;
}
