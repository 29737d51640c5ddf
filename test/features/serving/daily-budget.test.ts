import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { reserve } from '../../../lib/engine/ceilings.ts';
import { DailyBudget } from '../../../lib/features/serving/daily-budget.ts';
import { dateOf, spentOn } from '../../../lib/features/serving/shares.ts';
import { Dice } from '../../../lib/lwt/problems/dice.ts';
import { SqliteStore } from '../../../lib/store/sqlite.ts';
import { collect } from '../../support/harness.ts';
import { size } from '../../support/size.ts';

vi.mock('../../../lib/time.ts', async (original) => ({ ...(await original()), sleep: () => setImmediate() }));

const { signal } = new AbortController();
const dayIn = (store = new SqliteStore(':memory:')) => ({ store, name: 'p', date: dateOf(Date.now()) });

/** A store whose operations interleave, and which loses the acknowledgement of a share of its writes. */
function unsteady(store, chance, lost) {
  const late = async (work) => {
    while (chance(0.5)) await setImmediate();
    return work();
  };
  return {
    list: (...args) => store.list(...args),
    get: (key) => late(() => store.get(key)),
    async swap(...args) {
      const version = await late(() => store.swap(...args));
      if (!chance(lost)) return version;
      if (chance(0.5)) throw new Error('lost');
    },
  };
}

/** Eight processes spend until each is refused. Gives what the provider billed. */
async function spendAll(day, { seed, lost, budget, worst, ceilings }) {
  const random = new Dice(String(seed));
  const chance = (share) => random.between(0, 999) < 1000 * share;
  let billed = 0;
  async function caller(process) {
    for (;;) {
      try {
        const settle = await process.hold(worst, budget, signal);
        const cost = random.between(1, worst);
        billed += cost;
        await settle(cost);
      } catch (error) {
        if (error.message !== 'lost') return error.code;
      }
    }
  }
  const open = () => new DailyBudget({ ...day, store: unsteady(day.store, chance, lost) }, ceilings);
  const processes = Array.from({ length: 8 }, open);
  const refusals = await Promise.all([...processes, ...processes].map(caller));
  // It is alone, so it can gather all that the others left.
  refusals.push(await caller(open()));
  return { billed, refusals: [...new Set(refusals)] };
}

const SEEDS = Array.from({ length: size({ small: 2, full: 20 }) }, (_, seed) => seed);

test.each(SEEDS)(
  'processes together spend the budget to within one call, and count it exactly (seed %i)',
  async (seed) => {
    const day = dayIn();
    const { billed, refusals } = await spendAll(day, { seed, lost: 0, budget: 100_000, worst: 1000 });
    expect([await spentOn(day), refusals]).toEqual([billed, ['daily_budget_reached']]);
    expect(billed).toBeLessThanOrEqual(100_000);
    expect(billed).toBeGreaterThan(99_000);
  },
);

test.each(SEEDS)('lost acknowledgements never add to the budget (seed %i)', async (seed) => {
  // The holds that a failed write leaves are waited for only while they are recent.
  let now = Date.now();
  const clock = vi.spyOn(Date, 'now');
  clock.mockImplementation(() => (now += 200));
  const day = dayIn();
  const { billed } = await spendAll(day, { seed, lost: 0.05, budget: 100_000, worst: 1000 }).finally(() =>
    clock.mockRestore(),
  );
  expect(billed).toBeLessThanOrEqual(100_000);
  expect(await spentOn(day)).toBeGreaterThanOrEqual(billed);
  expect(billed).toBeGreaterThan(70_000);
});

test("answers and runs share a deployment's ceiling", async () => {
  const [day, ceilings] = [dayIn(), { run: 1, day: 1 }];
  await reserve(day.store, ceilings, { runId: 'a', epoch: 1, budget: 0.75 });
  const spent = await spendAll(day, { seed: 0, lost: 0, budget: 1e9, worst: 1e7, ceilings });
  expect(spent.refusals).toEqual(['daily_ceiling_reached']);
  expect([spent.billed > 0.24e9, spent.billed <= 0.25e9]).toEqual([true, true]);
  await expect(reserve(day.store, ceilings, { runId: 'b', epoch: 1, budget: 0.01 })).rejects.toThrow(/a day/);
});

test('a change of the budget holds from the next call', async () => {
  const process = new DailyBudget(dayIn());
  const call = (budget) =>
    process.hold(10, budget, signal).then(
      (settle) => settle(10).then(() => 'paid'),
      ({ code }) => code,
    );
  expect([await call(1e6), await call(10), await call(1e6)]).toEqual([
    'paid',
    'daily_budget_reached',
    'paid',
  ]);
});

test('each day has its own budget, and old days are forgotten', async () => {
  const store = new SqliteStore(':memory:');
  for (const date of ['2030-01-01', '2030-01-02', '2030-01-03'])
    await (await new DailyBudget({ store, name: 'p', date }).hold(10, 10, signal))(10);
  const dates = (await collect(store.list('spending#p'))).map(({ id }) => id.slice(0, 10));
  expect([...new Set(dates)]).toEqual(['2030-01-02', '2030-01-03']);
});

test("a call whose time runs out behind other calls' holds is told so", async () => {
  const process = new DailyBudget(dayIn());
  await process.hold(10, 10, signal);
  await expect(process.hold(10, 10, AbortSignal.abort())).rejects.toMatchObject({
    code: 'deadline_exceeded',
    message: expect.stringContaining('held by other calls'),
  });
});
