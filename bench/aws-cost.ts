// What AWS adds to the default student's bill for `classify`, in a simulated account (test/account). Its table bills
// each operation as DynamoDB and S3 would, and its model is a fake that takes a real one's time on a simulated clock.
// Usage: npx tsx bench/aws-cost.ts
//
// Prices are us-east-1's, and a million rows are extended from 6,000 and 10,000. Logs, storage and API requests are
// left out. Nothing has been compared with a real bill.
import { AWS_PRICES, HANDLER_MEGABYTES } from '../lib/engine/aws-cost.ts';
import { toUsd } from '../lib/models/cost.ts';
import { knownPrice } from '../lib/models/providers/openai/prices.ts';
import { percent, table } from '../lib/text/layout.ts';
import { CLASSIFY, planOf, simulatedAccount } from '../test/account/account.ts';
import { onSimulatedClock } from '../test/account/clock.ts';
import { fakeModel } from '../test/support/settings.ts';

const S3 = { put: 0.005 / 1000, get: 0.0004 / 1000 };
const PROMPTS = [
  { name: 'With steps', steps: '1. Read.', tokens: { input: 500, output: 150 }, seconds: 2.4 },
  { name: 'Plain', tokens: { input: 100, output: 6 }, seconds: 0.6 },
];

const price = await knownPrice('gpt-6-luna', 'https://api.openai.com/v1', 'openai', false);
const models = { student: { ...fakeModel('student', 'http://127.0.0.1:9'), price } };

const measure = (rows: number, { steps, tokens, seconds }: (typeof PROMPTS)[number]) =>
  onSimulatedClock(async () => {
    const reply = () => `${'abc '.repeat(tokens.output - 3)}Answer: a`;
    const { start, host, used, lambda, meter } = simulatedAccount({ tokens, seconds, reply });
    await start(planOf('classify', { ...CLASSIFY, steps }, rows), { models, concurrency: 16, budget: 1000 });
    const [{ transitions, status }] = await host.drain();
    if (status !== 'SUCCEEDED' || meter.calls !== rows) throw new Error(`The run ended ${status}.`);
    return { ...used, ...lambda, rows, transitions, model: toUsd(meter.nanos) };
  });

const lines = [
  ['Prompt', 'Rows', 'Transitions', 'Write units', 'Read units', 'Lambda (s)', 'AWS', 'Model', 'Added'],
];
for (const prompt of PROMPTS) {
  const small = await measure(1000, prompt);
  // From this size on, a run keeps tallies and every count is linear in the rows, so two runs give the line.
  const [a, b] = [await measure(6000, prompt), await measure(10_000, prompt)];
  const extended = Object.keys(a).map((field) => [
    field,
    a[field] + ((b[field] - a[field]) * (1_000_000 - a.rows)) / (b.rows - a.rows),
  ]);
  for (const run of [small, Object.fromEntries(extended)]) {
    const aws =
      run.transitions * AWS_PRICES.transition +
      run.invocations * AWS_PRICES.invocation +
      run.seconds * (HANDLER_MEGABYTES / 1024) * AWS_PRICES.gigabyteSecond +
      run.writeUnits * AWS_PRICES.writeUnit +
      run.readUnits * AWS_PRICES.readUnit +
      run.puts * S3.put +
      run.gets * S3.get;
    const counts = ['rows', 'transitions', 'writeUnits', 'readUnits', 'seconds'].map((field) =>
      Math.round(run[field]).toLocaleString('en-US'),
    );
    const dollars = [aws, run.model].map((usd) => `$${usd.toPrecision(3)}`);
    lines.push([prompt.name, ...counts, ...dollars, percent(aws / run.model)]);
  }
}
console.log(table(lines));
