import type { Retrier, StateOf } from '../../../../statemachines/asl/schema.ts';
import type { Json } from '../../../json.ts';
import { Failure } from './errors.ts';
import type { Transition, Visit } from './visit.ts';

/** Runs a state's work under its `Retry` and `Catch`, which also cover its `Output` and `Assign`. */
export async function withRecovery(
  state: StateOf<'Task' | 'Map' | 'Parallel'>,
  visit: Visit,
  attempt: () => Promise<Json>,
): Promise<Transition> {
  const retriesBy = new Map<Retrier, number>();
  for (;;) {
    try {
      const result = await attempt();
      return await visit.leave(state, result, { result });
    } catch (failure) {
      if (visit.scope.signal.aborted || !(failure instanceof Failure)) throw failure;
      const applies = (rule: { ErrorEquals: string[] }) =>
        rule.ErrorEquals.some((name) => matches(name, failure));

      const retrier = state.Retry?.find(applies);
      const retries = (retrier && retriesBy.get(retrier)) ?? 0;
      if (retrier && retries < (retrier.MaxAttempts ?? 3)) {
        retriesBy.set(retrier, retries + 1);
        await visit.sleep(delay(retrier, retries));
        visit.retries++;
        visit.scope.execution.bill.transitions++;
        continue;
      }

      const catcher = state.Catch?.find(applies);
      if (!catcher) throw failure;
      const errorOutput = { Error: failure.error ?? null, Cause: failure.cause ?? null };
      return visit.leave(catcher, errorOutput, { errorOutput });
    }
  }
}

function matches(name: string, { error }: Failure): boolean {
  if (error === 'States.Runtime') return false;
  if (name === error) return true;
  if (error === 'States.DataLimitExceeded') return false;
  return name === 'States.ALL' || (name === 'States.TaskFailed' && error !== 'States.Timeout');
}

function delay(retrier: Retrier, retries: number): number {
  const { IntervalSeconds = 1, BackoffRate = 2, MaxDelaySeconds = Number.POSITIVE_INFINITY } = retrier;
  const seconds = Math.min(IntervalSeconds * BackoffRate ** retries, MaxDelaySeconds);
  return retrier.JitterStrategy === 'FULL' ? Math.random() * seconds : seconds;
}
