import type { OpenRun } from '../../engine/run-kind.ts';
import type { Ask } from '../../models/chat.ts';
import { CallError } from '../../models/errors.ts';
import { mapPool } from '../../pool.ts';
import { answer } from '../../procedures/answer.ts';
import type { ClassifyJob } from './job.ts';

/** Asks each row's questions again, as far as `ask` has replies. */
export async function replay({ items, job }: OpenRun<ClassifyJob>, ask: Ask): Promise<void> {
  for (let chunk = 0; chunk < job.data.chunks; chunk++) {
    await mapPool(await items.rows(job.data.name, chunk).need(), 16, ({ inputs }) =>
      answer(job, inputs.text ?? '', ask).catch((error) => {
        if (!(error instanceof CallError)) throw error;
      }),
    );
  }
}
