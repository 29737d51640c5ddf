import { holdingsOf, type IsLive, type Ledger, ledgerKey } from '../models/budget/ledger.ts';
import { toUsd } from '../models/cost.ts';
import type { Role } from '../models/model.ts';
import type { Store } from '../store/store.ts';
import { type AwsBill, awsBill } from './aws-cost.ts';

export interface ModelBill {
  role: Role;
  model: string;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  usd: number;
}

/** The one form of a cost, whether foreseen or counted. `usd` is the models' alone, as the budget is. */
export interface Bill {
  usd: number;
  calls: number;
  models: ModelBill[];
  aws: AwsBill;
}

export interface Cost extends Bill {
  budget: number;
  /** Calls whose bill we never saw. They are in `usd` and `calls`, at their worst case. */
  unknown: { calls: number; usd: number };
  /** The worst case of batches that are not collected yet, if there are any. It is not in `usd`. */
  held?: { batches: number; calls: number; usd: number };
}

export async function ledgerOf(store: Store, runId: string): Promise<Ledger> {
  const item = await store.get<Ledger>(ledgerKey(runId));
  if (!item) throw new Error(`Run ${runId} has no ledger.`);
  return item.value;
}

export function costFrom(ledger: Ledger, isLive: IsLive): Cost {
  const { dead } = holdingsOf(ledger, isLive);
  const unknown = { calls: ledger.unknown.calls + dead.calls, cost: ledger.unknown.cost + dead.cost };
  const tallies = Object.entries(ledger.spent).sort(([a], [b]) => b.localeCompare(a));
  const total = (field: 'calls' | 'cost') =>
    tallies.reduce((sum, [, tally]) => sum + tally[field], unknown[field]);
  const models = tallies.map(([name, tally]) => ({
    role: name.slice(0, name.indexOf(':')) as Role,
    model: name.slice(name.indexOf(':') + 1),
    calls: tally.calls,
    inputTokens: tally.input,
    outputTokens: tally.output,
    usd: toUsd(tally.cost),
  }));
  const holds = Object.values(ledger.batches ?? {});
  const held = (field: 'calls' | 'held') => holds.reduce((sum, hold) => sum + hold[field], 0);
  const { invocations, ms } = ledger.handlers;
  return {
    usd: toUsd(total('cost')),
    calls: total('calls'),
    budget: toUsd(ledger.budget),
    models,
    unknown: { calls: unknown.calls, usd: toUsd(unknown.cost) },
    ...(holds.length > 0 && {
      held: { batches: holds.length, calls: held('calls'), usd: toUsd(held('held')) },
    }),
    aws: awsBill({ invocations, seconds: ms / 1000, calls: total('calls') }),
  };
}
