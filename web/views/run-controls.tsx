import type { RunReport } from '../../lib/client/read.ts';
import { formatUsd } from '../../lib/models/cost.ts';
import { counted } from '../../lib/text/layout.ts';
import { api } from '../api.ts';
import { Failure } from '../parts/states.tsx';
import { useAction } from '../use-load.ts';
import { dollarsTyped, faultIn, number } from './new-run/field.ts';
import { BUDGET } from './new-run/settings.ts';
import { viewOf } from './results.tsx';

const TOTAL = { ...BUDGET, label: 'Total budget, $' };

/** Cancel and Resume replace each other, so the second click of a double click would undo the first. */
const isSecondClick = (event: MouseEvent) => event.detail > 1;

/** A run keeps its models' settings and its teacher's replies, so these errors would come again. */
const LASTING_ERRORS = ['thinks_past_cap', 'no_steps'];

export function Cancel({ run }: { run: RunReport }) {
  const { busy, error, act } = useAction();
  return (
    <>
      <div class="controls">
        <button
          type="button"
          disabled={busy}
          onClick={(event) => isSecondClick(event) || act(() => api.cancel(run.runId))}
        >
          Cancel run
        </button>
        <p>This page updates as the run goes on. A cancelled run can be resumed.</p>
      </div>
      {error !== undefined && <Failure error={error} />}
    </>
  );
}

function wouldFailAgain({ status, result, error }: RunReport, retryable: number): boolean {
  if (status !== 'failed' || !error) return false;
  if (error.code === 'most_rows_failed') return retryable === 0;
  return LASTING_ERRORS.includes(error.code) || !!viewOf(result.kind).wouldFailAgain?.(result, error);
}

export function Resume({ run }: { run: RunReport }) {
  const { runId, status, result, cost } = run;
  const { busy, error, act } = useAction();
  const retryable = viewOf(result.kind).retryable?.(result) ?? 0;
  if (status === 'succeeded' && retryable === 0) return null;
  if (wouldFailAgain(run, retryable))
    return (
      <p class="quiet small">Resuming would fail the same way. Put the cause right, and start a new run.</p>
    );

  async function resume(typed: string) {
    const [budget, fault] = [number(typed), faultIn(TOTAL, typed)];
    if (fault || budget === undefined) throw new Error(fault ?? 'Give the total budget.');
    if (status === 'stopped' && budget <= cost.budget && !cost.held)
      throw new Error(`The run stopped at its budget of ${formatUsd(cost.budget)}. Give a higher total.`);
    await api.resume(runId, { budget, failed: retryable > 0 });
  }
  const isUsedUp = status === 'stopped' || cost.usd >= cost.budget;
  const suggested = isUsedUp ? Number((2 * Math.max(cost.budget, cost.usd)).toPrecision(3)) : cost.budget;
  return (
    <>
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          const budget = String(new FormData(event.currentTarget).get('budget'));
          void act(() => resume(budget));
        }}
      >
        <p>
          What was paid for is kept
          {retryable > 0 && `, and ${counted(retryable, 'failed row')} will be tried again`}.
        </p>
        <label class="inline">
          {TOTAL.label}
          <input name="budget" inputMode="decimal" required defaultValue={dollarsTyped(suggested)} />
        </label>
        <button
          type="submit"
          class="primary"
          disabled={busy}
          onClick={(event) => isSecondClick(event) && event.preventDefault()}
        >
          {status === 'succeeded' ? 'Retry failed rows' : 'Resume'}
        </button>
      </form>
      {error !== undefined && <Failure error={error} />}
    </>
  );
}
