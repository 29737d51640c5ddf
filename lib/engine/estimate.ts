import { outputCap } from '../models/client/request.ts';
import { type Size, toUsd } from '../models/cost.ts';
import type { Model, Role } from '../models/model.ts';
import { awsBill } from './aws-cost.ts';
import { type Bill, type ModelBill, savingsOf } from './bill.ts';
import type { Job } from './jobs.ts';
import { priceCalls } from './price-calls.ts';
import { ROWS_A_CHUNK } from './rows.ts';
import type { Run } from './run.ts';

export interface Range {
  likely: number;
  most: number;
}

/** Calls of one kind that a run expects to make. */
export interface Calls {
  role: Role;
  /** Where it is not the run's model for the role. */
  model?: Model;
  /** Through the provider's Batch API. */
  batched?: boolean;
  likely: number;
  most: number;
  /** The mean size of the part of the prompt that is known now. */
  size: Size;
  /** Tokens of earlier replies that the prompt quotes. */
  quotes?: Range;
  replyTokens: number;
  likelyReplyTokens: number;
}

export interface CallEstimate {
  calls: Calls[];
  invocations: Range;
}

export interface Estimate {
  likely: Bill;
  /** Every call that could be made, once, at its output cap. A run stops at its budget even so. */
  worst: Bill;
}

/** What a dry run gives. */
export interface Quote {
  estimate: Estimate;
  budget: number;
  warnings: string[];
}

const TOKENS_A_SECOND = 80;
/** A chunk's calls make one batch. It is polled 20 times if it takes an hour, and 170 if it takes all 24. */
const BATCH = { calls: 250, polls: { likely: 20, most: 170 } };

export function modelFor(models: Run['models'], role: Role): Model {
  const model = models[role];
  if (!model) throw new Error(`No ${role} was chosen.`);
  return model;
}

/** A run's models as one job sees them. */
export function modelsFor(models: Run['models'], { cast = {} }: Job): Run['models'] {
  return {
    ...models,
    ...Object.fromEntries(Object.entries(cast).map(([role, name]) => [role, models[name]])),
  };
}

/** The same work, done so many times over. */
export function timesOver({ calls, invocations }: CallEstimate, times: Range): CallEstimate {
  const scale = ({ likely, most }: Range) => ({ likely: likely * times.likely, most: most * times.most });
  return { calls: calls.map((kind) => ({ ...kind, ...scale(kind) })), invocations: scale(invocations) };
}

export function sumOf(estimates: CallEstimate[]): CallEstimate {
  const invocations = (view: 'likely' | 'most') =>
    estimates.reduce((sum, part) => sum + part.invocations[view], 0);
  return {
    calls: estimates.flatMap(({ calls }) => calls),
    invocations: { likely: invocations('likely'), most: invocations('most') },
  };
}

/** The handlers that the batch machine invokes for so many rows. */
export function batchInvocations(rows: number): Range {
  const invocations = 1 + Math.ceil(rows / ROWS_A_CHUNK);
  return { likely: invocations, most: invocations };
}

export const capOf = (models: Run['models'], role: Role, replyTokens: number): number =>
  outputCap(modelFor(models, role), role, replyTokens);

function billOf(
  expected: CallEstimate,
  { models, concurrency }: Pick<Run, 'models' | 'concurrency'>,
  view: 'likely' | 'most',
): Bill {
  const byModel = new Map<string, ModelBill>();
  for (const calls of expected.calls.toSorted((a, b) => b.role.localeCompare(a.role))) {
    const { role, model = modelFor(models, role) } = calls;
    const { count, input, output, cost, cached, written, flexCalls } = priceCalls(
      calls,
      model,
      view,
      concurrency,
    );
    const line = byModel.get(`${role}:${model.id}`);
    byModel.set(`${role}:${model.id}`, {
      role,
      model: model.id,
      calls: (line?.calls ?? 0) + Math.ceil(count),
      inputTokens: (line?.inputTokens ?? 0) + Math.ceil(count * input),
      outputTokens: (line?.outputTokens ?? 0) + Math.ceil(count * output),
      usd: (line?.usd ?? 0) + toUsd(Math.ceil(cost)),
      ...savingsOf(
        (line?.cachedTokens ?? 0) + Math.ceil(cached),
        (line?.cacheWriteTokens ?? 0) + Math.ceil(written),
        (line?.flexCalls ?? 0) + Math.ceil(flexCalls),
      ),
    });
  }
  const lines = [...byModel.values()];
  const total = (field: 'calls' | 'outputTokens' | 'usd') =>
    lines.reduce((sum, line) => sum + line[field], 0);
  const calls = total('calls');
  const batches = expected.calls.reduce(
    (sum, kind) => sum + (kind.batched ? Math.ceil(kind[view] / BATCH.calls) : 0),
    0,
  );
  const invocations = Math.ceil(expected.invocations[view]) + batches * BATCH.polls[view];
  // A handler waits on as many calls at once as it has to make, up to the run's concurrency.
  const sideBySide = Math.max(1, Math.min(concurrency / 2, calls / invocations));
  const waited = expected.calls.reduce((sum, kind) => sum + (kind.batched ? 0 : kind[view]), 0);
  const share = batches === 0 ? 1 : waited / calls;
  const seconds = (share * (calls / 2 + total('outputTokens') / TOKENS_A_SECOND)) / sideBySide;
  return {
    usd: Number(total('usd').toFixed(9)),
    calls,
    models: lines,
    aws: awsBill({ invocations, seconds, calls }),
  };
}

/** Prices the calls as if no reply were stored yet. */
export function estimate(expected: CallEstimate, settings: Pick<Run, 'models' | 'concurrency'>): Estimate {
  return { likely: billOf(expected, settings, 'likely'), worst: billOf(expected, settings, 'most') };
}
