import { ThinkstepsError } from '../../errors.ts';
import { mapPool } from '../../pool.ts';
import type { Store } from '../../store/store.ts';
import { type BatchApi, batchesOf } from '../batches.ts';
import { type Ledger, ledgerKey } from '../budget/ledger.ts';
import { type Sent, type Submission, submissionKey } from './submission.ts';

async function cancel(api: BatchApi | undefined, { model, file, at, batch }: Sent): Promise<void> {
  const batches = await batchesOf(api, model);
  const id = batch ?? (await batches.find(file, at));
  if (id && (await batches.retrieve(id)).status === 'open') await batches.cancel(id);
}

/** Asks the provider to stop a run's open batches, and names those that it could not. Their holds stay. */
export async function cancelBatches(store: Store, runId: string, api?: BatchApi): Promise<string[]> {
  const holds = (await store.get<Ledger>(ledgerKey(runId)))?.value.batches ?? {};
  const left = await mapPool(Object.keys(holds), 8, async (token) => {
    const submission = (await store.get<Submission>(submissionKey({ runId, token })))?.value;
    if (submission?.state !== 'sent') return [];
    try {
      await cancel(api, submission);
      return [];
    } catch (error) {
      if (!(error instanceof ThinkstepsError)) throw error;
      return [submission.batch ?? `the batch of ${submission.file}`];
    }
  });
  return left.flat();
}
