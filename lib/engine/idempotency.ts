import { randomUUID } from 'node:crypto';
import { digest } from '../digest.ts';
import { InputError } from '../errors.ts';
import type { Store } from '../store/store.ts';
import { update } from '../store/update.ts';
import { type ErrorInfo, runKey } from './run.ts';
import { newRunId } from './start.ts';
import { claimKeyOf, noteStart } from './unfinished-starts.ts';

/** The longest that a start can take, which is a Lambda function's time limit. */
export const START_LEASE_MS = 15 * 60_000;
/** By now API Gateway is about to give up on the reply, though the start goes on. */
const UNHEARD_MS = 25_000;

interface Claim {
  request: string;
  runId: string;
  owner: string;
  /** Until then the owner is at work on it. */
  until: number;
  /** A refusal that came after API Gateway had given up. It is kept to answer the repeated request. */
  refusal?: ErrorInfo;
}

/** For `JSON.stringify`: sorts keys, so that their order does not change the digest. */
const sorted = (_: string, value: unknown) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/**
 * Has `start` make one run for a key, however often and however close together the request comes. The key is
 * kept until that run is deleted, or for a day if none came of it.
 */
export async function startOnce(
  store: Store,
  { key, request }: { key: string; request: unknown },
  start: (runId: string, startKey: string) => Promise<unknown>,
  now = Date.now,
): Promise<string> {
  const startKey = digest(key);
  const claimKey = claimKeyOf(startKey);
  const began = now();
  const mine: Claim = {
    request: digest(JSON.stringify(request, sorted)),
    runId: newRunId(),
    owner: randomUUID(),
    until: began + START_LEASE_MS,
  };
  const seen = (await update<Claim>(store, claimKey, (first) => (first ? undefined : mine))) ?? mine;
  if (seen.request !== mine.request) {
    const message = 'This idempotency key came before with another request. Use a new key for a new run.';
    throw new InputError('idempotency_key_reused', message);
  }
  if (seen.refusal) {
    await store.delete(claimKey);
    throw new InputError(seen.refusal.code, seen.refusal.message);
  }
  const { runId } = seen;
  if (await store.get(runKey(runId))) return runId;

  const claim = await update<Claim>(store, claimKey, (held) =>
    held?.runId === runId && held.until <= began ? { ...mine, runId } : undefined,
  );
  if (claim?.owner !== mine.owner)
    throw new InputError('start_in_progress', 'This run is still being started. Repeat the request shortly.');
  try {
    await noteStart(store, runId, startKey);
    await start(runId, startKey);
    return runId;
  } catch (error) {
    // Unless the input was refused, the run may exist, so the key must keep its run id.
    if (!(error instanceof InputError)) await store.put(claimKey, { ...claim, until: 0 });
    else if (now() - began < UNHEARD_MS) await store.delete(claimKey);
    else await store.put(claimKey, { ...claim, refusal: { code: error.code, message: error.message } });
    throw error;
  }
}
