import type { Context } from './context.ts';
import { endRun } from './end.ts';
import { openRun, type RunKind } from './run-kind.ts';

interface Caught {
  Error?: string;
  Cause?: string;
}

/** A failed child execution arrives as `States.TaskFailed`, with its own error inside the cause. */
function innermost(error: Caught): Caught {
  try {
    const inner: Caught = JSON.parse(error.Cause ?? '');
    return inner.Error ? innermost(inner) : error;
  } catch {
    return error;
  }
}

export async function finishRun({ at, items, worker }: Context, kind: RunKind, error?: Caught) {
  if (error) {
    // An error that we can explain is already in the ledger, and `endRun` prefers that.
    const { Error: name, Cause: cause = '' } = innermost(error);
    const message = (await items.crash(at.epoch).get()) ?? `${name}: ${cause.slice(0, 500)}`;
    await endRun(worker.store, at, { code: 'execution_failed', message });
    return null;
  }
  const result = await kind.result(await openRun(worker.store, at.runId), true);
  await items.result(at.epoch).put(result);
  await endRun(worker.store, at, kind.failure(result));
  return null;
}
