import { update } from '../../store/update.ts';
import { batchesOf, KEPT_MS, NOT_FOUND } from '../batches.ts';
import type { BatchHold } from '../budget/ledger.ts';
import type { Caller } from '../client/caller.ts';
import { RequestError } from '../errors.ts';
import { collect, conclude, turnedAway } from './collect.ts';
import type { Ticket } from './holds.ts';
import { close, type Sent, type Submission, submissionKey } from './submission.ts';
import { identify } from './submit.ts';

/** By now a request to create a batch has timed out, and a batch that it made is in the provider's list. */
const LISTED_MS = 3 * 60_000;

async function look(caller: Caller, ticket: Ticket, sent: Sent): Promise<boolean> {
  const batches = await batchesOf(caller.worker.connection.batches, sent.model);
  let id = sent.batch ?? (await batches.find(sent.file, sent.at));
  if (!id) {
    if (Date.now() < sent.at + LISTED_MS) return false;
    // Delete the file first, so that a submitter that only stalled cannot still create the batch.
    await batches.remove(sent.file);
    id = await batches.find(sent.file, sent.at);
  }
  if (!id) {
    const outcome = turnedAway(
      `${sent.model.endpoint.baseUrl} did not create a batch that it was asked for.`,
    );
    await conclude(caller, ticket, sent, { outcomeOf: () => outcome, files: [] });
    return true;
  }
  if (!sent.batch) await identify(caller, ticket, id);
  const batch = await batches.retrieve(id);
  if (batch.status === 'open') return false;
  await collect(caller, ticket, { sent, batch, batches });
  return true;
}

/** Moves a batch on as far as it can go now, whichever worker submitted it. Gives whether it is settled. */
export function poll(caller: Caller, ticket: Ticket, hold: BatchHold): Promise<boolean> {
  const { worker, warn } = caller;
  const key = submissionKey(ticket);
  const read = async () => (await worker.store.get<Submission>(key))?.value;
  // This runs after any `submit` of the same batch. So if our own hold still has no submission, that failed.
  return worker.inTurn(ticket.token, async () => {
    const abandoned = hold.worker === worker.id || !worker.isLive(hold.worker, hold);
    const submission = await update<Submission>(worker.store, key, (now) =>
      now || !abandoned ? undefined : { state: 'closed' },
    );
    if (!submission) return false;
    if (submission.state === 'closed') {
      await close(caller, ticket, submission);
      return true;
    }
    try {
      return await look(caller, ticket, submission);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      // Another worker collected it and deleted its files.
      if ((await read())?.state === 'closed') return false;
      if (error.code === NOT_FOUND && Date.now() > hold.at + KEPT_MS) {
        const message = "The provider no longer has the batch's replies.";
        const outcome = new RequestError(error.code, message, { reach: 'moment', charge: 'unknown' });
        await conclude(caller, ticket, submission, { outcomeOf: () => outcome, files: [] });
        return true;
      }
      if (error.reach !== 'moment') throw error;
      await warn(`A batch could not be looked at, and will be again. ${error.message}`);
      return false;
    }
  });
}
