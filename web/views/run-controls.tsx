import type { RunReport } from '../../lib/client/read.ts';
import { api } from '../api.ts';
import { Failure } from '../parts/states.tsx';
import { useAction } from '../use-load.ts';
import { viewOf } from './results.tsx';

interface Props {
  run: RunReport;
  done(): void;
}

export function Cancel({ run, done }: Props) {
  const { busy, error, act } = useAction();
  return (
    <>
      <div class="controls">
        <p>This page updates as the run goes on. A cancelled run can be resumed.</p>
        <button type="button" disabled={busy} onClick={() => act(() => api.cancel(run.runId).then(done))}>
          Cancel run
        </button>
      </div>
      {error !== undefined && <Failure error={error} />}
    </>
  );
}

export function Resume({ run: { runId, status, result, cost, error: runError }, done }: Props) {
  const { busy, error, act } = useAction();
  const view = viewOf(result.kind);
  const failed = view.hasFailedRows?.(result) ?? false;
  const settled = view.wouldFailAgain?.(result, runError);
  if (status === 'succeeded' ? !failed : status === 'failed' && settled) return null;
  const resume = (form: HTMLFormElement) =>
    act(() => api.resume(runId, { budget: Number(new FormData(form).get('budget')), failed }).then(done));
  return (
    <>
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          void resume(event.currentTarget);
        }}
      >
        <p>What was paid for is kept{failed && ', and the failed rows are tried again'}.</p>
        <label class="inline">
          Total budget, $
          <input
            name="budget"
            type="number"
            min="0"
            step="any"
            required
            defaultValue={status === 'stopped' ? 2 * cost.budget : cost.budget}
          />
        </label>
        <button type="submit" class="primary" disabled={busy}>
          {status === 'succeeded' ? 'Retry failed rows' : 'Resume'}
        </button>
      </form>
      {error !== undefined && <Failure error={error} />}
    </>
  );
}
