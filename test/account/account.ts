/** A new AWS account on a simulated clock: the deployed definitions and handlers, 10 Lambdas and a fake model. */
import { runService } from '../../lib/client/service.ts';
import { MAIN_JOB } from '../../lib/engine/jobs.ts';
import { ROWS_A_CHUNK, storeRows } from '../../lib/engine/rows.ts';
import { startRun } from '../../lib/engine/start.ts';
import { HANDLERS } from '../../lib/features/index.ts';
import { ON_LAMBDA } from '../../lib/hosts/aws/worker-limits.ts';
import { localHost } from '../../lib/hosts/local/host.ts';
import { Worker } from '../../lib/models/client/worker.ts';
import { costOf } from '../../lib/models/cost.ts';
import { sleep } from '../../lib/time.ts';
import { ON_THE_HOST } from '../faults/lambdas.ts';
import { seededRandom } from '../support/graphs.ts';
import { settingsFor } from '../support/settings.ts';
import { pass } from './clock.ts';
import { simulatedTable } from './table.ts';

const LAMBDA_MS = 15 * 60_000;
const GATEWAY_MS = 30_000;

export const named = (name) => Object.assign(new Error(name), { name });

/** `seconds` is a reply's mean time. `around` can stand between Lambda and a handler. */
export function simulatedAccount({
  lambdas = 10,
  maxRunHandlers = 8,
  seconds = 0.6,
  tokens = { input: 100, output: 6 },
  reply = () => 'Answer: a',
  around = (invoke) => invoke(),
} = {}) {
  const table = simulatedTable();
  const { store } = table;
  const random = seededRandom(1);
  const usage = { ...tokens, cachedInput: 0, cacheWrite: 0, reasoning: 0 };
  const meter = { calls: 0, nanos: 0, inFlight: 0, peak: 0, lastAt: 0 };
  const connection = {
    async send(model, request) {
      Object.assign(meter, { calls: meter.calls + 1, nanos: meter.nanos + costOf(model.price, usage) });
      Object.assign(meter, { peak: Math.max(meter.peak, ++meter.inFlight), lastAt: Date.now() });
      await pass(1000 * seconds * (0.5 + random()));
      meter.inFlight--;
      return { text: reply(request), cutOff: false, usage };
    },
  };

  const lambda = { busy: 0, handlers: 0, peak: 0, throttles: 0, invocations: 0, seconds: 0 };
  async function inLambda(work) {
    if (lambda.busy === lambdas) {
      lambda.throttles++;
      throw named('Lambda.TooManyRequestsException');
    }
    lambda.busy++;
    return work().finally(() => lambda.busy--);
  }
  const idle = Object.fromEntries(Object.keys(HANDLERS).map((name) => [name, []]));
  let environments = 0;
  async function handle(call, name, payload) {
    if (ON_THE_HOST.includes(name)) return call(LAMBDA_MS);
    const id = `${++environments}`.padStart(36, '0');
    const worker = idle[name].pop() ?? new Worker({ id, store, connection, sleep, ...ON_LAMBDA });
    const context = { getRemainingTimeInMillis: () => LAMBDA_MS };
    return HANDLERS[name]({ worker, maxRunHandlers })(payload, context).finally(() =>
      idle[name].push(worker),
    );
  }
  const host = localHost({
    store,
    connection,
    maxRunHandlers,
    presence: { id: 'account', isDead: () => false },
    lambda: (call, name, payload) =>
      inLambda(async () => {
        const began = Date.now();
        lambda.invocations++;
        lambda.peak = Math.max(lambda.peak, ++lambda.handlers);
        return around(() => handle(call, name, payload), name, payload).finally(() => {
          lambda.handlers--;
          lambda.seconds += (Date.now() - began) / 1000;
        });
      }),
  });

  const service = runService(host, { endpoints: { keyFor() {} } });
  /** The longest that each operation has taken, in milliseconds. */
  const slowest = {};
  /** An operation as the API does it: in a Lambda, with no retry, and within the gateway's time. */
  const api = (operation, ...args) =>
    inLambda(async () => {
      const began = Date.now();
      const result = await service[operation](...args);
      slowest[operation] = Math.max(slowest[operation] ?? 0, Date.now() - began);
      if (slowest[operation] > GATEWAY_MS) throw new Error(`The gateway gave up on ${operation}.`);
      return result;
    });
  const start = async (plan, settings) =>
    (await startRun(host, await plan, settingsFor('http://127.0.0.1:9/v1', settings))).runId;
  return { ...table, host, meter, lambda, api, slowest, start };
}

/** A job of so many rows, made as they are stored. `labelOf` may give a row's label. */
export function planOf(command, job, count, labelOf = () => undefined) {
  function* rows() {
    for (let i = 0; i < count; i++) {
      const text = `${i} ${'word '.repeat(40)}`;
      yield { values: { text }, inputs: { [job.script ? 'input' : 'text']: text }, label: labelOf(i) };
    }
  }
  async function save(items) {
    const data = await storeRows(
      items,
      MAIN_JOB,
      { columns: ['text'], count, rows },
      job.rowsAChunk ?? ROWS_A_CHUNK,
    );
    await items.job(MAIN_JOB).put({ ...job, data });
  }
  return { command, warnings: [], save };
}

export const CLASSIFY = { kind: 'classify', task: 'Which?', labels: ['a', 'b'] };
/** What a call costs, unless the account is given other `tokens`. */
export const CALL_USD = (100 + 6 * 4) / 1e6;
