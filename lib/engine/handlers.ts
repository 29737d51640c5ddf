import { haltLedger } from '../models/budget/ledger.ts';
import { answerChunks, type BatchMode, collectChunk, openBatch } from './batch.ts';
import { Caught, explain } from './caught.ts';
import type { Context } from './context.ts';
import { endRun } from './end.ts';
import { handler, index } from './handler.ts';
import type { RowsJob } from './jobs.ts';
import { type KindOf, openRun, type RunKind } from './run-kind.ts';

/** A Distributed Map does not pass on its child's error, so the child puts it in the ledger, which also stops the others. */
async function haltRun(context: Context, { error }: { error: Caught }) {
  const { at, worker } = context;
  await haltLedger(worker.store, at.runId, at.epoch, await explain(context, error));
  return null;
}

async function finishRun(context: Context, kind: RunKind, error?: Caught) {
  const { at, items, worker } = context;
  if (error) {
    // An error that we can explain is already in the ledger, and `endRun` prefers that.
    await endRun(worker.store, at, await explain(context, error));
    return null;
  }
  const result = await kind.result(await openRun(worker.store, at.runId), true);
  await items.result(at.epoch).put(result);
  await endRun(worker.store, at, kind.failure(result), kind.findings?.(result) ?? {});
  return null;
}

/** The handlers that all kinds of run share: those of the batch machine and of the run machine. */
export function engineHandlers(kindOf: KindOf) {
  function modeOf({ run, job }: Context): BatchMode {
    const mode = kindOf(run.command).batchModes[job.kind];
    if (!mode) throw new Error(`The batch machine does not take a ${job.kind} job.`);
    return mode;
  }

  return {
    'open-batch': handler((context: Context<RowsJob>) => openBatch(context, modeOf(context))),
    'classify-chunk': handler(
      (context: Context<RowsJob>, task) => answerChunks(context, modeOf(context), task),
      {
        event: { span: index.optional(), width: index.optional() },
      },
    ),
    'collect-chunk': handler((context: Context<RowsJob>) => collectChunk(context, modeOf(context))),
    'halt-run': handler(haltRun, { event: { error: Caught } }),
    'finish-run': handler((context, { error }) => finishRun(context, kindOf(context.run.command), error), {
      event: { error: Caught.optional() },
    }),
  };
}
