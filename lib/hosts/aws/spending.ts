import { chargedCost, toUsd, worstCostOf } from '../../models/cost.ts';
import { type Charge, RequestError } from '../../models/errors.ts';
import type { Connection } from '../../models/provider.ts';

/** The deployment's own metrics. Their one dimension, `service`, is its name. */
export const METRICS = { namespace: 'Thinksteps', spent: 'SpentUsd', failed: 'FailedRequests' } as const;

/**
 * Reports each request's cost as the ledger counts it: one whose bill we never saw is at its worst case.
 * Calls through the Batch API do not pass here, so the metric leaves them out.
 */
export function metered(connection: Connection, report: (metric: string, value: number) => void): Connection {
  const send: Connection['send'] = async (model, request, warn, signal) => {
    let charge: Charge = 'unknown';
    try {
      const response = await connection.send(model, request, warn, signal);
      charge = response.usage ?? 'unknown';
      return response;
    } catch (error) {
      if (error instanceof RequestError) charge = error.charge;
      report(METRICS.failed, 1);
      throw error;
    } finally {
      const cost = chargedCost(model.price, charge, worstCostOf(model.price, request));
      if (charge !== 'nothing') report(METRICS.spent, toUsd(cost));
    }
  };
  return { ...connection, send };
}
