import { digest } from '../../digest.ts';
import type { Store } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import { CallError } from '../errors.ts';
import type { Model } from '../model.ts';

/** A minute, plus a second because buckets are a second wide, and another for the request to reach the provider. */
const WINDOW_SECONDS = 62;

/** Requests and tokens sent, by the second. */
type Window = [second: number, requests: number, tokens: number][];

/**
 * Counts one request against its model's limits, in a sliding window that all workers of all runs share.
 * Gives 0 if it may go now, or else how many milliseconds to wait before asking again.
 */
export async function takeTurn(store: Store, model: Model, tokens: number): Promise<number> {
  const { name, baseUrl, requestsPerMinute = Infinity, tokensPerMinute = Infinity } = model.endpoint;
  if (requestsPerMinute === Infinity && tokensPerMinute === Infinity) return 0;
  if (tokens > tokensPerMinute) {
    const message = `This request counts as ${tokens} tokens, more than the ${tokensPerMinute} a minute that endpoints.${name}.tokensPerMinute allows. Raise that limit or shorten the text.`;
    throw new CallError('prompt_too_long', message, false);
  }
  let wait = 0;
  const key = { partition: `rate#${digest([baseUrl, model.id])}`, id: 'window' };
  await update<Window>(store, key, (stored) => {
    const now = Date.now();
    const second = Math.floor(now / 1000);
    const window = (stored ?? []).filter(([at]) => at > second - WINDOW_SECONDS);
    let [requests, sent] = [1, tokens];
    for (const bucket of window.toReversed()) {
      requests += bucket[1];
      sent += bucket[2];
      if (requests <= requestsPerMinute && sent <= tokensPerMinute) continue;
      wait = (bucket[0] + WINDOW_SECONDS) * 1000 - now;
      return undefined;
    }
    wait = 0;
    const last = window.at(-1);
    if (!last || last[0] < second) return [...window, [second, 1, tokens]];
    return [...window.slice(0, -1), [last[0], last[1] + 1, last[2] + tokens]];
  });
  return wait;
}
