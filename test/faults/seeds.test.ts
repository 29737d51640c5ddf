// A seed decides a budget, a concurrency, and which faults strike the provider, the store and the handlers.
// FAULT_SEEDS sets how many seeds are run, and FAULT_FIRST_SEED the first.
import { range } from 'd3-array';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mapPool } from '../../lib/pool.ts';
import { startFaultyProxy } from '../store/faulty-proxy.ts';
import { startAwsStore } from '../support/aws-servers.ts';
import { size } from '../support/size.ts';
import { FAULTS } from './faults.ts';
import { NESTED_PLANS, PLANS } from './plans.ts';
import { trial, unbrokenRun } from './trial.ts';
import { stubFetch } from './world.ts';

const SEEDS = Number(process.env.FAULT_SEEDS ?? size({ small: 14, full: 200 }));
const FIRST = Number(process.env.FAULT_FIRST_SEED ?? 0);

// These requests go to a stand-in for `fetch`, not to a socket.
vi.mock('../../lib/models/providers/openai/http.ts', () => import('../support/no-socket.ts'));
stubFetch();

const KINDS = [...FAULTS, 'budget_reached', 'died'];
/** Which faults a seed meets also depends on timing, so up to this many more are run until every kind was met. */
const SPARE_SEEDS = 90;

test(`${SEEDS} seeds of faults overspend nothing, lose no reply and change no result`, {
  timeout: (SEEDS + SPARE_SEEDS) * 2000,
}, async ({ annotate, task }) => {
  const workflows = [];
  for (const makePlan of Object.values({ ...PLANS, ...NESTED_PLANS })) {
    const plan = await makePlan();
    const unbroken = await unbrokenRun(plan);
    expect([unbroken.violations, unbroken.endings]).toEqual([[], []]);
    workflows.push({ plan, unbroken });
  }
  const met = [];
  async function trySeed(seed) {
    const { plan, unbroken } = workflows[seed % workflows.length];
    try {
      met.push(...(await trial(seed, plan, unbroken)));
    } catch (error) {
      expect.soft(error, `seed ${seed}`).toBeUndefined();
    }
  }
  const unmet = () => KINDS.filter((kind) => !met.includes(kind));

  const end = FIRST + SEEDS;
  await mapPool(range(FIRST, end), 5, trySeed);
  for (let seed = end; seed < end + SPARE_SEEDS && unmet().length > 0; seed++) await trySeed(seed);
  expect(unmet()).toEqual([]);
  const counts = KINDS.map((kind) => `${kind} ${met.filter((name) => name === kind).length}`);
  if (!task.result?.errors) await annotate(counts.join(', '));
});

const THROTTLED = { refuse: { status: 400, body: '{"__type":"ProvisionedThroughputExceededException"}' } };
const BROKEN = { refuse: { status: 500, body: '{"__type":"InternalServerError"}' } };
const LOST = { loseAnswer: async () => {} };

test.each(size({ small: ['classify'], full: Object.keys(PLANS) }))(
  '%s comes through them on DynamoDB too, behind a proxy that throttles and loses answers',
  { tags: 'slow' },
  async (name) => {
    const aws = await startAwsStore();
    const proxy = await startFaultyProxy(aws.endpoints.dynamo);
    onTestFinished(() => Promise.all([proxy.stop(), aws.stop()]));
    const faults = [LOST, THROTTLED, LOST, BROKEN].flatMap((fault) => [{}, {}, {}, {}, fault]);
    proxy.plan('PutItem', ...faults, ...faults, ...faults);
    proxy.plan('GetItem', ...faults);

    const plan = await PLANS[name]();
    const store = aws.open({ ...aws.endpoints, dynamo: proxy.url });
    await trial(`dynamo-${name}`, plan, await unbrokenRun(plan), store);
    expect(proxy.unused()).toBe(0);
  },
);
