import { z } from 'zod';
import type { Json } from '../json.ts';
import { answerChunk, type BatchMode, collectChunk, openBatch } from './batch.ts';
import type { Context } from './context.ts';
import { finishRun } from './finish.ts';
import { handler } from './handler.ts';
import type { RowsJob } from './jobs.ts';
import type { KindOf } from './run-kind.ts';

const caught = z.object({ Error: z.string().optional(), Cause: z.string().optional() });

/** The handlers that all kinds of run share: those of the batch machine and of the run machine. */
export function engineHandlers(kindOf: KindOf) {
  const onBatch = (work: (context: Context<RowsJob>, mode: BatchMode) => Promise<Json>) =>
    handler((context: Context<RowsJob>) => {
      const mode = kindOf(context.run.command).batchModes[context.job.kind];
      if (!mode) throw new Error(`The batch machine does not take a ${context.job.kind} job.`);
      return work(context, mode);
    });

  return {
    'open-batch': onBatch(openBatch),
    'classify-chunk': onBatch(answerChunk),
    'collect-chunk': onBatch(collectChunk),
    'finish-run': handler((context, { error }) => finishRun(context, kindOf(context.run.command), error), {
      event: { error: caught.optional() },
    }),
  };
}
