import { formatUsd, type Nanos, toUsd } from '../cost.ts';
import type { Halt, Ledger } from './ledger.ts';

/** Fewer failures in a row may be chance, at the end of a budget that was really spent. */
const FAILURES_TO_BLAME = 3;

/** Counts a request that failed and may have been billed. A reply ends the count. */
export function noteFailure(ledger: Ledger, cost: Nanos, message: string): void {
  const { calls = 0, cost: before = 0 } = ledger.outage ?? {};
  ledger.outage = { calls: calls + 1, cost: before + cost, message };
}

/** The reason to give for a stop at the budget, if it was failing requests that used the budget up. */
export function outageOf({ outage, budget }: Ledger): Halt | undefined {
  if (!outage || (outage.calls < FAILURES_TO_BLAME && outage.cost < budget / 2)) return undefined;
  const requests = outage.calls === 1 ? 'A request' : `${outage.calls} requests in a row`;
  const [cost, whole] = [outage.cost, budget].map((nanos) => formatUsd(toUsd(nanos)));
  return {
    code: 'provider_down',
    message: `${requests} failed at the provider. The last: ${outage.message} A failed request may still be billed, so ${cost} of the ${whole} budget is set aside. When the provider is back, resume with a higher --budget.`,
  };
}
