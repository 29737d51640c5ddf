// A wide script and a million rows in a simulated account of 10 Lambdas (test/account), with a fake model on a
// simulated clock. Each stops at its budget, and is shown, resumed, cancelled and exported through the API.
// Usage: npx tsx bench/aws-scale.ts [ROWS]
import { planScript } from '../lib/features/script/plan.ts';
import { figure, percent, table } from '../lib/text/layout.ts';
import { CALL_USD, CLASSIFY, planOf, simulatedAccount } from '../test/account/account.ts';
import { onSimulatedClock } from '../test/account/clock.ts';
import { stopResumeCancel, WIDE_SCRIPT, words } from '../test/account/journey.ts';

const rows = Number(process.argv[2] ?? 1_000_000);
const classify = (count: number) => planOf('classify', CLASSIFY, count, (row) => 'ab'[row % 2]);
const CASES = [
  { name: '10 EACH of 1,000', plan: () => planScript(WIDE_SCRIPT, words(1000)), calls: 3000 },
  {
    name: 'The same, 40 handlers',
    plan: () => planScript(WIDE_SCRIPT, words(1000)),
    calls: 3000,
    account: { lambdas: 50, maxRunHandlers: 40 },
  },
  { name: `${figure(rows)} rows`, plan: () => classify(rows), calls: rows / 5 },
];

for (const { name, plan, calls, account: options } of CASES) {
  await onSimulatedClock(async () => {
    const account = simulatedAccount(options);
    const { lambda, meter, peaks, slowest, used } = account;
    const budget = calls * CALL_USD;
    const { stopped, exported, lastCallMs } = await stopResumeCancel(account, plan(), {
      budget,
      concurrency: 1024,
    });
    const times = Object.entries(slowest).map(([operation, ms]) => `${operation} ${ms}`);
    const lines = [
      [name, ''],
      [
        'Stopped after',
        `${figure(stopped.cost.calls)} calls, ${percent(stopped.cost.usd / budget)} of the budget`,
      ],
      ['Most at once', `${lambda.peak} handlers, ${meter.peak} calls`],
      ['Throttled', `${lambda.throttles} by Lambda, ${used.throttles} by DynamoDB`],
      ['Most write units a second', `ledger ${peaks.ledger}, the run's partition ${peaks.run}`],
      ['Last call after the cancel', `${lastCallMs} ms`],
      ['Slowest requests (ms)', times.join(', ')],
      ['Exported', exported ? `${figure(exported.rows)} rows, ${figure(exported.answered)} answered` : ''],
    ];
    console.log(`${table(lines, 2)}\n`);
  });
}
