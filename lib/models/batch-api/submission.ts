import { partitionOf } from '../../store/keys.ts';
import type { Key } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import { batchesOf } from '../batches.ts';
import type { Caller } from '../client/call.ts';
import type { Retry } from '../client/call-record.ts';
import type { Nanos } from '../cost.ts';
import { RequestError } from '../errors.ts';
import type { Model, Role } from '../model.ts';
import { type Settlement, settle, type Ticket } from './holds.ts';

export interface Line {
  slot: Key;
  worst: Nanos;
  failures: Retry['failures'];
}

export interface Contents {
  epoch: number;
  role: Role;
  model: Model;
  lines: Line[];
}

/** Stored before the batch is created, so that whoever comes next finds it by its file and creates no other. */
export interface Sent extends Contents {
  state: 'sent';
  file: string;
  at: number;
  batch?: string;
}

/** The replies are in their slots. What is left to do needs nothing more from the provider. */
export interface Closed extends Settlement {
  state: 'closed';
  remove?: { model: Model; files: string[] };
}

/** Until its file is uploaded a batch has only a hold, and closing it then keeps it from ever being sent. */
export type Submission = Sent | Closed;

export const submissionKey = ({ runId, token }: Ticket): Key => ({
  partition: partitionOf(runId),
  id: `submission#${token}`,
});

export const customId = (slot: Key): string => slot.partition.replace('#', '-');

/** Ends a batch: its files go, and then its hold. Of two that close it, the first one's account stands. */
export async function close({ worker, warn }: Caller, ticket: Ticket, mine: Closed): Promise<void> {
  const closed = await update<Submission>(worker.store, submissionKey(ticket), (now) =>
    now?.state === 'closed' ? undefined : mine,
  );
  if (closed?.state !== 'closed') return;
  if (closed.remove) {
    const { model, files } = closed.remove;
    const batches = await batchesOf(worker.backend.batches, model);
    for (const file of files) {
      await batches.remove(file).catch((error) => {
        if (!(error instanceof RequestError)) throw error;
        return warn(`The file ${file} could not be deleted at ${model.endpoint.baseUrl}. Delete it there.`);
      });
    }
  }
  await settle(worker.store, ticket, closed);
}
