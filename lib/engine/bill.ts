import { z } from 'zod';
import { InputError } from '../errors.ts';
import { holdingsOf, type IsLive, type Ledger, ledgerKey } from '../models/budget/ledger.ts';
import { formatUsd, toUsd } from '../models/cost.ts';
import type { Role } from '../models/model.ts';
import type { Store } from '../store/store.ts';
import { awsBill } from './aws-cost.ts';

const ModelBill = z.object({
  role: z.enum(['teacher', 'student', 'embedder']),
  model: z.string(),
  calls: z.number().int(),
  inputTokens: z.number().int(),
  outputTokens: z.number().int(),
  usd: z.number(),
  /** These three are given when they are not 0. The tokens are part of `inputTokens`. */
  cachedTokens: z.number().int().optional(),
  cacheWriteTokens: z.number().int().optional(),
  flexCalls: z.number().int().optional(),
});
export type ModelBill = z.infer<typeof ModelBill>;

/** What a line of a bill says of the prompt cache and the flex tier. */
export const savingsOf = (cachedTokens: number, cacheWriteTokens: number, flexCalls = 0) => ({
  ...(cachedTokens > 0 && { cachedTokens }),
  ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
  ...(flexCalls > 0 && { flexCalls }),
});

/** A cost, whether estimated or counted. Like the budget, `usd` covers the models and not AWS. */
export const Bill = z
  .object({
    usd: z.number(),
    calls: z.number().int(),
    models: z.array(ModelBill),
    aws: z.object({ transitions: z.number().int(), invocations: z.number().int(), usd: z.number() }),
  })
  .meta({ id: 'Bill' });
export type Bill = z.infer<typeof Bill>;

export const Cost = z.object({
  ...Bill.shape,
  budget: z.number(),
  /** Calls whose bill we never saw. They are in `usd` and `calls`, at their worst case. */
  unknown: z.object({ calls: z.number().int(), usd: z.number() }),
  /** The worst case of batches that are not collected yet, if there are any. It is not in `usd`. */
  held: z.object({ batches: z.number().int(), calls: z.number().int(), usd: z.number() }).optional(),
});
export type Cost = z.infer<typeof Cost>;

/** For a resume. Any budget will do while batches are out, since a low one collects them and buys no more. */
export function checkNewBudget({ usd, held }: Cost, budget: number | undefined): void {
  if (budget === undefined || budget >= usd || held) return;
  const message = `${formatUsd(usd)} is already spent, and the budget is the run's total. Give more than that.`;
  throw new InputError('budget_below_spent', message);
}

export const findLedger = async (store: Store, runId: string) =>
  (await store.get<Ledger>(ledgerKey(runId)))?.value;

export async function ledgerOf(store: Store, runId: string): Promise<Ledger> {
  const ledger = await findLedger(store, runId);
  if (!ledger) throw new Error(`Run ${runId} has no ledger.`);
  return ledger;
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
    ...savingsOf(tally.cachedInput, tally.cacheWrite, tally.flexCalls),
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
