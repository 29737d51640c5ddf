import { expect, onTestFinished, test } from 'vitest';
import { planClassify } from '../../lib/features/classify/plan.ts';
import { ON_LAMBDA } from '../../lib/hosts/aws/worker-limits.ts';
import { Worker } from '../../lib/models/client/worker.ts';
import { connectProviders } from '../../lib/models/providers/index.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { sleep } from '../../lib/time.ts';
import { held } from '../models/harness.ts';
import { startAwsStore } from '../support/aws-servers.ts';
import { textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { datasetOf, KEY, tempFolder, testHarness } from '../support/harness.ts';
import { size } from '../support/size.ts';
import { lambdas } from './lambdas.ts';

const TASK = { task: 'Which animal?', labels: ['ant', 'bee'] };
const classify = async (rows) => planClassify(await datasetOf(toyRows(TASK.labels, rows / 2)), TASK);

const STORES = {
  SQLite() {
    const store = new SqliteStore(`${tempFolder()}/store.db`);
    onTestFinished(() => store.close());
    return store;
  },
  async DynamoDB() {
    const { store, stop } = await startAwsStore();
    onTestFinished(stop);
    return store;
  },
};

const TRIED = size({ small: ['SQLite'], full: Object.keys(STORES) });

/** A budget of what the provider bills for 500 calls. */
async function budgetFor(respond) {
  const { run, meter } = await testHarness(respond);
  await run(classify(50));
  return meter.usd * 10;
}

async function crowd(name, respond) {
  const store = await STORES[name]();
  const workers = [];
  const lambda = lambdas(() => {
    const connection = connectProviders({ keyFor: async () => KEY });
    workers.push(new Worker({ id: `lambda-${workers.length}`, store, connection, sleep, ...ON_LAMBDA }));
    return { worker: workers.at(-1) };
  }, 8);
  return { workers, ...(await testHarness(respond, { store, lambda, maxRunHandlers: 8 })) };
}

/** Replies fill their cap, so that 256 reservations fit at once and one too many would show in the bill. */
const fillsCap = (body) => toyModels(body).padStart(4 * body.max_tokens);

test.for(TRIED)(
  'on %s, 256 calls at once stay under the cap',
  { tags: 'slow' },
  async (name, { annotate }) => {
    const budget = await budgetFor(fillsCap);
    const { respond, release } = held(fillsCap);
    const chunks = new Set();
    const { run, meter, workers } = await crowd(name, (body) => {
      chunks.add(Math.floor(Number(textOf(body).split(' ').at(-1)) / 250));
      if (meter.inFlight === 256) release();
      return respond(body);
    });
    const { status, cost, result } = await run(classify(1500), { budget, concurrency: 256 });

    expect([status, meter.peak]).toEqual(['stopped', 256]);
    expect(chunks.size).toBeGreaterThan(1);
    expect(meter.usd).toBeLessThanOrEqual(budget);
    expect(meter.usd / budget).toBeGreaterThan(0.9);
    expect(cost.usd).toBeCloseTo(meter.usd, 9);
    expect(result.rows - result.pending).toBe(meter.billed);
    await annotate(`${meter.billed} calls, ${workers.length} workers, ${(100 * meter.usd) / budget}% used`);
  },
);

test.for(TRIED)(
  'on %s, short replies still use 90% of the budget',
  { tags: 'slow' },
  async (name, { annotate }) => {
    const budget = await budgetFor(toyModels);
    const { run, meter } = await crowd(name, toyModels);
    const { status } = await run(classify(1500), { budget, concurrency: 256 });

    expect(status).toBe('stopped');
    expect(meter.usd).toBeLessThanOrEqual(budget);
    expect(meter.usd / budget).toBeGreaterThan(0.9);
    await annotate(`${meter.billed} calls, ${(100 * meter.usd) / budget}% used`);
  },
);
