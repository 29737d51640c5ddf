import { outputCap } from '../models/client/request.ts';
import { costOf, halfPrice, likelyTokens, mostTokens, worstCost } from '../models/cost.ts';
import type { Model } from '../models/model.ts';
import { checkHosted } from '../models/providers/index.ts';
import type { Calls } from './estimate.ts';

const LIKELY_REASONING_TOKENS = 500;

/** The tokens that calls of one kind read from the prompt cache, and write to it. The first wave finds it empty. */
function cacheUse({ likely, size, batched }: Calls, { profile }: Model, concurrency: number) {
  const fixed = Math.floor((size.fixedBytes ?? 0) / 4);
  if (batched || fixed < (profile.cachesFrom ?? Infinity)) return { fixed, reads: 0, writes: 0 };
  const writes = Math.min(likely, concurrency);
  return { fixed, reads: likely - writes, writes };
}

/** The tokens of one call, and the cost of them all. A flex call may be billed in full, so at worst it is. */
export function priceCalls(calls: Calls, model: Model, view: 'likely' | 'most', concurrency: number) {
  if (calls.batched) checkHosted(model);
  const { profile } = model;
  const price = calls.batched && !profile.embeds ? halfPrice(model.price) : model.price;
  const cap = outputCap(model, calls.role, calls.replyTokens);
  const quoted = calls.quotes?.[view] ?? 0;
  if (view === 'most') {
    const input = mostTokens(calls.size) + quoted;
    const cost = calls.most * worstCost(price, input, cap);
    return { count: calls.most, input, output: cap, cost, cached: 0, written: 0, flexCalls: 0 };
  }
  const count = calls.likely;
  const input = likelyTokens(calls.size) + quoted;
  const output = Math.min(cap, calls.likelyReplyTokens + (profile.reasons ? LIKELY_REASONING_TOKENS : 0));
  const flexCalls = model.flex && !calls.batched ? count : 0;
  const { fixed, reads, writes } = cacheUse(calls, model, concurrency);
  const each = (cachedInput: number, cacheWrite: number) =>
    costOf(price, { input, output, cachedInput, cacheWrite, reasoning: 0, flexCalls });
  const cost = reads * each(fixed, 0) + writes * each(0, fixed) + (count - reads - writes) * each(0, 0);
  return { count, input, output, cost, cached: reads * fixed, written: writes * fixed, flexCalls };
}
