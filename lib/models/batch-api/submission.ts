import { partitionOf } from '../../store/keys.ts';
import type { Key } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import { batchesOf } from '../batches.ts';
import type { Caller } from '../client/caller.ts';
import type { Call } from '../client/send.ts';
import type { Nanos } from '../cost.ts';
import { RequestError } from '../errors.ts';
import type { Model, Role } from '../model.ts';
import { type Settlement, settle, type Ticket } from './holds.ts';

export interface Line {
  /** The key of the call's record. */
  slot: Key;
  worst: Nanos;
  failures: Call['failures'];
}

export interface Contents {
  epoch: number;
  role: Role;
  model: Model;
  lines: Line[];
}

/** Stored before the batch is created. After a crash, the file's id finds the batch, so none is created twice. */
export interface Sent extends Contents {
  state: 'sent';
  file: string;
  at: number;
  batch?: string;
}

/** The replies are stored. What is left is to delete the files and settle the hold. */
export interface Closed extends Settlement {
  state: 'closed';
  remove?: { model: Model; files: string[] };
}

/** There is none until the file is uploaded. Storing `Closed` before then keeps the batch from being sent. */
export type Submission = Sent | Closed;

export const submissionKey = ({ runId, token }: Ticket): Key => ({
  partition: partitionOf(runId),
  id: `submission#${token}`,
});

export const customId = (key: Key): string => key.partition.replace('#', '-');

/** Deletes a batch's files and settles its hold. If two workers close it, the first one's figures count. */
export async function close({ worker, warn }: Caller, ticket: Ticket, mine: Closed): Promise<void> {
  const closed = await update<Submission>(worker.store, submissionKey(ticket), (now) =>
    now?.state === 'closed' ? undefined : mine,
  );
  if (closed?.state !== 'closed') return;
  if (closed.remove) {
    const { model, files } = closed.remove;
    const batches = await batchesOf(worker.connection.batches, model);
    for (const file of files) {
      await batches.remove(file).catch((error) => {
        if (!(error instanceof RequestError)) throw error;
        return warn(`The file ${file} could not be deleted at ${model.endpoint.baseUrl}. Delete it there.`);
      });
    }
  }
  await settle(worker.store, ticket, closed);
}
