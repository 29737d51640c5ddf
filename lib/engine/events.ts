import { randomBytes } from 'node:crypto';
import { digest } from '../digest.ts';
import { partitionOf } from '../store/keys.ts';
import type { Store } from '../store/store.ts';

/** Events are for people who follow a run; no workflow reads them. Features add their own to these. */
export type EngineEvent =
  | { type: 'warning'; message: string }
  | { type: 'batch'; job: string; rows: number }
  | { type: 'progress'; stage: string; done: number; of: number }
  | { type: 'submitted'; job: string; chunk: number; calls: number }
  | { type: 'rows'; job: string; chunk: number; done: number; of: number };

const PROCESS = randomBytes(4).toString('hex');
let lastTick = 0;

const isWarning = (event: { type: string }): event is EngineEvent & { type: 'warning' } =>
  event.type === 'warning';

export async function recordEvent<Event extends { type: string }>(store: Store, runId: string, event: Event) {
  const partition = partitionOf(runId);
  if (isWarning(event)) await store.put({ partition, id: `warning#${digest(event.message)}` }, event.message);
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  await store.put({ partition, id: `event#${lastTick}-${PROCESS}` }, event);
}

/** The events after a cursor, and the cursor after them. A retry or a resume may emit an event again. */
export async function eventsOf<Event>(store: Store, runId: string, after?: string, limit = 500) {
  const events: Event[] = [];
  let next = after;
  const options = { prefix: 'event#', after: after === undefined ? undefined : `event#${after}` };
  for await (const { id, value } of store.list<Event>(partitionOf(runId), options)) {
    next = id.slice('event#'.length);
    if (events.push(value) === limit) break;
  }
  return { events, next };
}

/** How many rows or calls go by between two reports of progress: at most 20 reports, however many there are. */
export const progressStep = (total: number): number => Math.max(10, Math.ceil(total / 20));

/** The stage that a run is in, if its latest event names one. */
export async function stageOf(store: Store, runId: string) {
  for await (const { value } of store.list<EngineEvent>(partitionOf(runId), {
    prefix: 'event#',
    reverse: true,
  }))
    return value.type === 'progress' ? { name: value.stage, done: value.done, of: value.of } : undefined;
  return undefined;
}

/** Gives a function that reads the events since its last call, each once. */
export function followEvents<Event>(
  read: (after?: string) => Promise<{ events: Event[]; next?: string }>,
): () => Promise<Event[]> {
  const seen = new Set<string>();
  let after: string | undefined;
  return async () => {
    const fresh: Event[] = [];
    for (let page = await read(after); page.events.length > 0; page = await read(after)) {
      after = page.next;
      for (const event of page.events) {
        if (!seen.has(digest(event))) fresh.push(event);
        seen.add(digest(event));
      }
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
