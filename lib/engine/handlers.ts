import { z } from 'zod';
import type { Json } from '../json.ts';
import { answerChunk, type BatchMode, collectChunk, openBatch } from './batch.ts';
import type { Context } from './context.ts';
import { endRun } from './end.ts';
import { handler } from './handler.ts';
import type { RowsJob } from './jobs.ts';
import { type KindOf, openRun, type RunKind } from './run-kind.ts';

/** The error that a state machine's Catch passes on. */
const Caught = z.object({ Error: z.string().optional(), Cause: z.string().optional() });
type Caught = z.infer<typeof Caught>;

/** A failed child execution arrives as `States.TaskFailed`, with its own error inside the cause. */
function innermost(error: Caught): Caught {
  try {
    const inner: Caught = JSON.parse(error.Cause ?? '');
    return inner.Error ? innermost(inner) : error;
  } catch {
    return error;
  }
}

async function finishRun({ at, items, worker }: Context, kind: RunKind, error?: Caught) {
  if (error) {
    // An error that we can explain is already in the ledger, and `endRun` prefers that.
    const { Error: name, Cause: cause = '' } = innermost(error);
    const message = (await items.crash(at.epoch).get()) ?? `${name}: ${cause.slice(0, 500)}`;
    await endRun(worker.store, at, { code: 'execution_failed', message });
    return null;
  }
  const result = await kind.result(await openRun(worker.store, at.runId), true);
  await items.result(at.epoch).put(result);
  await endRun(worker.store, at, kind.failure(result), kind.findings?.(result) ?? {});
  return null;
}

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
      event: { error: Caught.optional() },
    }),
  };
}
