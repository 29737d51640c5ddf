// What the answers route adds to a model's time, whether it holds 200 requests a second with its budget exact, and
// its DynamoDB operations. The model is a fake on loopback that takes 50 ms. It needs Linux and a build,
// and exits 1 on a miss. On a busy machine only the counts and the processor time mean anything.
// Usage: npm run bench:route [-- serve|dynamo]
import { readFileSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { median, quantile, range, rollup, sum } from 'd3-array';
import { request } from 'undici';
import { procedureService } from '../lib/features/serving/procedures.ts';
import { awsSetup } from '../lib/hosts/aws/setup.ts';
import { toNanos } from '../lib/models/cost.ts';
import { connectProviders } from '../lib/models/providers/index.ts';
import { DynamoStore } from '../lib/store/dynamo.ts';
import { startAwsStore } from '../test/support/aws-servers.ts';
import { openBench } from './storage/harness.ts';

const [RATE, SECONDS, MOST_ADDED_MS] = [200, 10, 15];
const PRICE = { input: 1, output: 4 };
/** The fake bills 50 tokens in and 3 out, whatever it is asked. */
const CALL_USD = (50 * PRICE.input + 3 * PRICE.output) / 1e6;
const STEPS = { version: 2, task: 'Sort a ticket.', labels: ['bug', 'billing'], steps: ['1. Read it.'] };
const ticket = (n: number) =>
  `Ticket ${n}: page ${n % 97} of my account ${n % 31} has been blank since day ${n % 13}.`;

const bench = await openBench();
const serve = bench.start('home', ['serve', '--port', '0']);

/** The processor time of the server's one JavaScript thread, which limits its rate. Linux counts in 10 ms. */
function serverMs(): number {
  const { pid } = serve.child;
  const fields = readFileSync(`/proc/${pid}/task/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

const ms = (time = 0) => `${time.toFixed(1)} ms`;

function verdict(holds: boolean, line: string): void {
  console.log(`${holds ? 'ok  ' : 'MISS'} ${line}`);
  if (!holds) process.exitCode = 1;
}

async function send(method: string, url: string, body?: object, since = performance.now()) {
  const headers = { 'content-type': 'application/json' };
  const reply = await request(url, { method, headers, body: JSON.stringify(body) });
  const json = await reply.body.json();
  return { status: reply.statusCode, json, ms: performance.now() - since };
}

/** The provider's own count, the replies' costs and the stored spending must agree, and be within the budget. */
async function checkBudget(budget: number, costs: number[], stored: number): Promise<void> {
  const billed = (await bench.requests()) * CALL_USD;
  const agree = [sum(costs), stored].every((usd) => toNanos(usd) === toNanos(billed));
  const figures = [budget, billed, sum(costs), stored].map((usd) => `$${usd.toFixed(6)}`);
  verdict(
    agree && billed <= budget && billed > 0.95 * budget,
    `budget ${figures[0]}: the provider billed ${figures[1]}, the replies say ${figures[2]}, the store ${figures[3]}`,
  );
}

async function publish(server: string, name: string, steps: object, dailyBudget: number): Promise<string> {
  const url = `${server}/v1/procedures/${name}`;
  const prices = [`fake=${PRICE.input}/${PRICE.output}`];
  const { status, json } = await send('PUT', url, { steps, student: 'fake', prices, dailyBudget });
  if (status !== 200) throw new Error(json.detail);
  return url;
}

/** Asks the route and the model by turns, so that both meet the same load on the machine. */
async function addedTime(what: string, url: string): Promise<void> {
  const [routed, direct]: number[][] = [[], []];
  let before = 0;
  for (const n of range(-50, 200)) {
    if (n === 0) before = serverMs();
    const reply = await send('POST', `${url}/answers`, { input: ticket(n) });
    if (reply.json.cost?.calls !== 1) throw new Error(JSON.stringify(reply.json));
    const alone = await send('POST', `${bench.url}/v1/chat/completions`, { input: ticket(n) });
    if (n < 0) continue;
    routed.push(reply.ms);
    direct.push(alone.ms);
  }
  const added = median(routed) - median(direct);
  const cpu = `${ms((serverMs() - before) / routed.length)} of processor time a request`;
  const medians = `${ms(median(routed))} against the model's ${ms(median(direct))}`;
  verdict(added < MOST_ADDED_MS, `${what}: adds ${ms(added)} at the median (${medians}); ${cpu}`);
}

/**
 * Sends on a fixed beat, whatever has come back, and times from the beat. The rate is judged on the first half of the
 * budget: near its end there is room for the worst case of only a few calls at once, so requests queue.
 */
async function underLoad(server: string): Promise<void> {
  const steady = RATE * SECONDS;
  const budget = 2 * steady * CALL_USD;
  const url = await publish(server, 'load', STEPS, budget);
  await bench.requests();
  const [began, before] = [performance.now(), serverMs()];
  const lost = ({ code }) => ({ status: 0, json: { code }, ms: Infinity });
  const sent = [];
  for (const n of range(2.25 * steady)) {
    const due = began + (n * 1000) / RATE;
    if (due > performance.now()) await setTimeout(due - performance.now());
    sent.push(send('POST', `${url}/answers`, { input: ticket(n) }, due).catch(lost));
  }
  const replies = await Promise.all(sent);
  const first = replies.slice(0, steady);
  const at = (share: number, some = first) => quantile(some, share, (reply) => reply.ms);
  const lastSecond = at(0.5, first.slice(-RATE));
  // A server that cannot keep up falls further behind with each second.
  verdict(
    first.every(({ status }) => status === 200) && lastSecond < 250,
    `${RATE} requests a second for ${SECONDS} s: median ${ms(at(0.5))}, 99th percentile ${ms(at(0.99))}, median of the last second ${ms(lastSecond)}`,
  );
  const outcomes = rollup(
    replies,
    (same) => same.length,
    ({ json }) => json.code ?? 'answered',
  );
  const expected = [...outcomes.keys()].sort().join() === 'answered,daily_budget_reached';
  verdict(expected, `on until the budget ends: ${JSON.stringify(Object.fromEntries(outcomes))}`);
  console.log(`     ${ms((serverMs() - before) / replies.length)} of processor time a request`);
  const costs = replies.map(({ json }) => json.cost?.usd ?? 0);
  await checkBudget(budget, costs, (await send('GET', url)).json.spentToday);
}

async function onServe(): Promise<void> {
  const server = await serve.says(/http:\/\/[\d.:]+/);
  const rows = range(2000).map((n) => ({ text: ticket(1000 + n), label: STEPS.labels[n % 2] }));
  await addedTime('steps', await publish(server, 'plain', STEPS, 5));
  await addedTime(
    'steps with 2,000 examples',
    await publish(server, 'shown', { ...STEPS, examples: { show: 8, rows } }, 5),
  );
  await underLoad(server);
}

/** As on Lambda: each environment has its own memory, and takes one request at a time until the budget is spent. */
async function onDynamo(environments: number, answers: number): Promise<void> {
  const aws = await startAwsStore();
  const operations: string[] = [];
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  const dynamo = new DynamoDBClient({ region: 'us-east-1', credentials, endpoint: aws.endpoints.dynamo });
  dynamo.middlewareStack.add(
    (next, { commandName }) =>
      (args) => {
        operations.push(commandName.replace('Command', ''));
        return next(args);
      },
    { step: 'deserialize' },
  );
  const setup = awsSetup({
    endpoints: { default: { baseUrl: `${bench.url}/v1` } },
    choices: { student: 'fake', models: { fake: { price: PRICE } } },
    ceilings: { run: 20, day: 100 },
  });
  const connection = connectProviders({ keyFor: async () => undefined });
  // Its values are all too small for the bucket.
  const open = () =>
    procedureService({ store: new DynamoStore({ ...aws, dynamo, s3: {} }), connection }, setup);
  const budget = answers * CALL_USD;
  await open().putProcedure('load', { steps: STEPS, dailyBudget: budget });
  await bench.requests();
  operations.length = 0;

  const costs: number[] = [];
  let byHalf = 0;
  // Near the end of the budget, a request may run out of time waiting for what other calls hold.
  const refused = (error) => (/daily budget/.test(error.message) ? undefined : Promise.reject(error));
  async function untilRefused(): Promise<void> {
    const { answer } = open();
    for (;;) {
      const reply = await answer('load', { input: ticket(costs.length) }).catch(refused);
      if (!reply) return;
      if (costs.push(reply.cost.usd) === answers / 2) byHalf = operations.length;
    }
  }
  await Promise.all(range(environments).map(untilRefused));
  // Money that is moving between two shares is in neither, so a refusal can come early. It must not be lost.
  const atRefusal = costs.length;
  await untilRefused();
  console.log(
    `     ${atRefusal} answers until each environment had a refusal, and ${costs.length - atRefusal} after`,
  );
  const count = (part: string, made: string[], answered: number) => {
    const each = (some: string[]) => (some.length / answered).toFixed(2);
    const kinds = [...rollup(made, each, String)].map(([name, share]) => `${share} ${name}`).join(', ');
    console.log(
      `     dynalite, ${environments} environments, ${part}: ${each(made)} operations an answer (${kinds})`,
    );
  };
  count('first half of the budget', operations.slice(0, byHalf), answers / 2);
  count('to its end', operations, costs.length);
  await checkBudget(budget, costs, (await open().getProcedure('load')).spentToday);
  await aws.stop();
}

console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}`);
try {
  const [, , only] = process.argv;
  if (only !== 'dynamo') await onServe();
  if (only !== 'serve') await onDynamo(12, 2000);
} finally {
  serve.child.kill();
  await serve.ended;
  bench.close();
}
