import { randomBytes } from 'node:crypto';
import { digest } from '../digest.ts';
import type { Example } from '../procedures/prompt.ts';
import { partitionOf } from '../store/keys.ts';
import type { Store } from '../store/store.ts';
import type { Attempt } from './items.ts';

/** The story of a run, for people to follow. No workflow reads it. */
export type RunEvent =
  | { type: 'warning'; message: string }
  | { type: 'hard-examples'; found: number; classesWithoutMiss: string[] }
  | { type: 'initial-steps'; steps: string }
  | ({ type: 'example'; example: number; of: number; prediction: string | null; right: boolean } & Example)
  | ({ type: 'attempt'; example: number; attempt: number; before: string; kept: number | null } & Attempt)
  | { type: 'disputed'; example: number; label: string; teacher: string }
  | { type: 'validation'; pass: number; score: number | null; rows: number; of: number }
  | { type: 'fresh-errors'; pass: number; found: number }
  | { type: 'plan'; plan: string }
  | { type: 'script'; revision: number; script: string }
  | { type: 'fault'; revision: number; message: string }
  | { type: 'grid'; cells: number; teachings: number }
  | { type: 'batch'; job: string; rows: number }
  | { type: 'submitted'; job: string; chunk: number; calls: number }
  | { type: 'rows'; job: string; chunk: number; done: number; of: number };

const PROCESS = randomBytes(4).toString('hex');
let lastTick = 0;

export async function recordEvent(store: Store, runId: string, event: RunEvent): Promise<void> {
  const partition = partitionOf(runId);
  if (event.type === 'warning')
    await store.put({ partition, id: `warning#${digest(event.message)}` }, event.message);
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  await store.put({ partition, id: `event#${lastTick}-${PROCESS}` }, event);
}

/** The events after a cursor, and the cursor after them. A retry or a resume may tell an event again. */
export async function eventsOf(store: Store, runId: string, after?: string, limit = 500) {
  const events: RunEvent[] = [];
  let next = after;
  const options = { prefix: 'event#', after: after === undefined ? undefined : `event#${after}` };
  for await (const { id, value } of store.list<RunEvent>(partitionOf(runId), options)) {
    next = id.slice('event#'.length);
    if (events.push(value) === limit) break;
  }
  return { events, next };
}

/** Gives a function that reads the events since its last call, each once. */
export function followEvents(
  read: (after?: string) => Promise<{ events: RunEvent[]; next?: string }>,
): () => Promise<RunEvent[]> {
  const seen = new Set<string>();
  let after: string | undefined;
  return async () => {
    const fresh: RunEvent[] = [];
    for (let page = await read(after); page.events.length > 0; page = await read(after)) {
      after = page.next;
      fresh.push(...page.events.filter((event) => seen.size < seen.add(digest(event)).size));
    }
    return fresh;
  };
}

export async function warningsOf(store: Store, runId: string): Promise<string[]> {
  const warnings: string[] = [];
  for await (const { value } of store.list<string>(partitionOf(runId), { prefix: 'warning#' }))
    warnings.push(value);
  return warnings.sort();
}
