import { ThinkstepsError } from '../errors.ts';
import { goingOn, LONGEST_POLL_SECONDS, markRead } from '../models/batch-api/holds.ts';
import { poll } from '../models/batch-api/poll.ts';
import { refusalsOf, submit } from '../models/batch-api/submit.ts';
import type { Missing } from '../models/client/caller.ts';
import { openModelClient } from '../models/client/client.ts';
import { findLedger } from './bill.ts';
import type { Context } from './context.ts';
import type { Job } from './jobs.ts';

const SHORTEST_POLL_SECONDS = 5;

/** The wait before the next poll: a third of the time so far, with jitter so that chunks do not all poll at once. */
export function pollSeconds(waitedMs: number): number {
  const seconds = Math.min(LONGEST_POLL_SECONDS, Math.max(SHORTEST_POLL_SECONDS, waitedMs / 3000));
  return Math.ceil(seconds * (1 - Math.random() / 10));
}

/** Gives the missing calls that no open batch holds (`free`), and when the newest open batch began (`since`). */
async function unclaimed(context: Context, missing: Missing[]): Promise<{ free: Missing[]; since?: number }> {
  const tickets = new Map(missing.flatMap(({ inBatch }) => (inBatch ? [[inBatch.token, inBatch]] : [])));
  let since: number | undefined;
  for (const [token, ticket] of tickets) {
    const hold = (await findLedger(context.worker.store, ticket.runId))?.batches?.[token];
    // Whoever needs a batch polls it, since the chunk or run that submitted it may have stopped.
    const settled =
      hold &&
      (await poll(context.caller, ticket, hold).catch((error) => {
        // This API key may not be allowed to read another run's batch.
        if (ticket.runId === context.at.runId || !(error instanceof ThinkstepsError)) throw error;
        return undefined;
      }));
    if (hold && settled !== undefined) since = Math.max(since ?? 0, settled ? Date.now() : hold.at);
    else tickets.delete(token);
  }
  return { free: missing.filter(({ inBatch }) => !inBatch || !tickets.has(inBatch.token)), since };
}

/**
 * One turn of a chunk that goes through the Batch API: collect its batch, answer the rows from stored replies,
 * and submit the calls that they still lack. Gives the seconds until the next turn, or 0 if the rows are done.
 */
export async function batchTurn<J extends Job>(
  context: Context<J>,
  answerRows: (context: Context<J>) => Promise<void>,
): Promise<number> {
  const { at, caller, worker, emit } = context;
  const { runId } = at;
  const owner = `${at.job}#${at.chunk}`;
  const holds = async () =>
    Object.entries(goingOn(await findLedger(worker.store, runId), at.epoch).batches ?? {});
  for (const [token, hold] of await holds()) {
    if (hold.owner === owner && !(await poll(caller, { runId, token }, hold)))
      return pollSeconds(Date.now() - hold.at);
  }

  const missing = new Map<string, Missing>();
  const ask = openModelClient({ ...caller, defer: (call) => missing.set(call.key.partition, call) });
  await answerRows({ ...context, ask });
  await markRead(worker.store, runId, owner);
  if (missing.size === 0) return 0;

  const { free, since = Date.now() } = await unclaimed(context, [...missing.values()]);
  const calls = await submit(caller, owner, free);
  if (calls === 'no room') {
    const [oldest] = (await holds()).sort(([, a], [, b]) => a.at - b.at);
    const waiting = oldest && !(await poll(caller, { runId, token: oldest[0] }, oldest[1]));
    return pollSeconds(waiting ? Date.now() - oldest[1].at : 0);
  }
  if (calls > 0) await emit({ type: 'submitted', job: at.job, chunk: at.chunk, calls });
  // Each time that the provider refuses a batch, the wait doubles.
  const patience = 3000 * SHORTEST_POLL_SECONDS * 2 ** refusalsOf(free);
  return pollSeconds(free.length > 0 ? patience : Date.now() - since);
}
