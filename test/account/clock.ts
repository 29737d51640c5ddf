import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

/** Runs `work` with `Date.now` and the timeouts on a clock that jumps to the next timer whenever all is waiting. */
export async function onSimulatedClock(work) {
  const real = { now: Date.now, setTimeout, clearTimeout, sleep: timers.setTimeout };
  let now = Date.now();
  /** By the millisecond at which they are due. */
  const due = new Map();
  Date.now = () => now;
  globalThis.setTimeout = (fire, ms = 0) => {
    const timer = { fire, at: now + Math.max(1, Math.ceil(ms)), unref: () => timer };
    due.set(timer.at, (due.get(timer.at) ?? new Set()).add(timer));
    return timer;
  };
  globalThis.clearTimeout = (timer) => {
    if (!timer?.fire) return real.clearTimeout(timer);
    if (due.get(timer.at)?.delete(timer) && due.get(timer.at).size === 0) due.delete(timer.at);
  };
  timers.setTimeout = (ms, value, { signal } = {}) =>
    new Promise((resolve, reject) => {
      setTimeout(() => resolve(value), ms);
      signal?.addEventListener('abort', () => reject(signal.reason));
    });
  syncBuiltinESMExports();

  let ended = false;
  const outcome = work();
  outcome.catch(() => {}).then(() => (ended = true));
  try {
    while (!ended) {
      await timers.setImmediate();
      // Handlers start on a turn of the event loop, so give them some before time leaps.
      for (let turn = 0; turn < 4 && !due.has(now + 1) && !due.has(now + 2); turn++)
        await timers.setImmediate();
      if (due.size === 0) continue;
      while (!due.has(now)) now++;
      const firing = due.get(now);
      due.delete(now);
      for (const { fire } of firing) fire();
    }
    return await outcome;
  } finally {
    Object.assign(globalThis, { setTimeout: real.setTimeout, clearTimeout: real.clearTimeout });
    [Date.now, timers.setTimeout] = [real.now, real.sleep];
    syncBuiltinESMExports();
  }
}

export const pass = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
