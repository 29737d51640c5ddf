/**
 * A run notes the replies that it took from other runs, so that deleting those runs leaves them. A handler notes
 * them as it ends, so a delete just before that can remove a reply, which is then bought again if it is needed.
 */
import { digest } from '../digest.ts';
import type { Items } from './items.ts';

/** With this many names, a note is small enough to stay out of S3. */
const CALLS_A_NOTE = 750;

type Note = 'reused' | 'buying';

/** `calls` are the partitions of their records. They all go in one write, or a few. */
export async function noteCalls(items: Items, kind: Note, calls: Iterable<string>): Promise<void> {
  const names = [...calls].sort();
  for (let first = 0; first < names.length; first += CALLS_A_NOTE) {
    const note = names.slice(first, first + CALLS_A_NOTE);
    await items.item<string[]>(kind, digest(note)).put(note);
  }
}

export async function* notedCalls(items: Items, kind: Note): AsyncIterable<string[]> {
  for await (const { value } of items.list<string[]>(`${kind}#`)) yield value;
}

export const noteReuse = (items: Items, calls: Iterable<string>) => noteCalls(items, 'reused', calls);
export const reusedCalls = (items: Items) => notedCalls(items, 'reused');
